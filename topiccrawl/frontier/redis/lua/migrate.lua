-- Brings a job of format 1 or 2 to format 3, unless its workers or its collector still run. `values` replace its own.
if call('ZCOUNT', 'workers', now, '+inf') > 0 or call('EXISTS', 'collector') == 1 then return 'false' end
allow_when_full()

local function fill(names, key, defaults)
  local flat = call('HGETALL', key)
  for i = 1, #flat, 2 do
    local record = unpacked(names, flat[i + 1])
    for name, value in pairs(defaults) do record[name] = record[name] or value end
    save(names, key, flat[i], record)
  end
end
fill(HOST, 'hosts', { interval = 0, rest = 0 })
fill(LEASE, 'leases', { at = 0, priority = 0 })

-- Format 1 ended a trap's URLs for good.
local flat = call('HGETALL', 'retryable')
for i = 1, #flat, 2 do
  if flat[i + 1] == 'trap' then
    local url = load(URL, 'urls', flat[i])
    call('HDEL', 'retryable', flat[i])
    if url.state == ENDED then end_url(flat[i], url, 'trap', false) end
  end
end

call('DEL', 'job')
for name, value in pairs(args.values) do call('HSET', 'job', name, value) end
count('revision', 1)
return 'true'
