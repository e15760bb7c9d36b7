-- Ends a replay, and in the same step hands its outcome and document (ARGV[3]) to the collector.
if call('HGET', 'replays', args.id) ~= args.worker then return end
call('XADD', 'results', '*', 'outcome', ARGV[3], 'worker', args.worker)
local url = load(URL, 'urls', args.id)
local body = load(NEAR_MISS, 'near_misses', args.id).body
replace_near_miss(args.id, body, args.near_miss, ARGV[3])
if url.state == ENDED then -- unless a refresh has reopened it
  url.body = body
  end_url(args.id, url, args.reason, args.read)
end
count('on_topic', args.on_topic)
