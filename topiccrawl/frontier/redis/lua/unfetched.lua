-- One step of a scan over all that waits or is skipped.
local cursor, flat = unpack(call('HSCAN', 'urls', args.cursor, 'COUNT', args.count))
local entries = {}
for i = 2, #flat, 2 do
  local url = unpacked(URL, flat[i])
  if url.state == WAITING or url.state == SKIPPED then entries[#entries + 1] = entry(url) end
end
return cjson.encode({ cursor, entries })
