-- Ends waiting URLs with the reasons that they had before a refresh. The collected file still has those.
local hosts = {}
for id, reason in pairs(args.reasons) do
  local url = load(URL, 'urls', id)
  if url and url.state == WAITING then
    dequeue(id, url)
    end_url(id, url, reason, true)
    hosts[url.host] = true
  end
end
for name in pairs(hosts) do line_up(name) end
