-- Stores new URLs, as add.lua would. A page has hundreds, and Lua is slow, so the worker has encoded them.
-- ARGV[3] tells the collector of them. Then come `count` pairs of an id and a record, and then for each host
-- its name and `sizes[i]` pairs of a score and a member, the best first. If any URL is known, it changes nothing.
local ids, last = {}, 3 + 2 * args.count
for i = 1, args.count do ids[i] = ARGV[2 + 2 * i] end
for _, known in ipairs(call('HMGET', 'urls', unpack(ids))) do
  if known then return 'false' end
end
call('HSET', 'urls', unpack(ARGV, 4, last))
call('XADD', 'results', '*', 'entries', ARGV[3])
if #args.sizes == 0 then return 'true' end
count('waiting', args.waiting)

local hosts, best, queue = {}, {}, prefix .. 'queue:'
for i, size in ipairs(args.sizes) do
  hosts[i], best[i] = ARGV[last + 1], ARGV[last + 2]
  redis.call('ZADD', queue .. hosts[i], unpack(ARGV, last + 2, last + 1 + 2 * size))
  last = last + 1 + 2 * size
end

-- A host that had links stays among the ready or the resting, and moves only if a new one is its best.
local leading, states, risen = call('ZMSCORE', 'leaders', unpack(hosts)), call('HMGET', 'hosts', unpack(hosts)), {}
for i, name in ipairs(hosts) do
  if not leading[i] then
    line_up(name)
  else
    local score = best[i] - (states[i] and cmsgpack.unpack(states[i])[1] or 0) -- the first field is the bonus
    if score < tonumber(leading[i]) then
      risen[#risen + 1] = score
      risen[#risen + 1] = name
    end
  end
end
if #risen > 0 then
  call('ZADD', 'leaders', unpack(risen))
  call('ZADD', 'ready', 'XX', unpack(risen))
end
return 'true'
