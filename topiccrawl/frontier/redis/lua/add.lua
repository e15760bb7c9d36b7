-- Inserts or replaces entries, and tells the collector of those that are new to it.
local NOTABLE = 1 -- a change of priority, which the estimate of coverage is to know
local hosts, news = {}, {}
local arrived = count('arrivals', #args.entries) - #args.entries
for i, given in ipairs(args.entries) do
  local id, host, depth, tunnel, reason, priority, body, evidence, parent = unpack(given)
  local url = load(URL, 'urls', id)
  -- A worse path for a waiting URL comes from a worker that looked it up before another one added it.
  local overtaken = url and url.state == WAITING and (url.depth < depth or url.tunnel < tunnel)
  if not url or (url.state == WAITING or url.state == SKIPPED) and not overtaken then
    local is_new, number = not url, parent_number(parent)
    url = url or { charged = 0, attempts = 0, deaths = 0, order = arrived + i, host = host }
    if url.reason ~= reason or url.body ~= body or url.parent ~= number or math.abs(url.priority - priority) > NOTABLE then
      news[#news + 1] = { reason, priority, body, '', parent }
    end
    url.parent = number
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
    -- A new URL moves its host only if it is now the host's best.
    if not hosts[host] and (not is_new or call('ZRANGE', 'queue:' .. host, 0, 0)[1] == place(id, url)) then
      hosts[host] = true
    end
  end
end
for name in pairs(hosts) do line_up(name) end
if #news > 0 then call('XADD', 'results', '*', 'entries', cjson.encode(news)) end
