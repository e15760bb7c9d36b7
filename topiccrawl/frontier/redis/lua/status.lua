-- How much work is left, and who is at it.
local function earliest(key)
  return tonumber(call('ZRANGE', key, 0, 0, 'WITHSCORES')[2]) or NEVER
end

wake()
local ready_at = earliest('retries')
local ready, waiting_for, too_old_at = first(args.budget), nil, nil
if ready then waiting_for, too_old_at = awaited(ready) end
if waiting_for then
  ready_at = math.min(ready_at, earliest('resting'), too_old_at)
elseif ready then
  ready_at = now
elseif args.budget == 0 or count('spent') < args.budget or count('owed') > 0 then
  ready_at = math.min(ready_at, earliest('resting'))
end
local report = {
  waiting = count('waiting') + call('ZCARD', 'retries'),
  waiting_for = waiting_for or '',
  leased = call('HLEN', 'leases'),
  uncollected = call('XLEN', 'results'),
  ready_in = ready_at < NEVER and math.max(ready_at - now, 0) or cjson.null,
}
for _, name in ipairs({ 'spent', 'read', 'fetched', 'on_topic', 'revision' }) do report[name] = count(name) end
if args.roll_call then
  report.collector, report.workers = call('GET', 'collector') or cjson.null, {}
  for _, worker in ipairs(call('ZRANGEBYSCORE', 'workers', now, '+inf')) do report.workers[worker] = 0 end
  each_lease(function(_, lease)
    if report.workers[lease.worker] then report.workers[lease.worker] = report.workers[lease.worker] + 1 end
  end)
end
return cjson.encode(report)
