-- All of the job's values.
local flat, values = call('HGETALL', 'job'), {}
for i = 1, #flat, 2 do values[flat[i]] = flat[i + 1] end
return cjson.encode(values)
