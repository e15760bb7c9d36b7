-- What a worker needs to encode new URLs: the arrival number before theirs, and the numbers of their parents.
local numbers = {}
for i, address in ipairs(args.parents) do numbers[i] = parent_number(address) end
return cjson.encode({ count('arrivals', args.count) - args.count, numbers })
