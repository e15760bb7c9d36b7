-- Adds names to those of the job's values that are JSON lists of hosts.
for name, added in pairs(args.values) do
  local members, seen = cjson.decode(call('HGET', 'job', name) or '[]'), {}
  local before = #members
  for _, member in ipairs(members) do seen[member] = true end
  for _, member in ipairs(cjson.decode(added)) do
    if not seen[member] then members[#members + 1], seen[member] = member, true end
  end
  if #members > before then
    call('HSET', 'job', name, cjson.encode(members))
    count('revision', 1)
  end
end
