-- Takes or renews the collector's lock, drops the results that it has written, and returns the next ones.
local holder = call('GET', 'collector')
if holder and holder ~= args.collector then return 'null' end
allow_when_full()
if args.written then
  call('XTRIM', 'results', 'MINID', args.written)
  call('XDEL', 'results', args.written)
end
if args.count == 0 then
  call('DEL', 'collector')
  return 'null'
end
call('SET', 'collector', args.collector, 'EX', args.lifetime)
return { count('revision'), call('XRANGE', 'results', '-', '+', 'COUNT', args.count) } -- too large to encode again
