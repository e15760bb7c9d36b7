-- Joins a worker to the job. The first worker after a pause starts a new run: what had failed waits again.
reap()
local alone = call('ZCARD', 'workers') == 0
call('ZADD', 'workers', now + args.lifetime, args.worker)
if not alone then return end

for _, name in ipairs(call('SMEMBERS', 'aside')) do
  local host = load_host(name)
  host.limit, host.failures, host.ready_at = 1, 0, 0
  save(HOST, 'hosts', name, host)
  line_up(name, host)
end
call('DEL', 'aside')

local flat = call('HGETALL', 'retryable')
for i = 1, #flat, 2 do
  local id = flat[i]
  if args.retry[flat[i + 1]] or args.seeds[id] then
    local url = load(URL, 'urls', id)
    url.attempts, url.deaths = 0, 0
    call('HDEL', 'retryable', id)
    if url.state == ENDED or url.state == SKIPPED then wait_again(id, url) end
  end
end
