-- Sets the priorities of waiting URLs and the bonuses of hosts.
local hosts = {}
for id, priority in pairs(args.priorities) do
  local url = load(URL, 'urls', id)
  if url and url.state == WAITING then
    url.priority, hosts[url.host] = priority, true
    rank(id, url)
    save(URL, 'urls', id, url)
  end
end
for name, bonus in pairs(args.bonuses) do
  local host = load_host(name)
  host.bonus, hosts[name] = bonus, true
  save(HOST, 'hosts', name, host)
end
for name in pairs(hosts) do line_up(name) end
