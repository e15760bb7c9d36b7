-- Whether a near miss that could be replayed is held by a worker, or was until that worker died.
local url = load(URL, 'urls', args.id)
return tostring(call('HEXISTS', 'replays', args.id) == 1 and url.state == ENDED)
