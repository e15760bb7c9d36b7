-- Lets a leased URL wait again, at once or after a delay.
local lease = held(args.id)
if not lease then return end
local url = end_lease(args.id, lease)
url.attempts, url.charged = url.attempts + args.attempted, args.charged
count('spent', args.charged - 1)
if args.delay == 0 then return wait_again(args.id, url) end
save(URL, 'urls', args.id, url)
call('ZADD', 'retries', now + args.delay, args.id)
