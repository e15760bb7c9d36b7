-- Records a page's fingerprints, and returns its URL pattern's stale count.
local is_repeat = call('SADD', 'seen_text', args.page) == 0
local new = #args.fingerprints > 0 and call('SADD', 'seen_text', unpack(args.fingerprints)) or 0
if new >= args.least_new then
  call('HDEL', 'patterns', args.pattern)
  return '0'
end
if is_repeat then return '0' end
return tostring(call('HINCRBY', 'patterns', args.pattern, 1))
