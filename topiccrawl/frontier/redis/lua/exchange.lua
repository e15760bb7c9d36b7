-- Adds a worker's increments to the learner's counters, once, and returns what it has not seen.
local KEPT_LESSONS = 1000
local unseen, last = {}, args.after
if not last then
  unseen = call('HGETALL', 'knowledge')
  local newest = call('XREVRANGE', 'lessons', '+', '-', 'COUNT', 1)[1]
  last = newest and newest[1] or '0-0'
else
  for _, lesson in ipairs(call('XRANGE', 'lessons', '(' .. last, '+')) do
    last = lesson[1]
    if lesson[2][1] ~= args.worker then
      for _, value in ipairs(cjson.decode(lesson[2][2])) do unseen[#unseen + 1] = value end
    end
  end
end
if #args.increments > 0 and call('HGET', 'exchanges', args.worker) ~= args.number then
  call('HSET', 'exchanges', args.worker, args.number)
  for i = 1, #args.increments, 2 do call('HINCRBYFLOAT', 'knowledge', args.increments[i], args.increments[i + 1]) end
  call('XADD', 'lessons', 'MAXLEN', '~', KEPT_LESSONS, '*', args.worker, cjson.encode(args.increments))
end
return cjson.encode({ last, unseen })
