-- Sets aside for one worker a part of the budget that partitions share, in place of its last, and returns its size.
-- The spending of each is known from `reports`, which are pairs of its turn and its count. An older one is ignored.
local spent = 0
for i, report in ipairs(args.reports) do
  local known = cjson.decode(call('HGET', 'spending', i) or '[-1,0]')
  if report[1] > known[1] or (report[1] == known[1] and report[2] < known[2]) then
    known = report
    call('HSET', 'spending', i, cjson.encode(report))
  end
  spent = spent + known[2]
end
call('HDEL', 'allotments', args.worker)
local flat = call('HGETALL', 'allotments')
for i = 1, #flat, 2 do
  local size, lapses = unpack(cjson.decode(flat[i + 1]))
  if lapses < now then call('HDEL', 'allotments', flat[i]) else spent = spent + size end
end
local free = math.max(args.budget - spent, 0)
-- Where there is plenty, a worker gets more than it needs, as others may lease from the same partition meanwhile.
local SPARE_SHARE = 1 / 8
local size = args.count > 0 and math.min(free, math.max(args.count, math.floor(free * SPARE_SHARE / (#flat / 2 + 1)))) or 0
if size > 0 then call('HSET', 'allotments', args.worker, cjson.encode({ size, now + args.lifetime })) end
return cjson.encode({ size, now + args.lifetime / 2 })
