-- The runs of stale pages that are not 0.
local runs = {}
for _, pattern in ipairs(args.patterns) do runs[pattern] = tonumber(call('HGET', 'patterns', pattern)) end
return cjson.encode(runs)
