-- Inserts or replaces entries, and tells the collector of those that are new to it.
local hosts, news = {}, {}
for _, given in ipairs(args.entries) do
  local id, host, depth, tunnel, reason, priority, body, evidence = unpack(given)
  local url = load(URL, 'urls', id)
  -- A worse path for a waiting URL comes from a worker that looked it up before another one added it.
  local overtaken = url and url.state == WAITING and (url.depth < depth or url.tunnel < tunnel)
  if not url or (url.state == WAITING or url.state == SKIPPED) and not overtaken then
    url = url or { charged = 0, attempts = 0, deaths = 0, order = count('known', 1), host = host }
    if url.reason ~= reason or url.body ~= body then news[#news + 1] = { reason, 0, body, '' } end
    url.depth, url.tunnel, url.priority, url.body, url.evidence = depth, tunnel, priority, body, evidence
    if reason ~= '' then
      if url.state == WAITING then dequeue(id, url) end
      url.state, url.reason = SKIPPED, reason
    elseif url.state == WAITING then
      rank(id, url)
    else
      enqueue(id, url)
    end
    save(URL, 'urls', id, url)
    hosts[host] = true
  end
end
for name in pairs(hosts) do line_up(name) end
if #news > 0 then call('XADD', 'results', '*', 'entries', cjson.encode(news)) end
