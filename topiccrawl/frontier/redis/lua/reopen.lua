-- Lets URLs wait again, as they are given, whatever became of them.
local hosts = {}
for _, given in ipairs(args.entries) do
  local id, _, depth, tunnel, _, priority, body, evidence, parent = unpack(given)
  local url = load(URL, 'urls', id)
  if url and url.state ~= ACTIVE then
    if url.state == WAITING then dequeue(id, url) end
    url.depth, url.tunnel, url.priority, url.body, url.evidence = depth, tunnel, priority, body, evidence
    url.parent, url.charged, url.attempts, url.deaths = parent_number(parent), 0, 0, 0
    call('HDEL', 'retryable', id)
    enqueue(id, url)
    save(URL, 'urls', id, url)
    hosts[url.host] = true
  end
end
for name in pairs(hosts) do line_up(name) end
call('HSET', 'counts', 'spent', count('owed') + call('HLEN', 'leases') + call('ZCARD', 'retries'))
