-- Replaces the scores of near misses, and tells the collector of those that have changed.
local changed = {}
for _, given in ipairs(args.scores) do
  local id, address, score = unpack(given)
  if call('ZADD', 'near_miss_scores', 'XX', 'CH', score, id) == 1 then changed[address] = score end
end
if next(changed) then call('XADD', 'results', '*', 'near_miss_scores', cjson.encode(changed)) end
