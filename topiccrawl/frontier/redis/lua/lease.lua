-- Leases the best URLs of ready hosts, within the budget, down to the `least` rank, and unless the `deadline` is past.
local function holds_a_suspect()
  local found = false
  each_lease(function(id, lease)
    found = found or lease.worker == args.worker and load(URL, 'urls', id).deaths == FATAL_DEATHS - 1
  end)
  return found
end

call('ZADD', 'workers', 'NX', now + args.lifetime, args.worker)
wake()
local leases, turn = {}, count('turn', 1)
if now > (args.deadline or NEVER) then args.count = 0 end
while #leases < args.count and call('XLEN', 'results') < args.max_backlog do
  local name, id = first()
  if not name or awaited(name) then break end
  if args.least and -call('ZSCORE', 'ready', name) < args.least then break end
  local url, host = load(URL, 'urls', id), load_host(name)
  -- URLs on their last life go one at a time, so that the one that kills workers takes no other with it.
  if url.deaths == FATAL_DEATHS - 1 and holds_a_suspect() then break end
  leases[#leases + 1] = { entry(url), name, url.attempts, host.failures, url.charged, url.priority + host.bonus }
  dequeue(id, url)
  count('spent', 1 - url.charged)
  args.allotted = args.allotted and args.allotted - 1 + url.charged
  url.state, url.charged, host.out = ACTIVE, 1, host.out + 1
  if host.interval > 0 then host.ready_at = now + host.interval end
  save(URL, 'urls', id, url)
  save(HOST, 'hosts', name, host)
  save(LEASE, 'leases', id,
    { worker = args.worker, token = args.token, host = name, released = false, at = now, priority = url.priority })
  line_up(name, host)
end
return cjson.encode({ leases, turn, count('spent') })
