-- The best waiting entries of the leading hosts, and others at random.
local entries, seen = {}, {}
local function take(id, url)
  if url.state == WAITING and not seen[id] then entries[#entries + 1], seen[id] = entry(url), true end
end

local leaders = call('ZRANGE', 'leaders', 0, #args.shares - 1)
for i, name in ipairs(leaders) do
  for _, member in ipairs(call('ZRANGE', 'queue:' .. name, 0, args.shares[#leaders][i] - 1)) do
    take(id_at(member), load(URL, 'urls', id_at(member)))
  end
end
local flat = call('HRANDFIELD', 'urls', args.others, 'WITHVALUES')
for i = 1, #flat, 2 do take(flat[i], unpacked(URL, flat[i + 1])) end
return cjson.encode(entries)
