-- The stale counts that are not 0.
local counts = {}
for _, pattern in ipairs(args.patterns) do counts[pattern] = tonumber(call('HGET', 'patterns', pattern)) end
return cjson.encode(counts)
