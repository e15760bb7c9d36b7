-- Keeps a worker's leases alive, and takes back those of dead workers.
local lapses = call('ZSCORE', 'workers', args.worker)
if lapses and tonumber(lapses) < now + args.lifetime / 2 then
  -- This worker has been out of touch, so Redis itself may have been away: the others get time to come back too.
  for _, worker in ipairs(call('ZRANGE', 'workers', 0, -1)) do call('ZADD', 'workers', now + args.lifetime, worker) end
end
call('ZADD', 'workers', now + args.lifetime, args.worker)
reap()

-- A lease that the worker does not hold was granted in a reply that was lost, or ended in a write that Redis lost.
each_lease(function(id, lease)
  if lease.worker == args.worker and lease.token <= args.answered and not args.held[id] then
    wait_again(id, end_lease(id, lease))
  end
end)
