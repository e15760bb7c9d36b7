-- Drops the pushed seeds that a worker has entered, and returns the next. KEYS[2] is a list, a set or a sorted set.
local kind = redis.call('TYPE', KEYS[2]).ok
for _, hex in ipairs(args.entered) do
  local seed = string.gsub(hex, '..', function(byte) return string.char(tonumber(byte, 16)) end)
  if kind == 'list' then
    redis.call('LREM', KEYS[2], 1, seed)
  elseif kind ~= 'none' then
    redis.call(kind == 'set' and 'SREM' or 'ZREM', KEYS[2], seed)
  end
end
if kind == 'set' then return redis.call('SRANDMEMBER', KEYS[2], args.count) end
return redis.call(kind == 'zset' and 'ZREVRANGE' or 'LRANGE', KEYS[2], 0, args.count - 1)
