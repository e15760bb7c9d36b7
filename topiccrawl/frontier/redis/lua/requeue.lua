-- Lets a URL that has ended, and for `reason` if that is given, wait again, as it is given. It keeps its place in the budget.
local id, _, depth, tunnel, _, priority, body, evidence, parent = unpack(args.entry)
local url = load(URL, 'urls', id)
if not (url and url.state == ENDED and url.reason == (args.reason or url.reason)) then return end
url.depth, url.tunnel, url.priority, url.body, url.evidence = depth, tunnel, priority, body, evidence
url.parent, url.attempts, url.deaths = parent_number(parent), 0, 0
call('HDEL', 'retryable', id)
wait_again(id, url)
