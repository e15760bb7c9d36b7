-- Deletes the near misses with the lowest scores until the rest are within both bounds, and tells the collector.
local deleted, spared = {}, 0
while call('ZCARD', 'near_miss_scores') > args.most or count('near_miss_bytes') > args.most_bytes do
  local id = call('ZRANGE', 'near_miss_scores', spared, spared)[1]
  if not id then break end
  if replaying_worker(id) then spared = spared + 1 else deleted[#deleted + 1] = delete_near_miss(id) end
end
if #deleted > 0 then call('XADD', 'results', '*', 'near_misses_deleted', cjson.encode(deleted)) end
return call('ZCARD', 'near_miss_scores')
