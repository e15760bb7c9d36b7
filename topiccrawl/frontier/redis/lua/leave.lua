-- A worker leaves in good order.
allow_when_full()
each_lease(function(id, lease)
  if lease.worker == args.worker then wait_again(id, end_lease(id, lease)) end
end)
call('ZREM', 'workers', args.worker)
call('HDEL', 'exchanges', args.worker)
