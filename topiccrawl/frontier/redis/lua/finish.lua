-- Ends a lease, and in the same step hands its outcome and document (ARGV[3]) to the collector.
local lease = held(args.id)
if not lease then return end
call('XADD', 'results', '*', 'outcome', ARGV[3], 'worker', args.worker)
local url = end_lease(args.id, lease)
url.charged = args.charged
count('spent', args.charged - 1)
if args.reason ~= 'unchanged' then replace_near_miss(args.id, url.body, args.near_miss, ARGV[3]) end
end_url(args.id, url, args.reason, args.read)
for _, name in ipairs(args.counts) do count(name, 1) end
