-- Frees a lease's place at its host, and sets the host's politeness state.
local lease = held(args.id)
if not lease then return end
release(lease, args.politeness)
save(LEASE, 'leases', args.id, lease)
