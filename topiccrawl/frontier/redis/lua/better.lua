-- How many of this partition's links one of `rank` would wait for, their best host, and for how long that holds.
local lacking, leader, too_old_at = better_links(args.rank, args.needed)
local resting = tonumber(call('ZRANGE', 'resting', 0, 0, 'WITHSCORES')[2]) or NEVER
return cjson.encode({ args.needed - lacking, leader or '', math.max(math.min(too_old_at, resting) - now, 0) })
