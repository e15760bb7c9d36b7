-- For each id: 0 if it is unknown, 1 if it is leased or has ended, and otherwise its entry.
local found = {}
for i, id in ipairs(args.ids) do
  local url = load(URL, 'urls', id)
  found[i] = not url and 0 or (url.state == WAITING or url.state == SKIPPED) and entry(url) or 1
end
return cjson.encode(found)
