-- Frees a lease's place at its host, and sets the host's pace.
local lease = held(args.id)
if not lease then return end
release(lease, args.pace)
save(LEASE, 'leases', args.id, lease)
