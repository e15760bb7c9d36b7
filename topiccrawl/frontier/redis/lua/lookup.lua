-- For each id: 0 if it is unknown, 1 if it is leased or has ended, and otherwise its entry.
local found = call('HMGET', 'urls', unpack(args.ids))
for i = 1, #found do
  local url = unpacked(URL, found[i])
  found[i] = not url and 0 or (url.state == WAITING or url.state == SKIPPED) and entry(url) or 1
end
return cjson.encode(found)
