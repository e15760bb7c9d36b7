-- One step of a scan over the near misses: each one's URL and compressed page.
local cursor, flat = unpack(call('HSCAN', 'near_misses', args.cursor, 'COUNT', args.count))
local pages = {}
for i = 2, #flat, 2 do
  local near_miss = unpacked(NEAR_MISS, flat[i])
  pages[#pages + 1] = { near_miss.url, near_miss.page }
end
return cjson.encode({ cursor, pages })
