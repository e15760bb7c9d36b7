-- Gives a near miss to one worker to replay. Returns its entry, and the outcome that holds its response.
local url, outcome = load(URL, 'urls', args.id), call('HGET', 'near_miss_outcomes', args.id)
if not outcome or url.state ~= ENDED then return 'null' end
if (replaying_worker(args.id) or args.worker) ~= args.worker then return 'null' end
call('HSET', 'replays', args.id, args.worker)
url.body = load(NEAR_MISS, 'near_misses', args.id).body
return cjson.encode({ entry(url), outcome })
