-- How much work is left, and who is at it.
local function earliest(key)
  return tonumber(call('ZRANGE', key, 0, 0, 'WITHSCORES')[2]) or NEVER
end

wake()
local ready_at = earliest('retries')
local ready, waiting_for, too_old_at = first(), nil, nil
if ready then waiting_for, too_old_at = awaited(ready) end
if waiting_for then
  ready_at = math.min(ready_at, earliest('resting'), too_old_at)
elseif ready then
  ready_at = now
elseif (remaining() or 1) > 0 or count('owed') > 0 then
  ready_at = math.min(ready_at, earliest('resting'))
end
local report = {
  waiting = count('waiting') + call('ZCARD', 'retries'),
  waiting_for = waiting_for or '',
  leased = call('HLEN', 'leases'),
  uncollected = call('XLEN', 'results'),
  ready_in = ready_at < NEVER and math.max(ready_at - now, 0) or cjson.null,
}
for _, name in ipairs({ 'spent', 'read', 'fetched', 'on_topic', 'revision', 'turn' }) do report[name] = count(name) end
if args.ranks then -- of the best ready hosts
  local flat = ready and call('ZRANGE', 'ready', 0, args.ranks - 1, 'WITHSCORES') or {}
  report.ranks = {}
  for i = 2, #flat, 2 do report.ranks[i / 2] = -flat[i] end
  report.later_in = math.max(math.min(earliest('retries'), earliest('resting')) - now, 0)
end
if args.roll_call then
  report.collector, report.workers = call('GET', 'collector') or cjson.null, {}
  for _, worker in ipairs(call('ZRANGEBYSCORE', 'workers', now, '+inf')) do report.workers[worker] = 0 end
  each_lease(function(_, lease)
    if report.workers[lease.worker] then report.workers[lease.worker] = report.workers[lease.worker] + 1 end
  end)
end
return cjson.encode(report)
