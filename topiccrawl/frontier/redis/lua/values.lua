-- Reads or changes one of the job's values, and returns the one that holds.
local before = call('HGET', 'job', args.name)
local after = before
if args.how == 'put' or (args.how == 'setdefault' and not before) then
  after = args.value
elseif args.how == 'union' then
  local members, seen = cjson.decode(before or '[]'), {}
  for _, member in ipairs(members) do seen[member] = true end
  for _, member in ipairs(args.value) do
    if not seen[member] then members[#members + 1], seen[member] = member, true end
  end
  after = #members > 0 and cjson.encode(members) or before
end
if after ~= before then
  call('HSET', 'job', args.name, after)
  count('revision', 1)
end
return cjson.encode(after or cjson.null)
