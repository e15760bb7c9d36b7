-- Sets some of the job's values. Without `overwrite`, the first writer of each wins.
for name, value in pairs(args.values) do
  local before = call('HGET', 'job', name)
  if before ~= value and (args.overwrite or not before) then
    allow_when_full()
    call('HSET', 'job', name, value)
    count('revision', 1)
  end
end
