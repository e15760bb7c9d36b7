-- Stands before every other script. ARGV is the job's id and the script's arguments.
-- KEYS[1] is the partition's prefix, which is no key, and KEYS[2] is one. For that mix, a cluster runs nothing while
-- their slot moves, so a script never sees half of its keys.
local prefix = KEYS[1]
if redis.call('HGET', prefix .. 'job', 'id') ~= ARGV[1] then
  return redis.error_reply('GONE')
end
local args = cjson.decode(ARGV[2])
local clock = redis.call('TIME')
local now = clock[1] + clock[2] / 1e6

local NEVER = 1e12
local WAITING, ACTIVE, SKIPPED, ENDED = 1, 2, 3, 4

local function call(command, key, ...)
  return redis.call(command, prefix .. key, ...)
end

local function count(name, step)
  if step then return call('HINCRBY', 'counts', name, step) end
  return tonumber(call('HGET', 'counts', name)) or 0
end

-- A full Redis refuses a script whose first write could take memory, and runs one that begins with a deletion.
-- This is for the small steps that are needed to free memory.
local function allow_when_full()
  call('DEL', 'nothing')
end

-- A URL is known by its fingerprint. `body` is the worker's JSON, and `order` breaks ties by arrival.
-- Its parent is a number, since a page's links would each repeat its address; `parents` maps both ways.
local URL = { 'state', 'reason', 'charged', 'attempts', 'deaths', 'order', 'priority', 'depth', 'tunnel', 'host',
  'body', 'evidence', 'parent' }
local HOST = { 'bonus', 'out', 'limit', 'failures', 'ready_at', 'interval', 'rest' }
local LEASE = { 'worker', 'token', 'host', 'released', 'at', 'priority' }

local function unpacked(names, packed)
  if not packed then return nil end
  local values, record = cmsgpack.unpack(packed), {}
  for i = 1, #names do record[names[i]] = values[i] end
  return record
end

local function load(names, key, field)
  return unpacked(names, call('HGET', key, field))
end

local function save(names, key, field, record)
  local values = {}
  for i = 1, #names do values[i] = record[names[i]] end
  call('HSET', key, field, cmsgpack.pack(values))
end

local parents = { [''] = 0, [0] = '' }

local function parent_number(address)
  parents[address] = parents[address] or tonumber(call('HGET', 'parents', address))
  if not parents[address] then
    parents[address] = count('parents', 1)
    call('HSET', 'parents', address, parents[address], parents[address], address)
  end
  return parents[address]
end

local function entry(url)
  parents[url.parent] = parents[url.parent] or call('HGET', 'parents', url.parent)
  return { url.reason, url.priority, url.body, url.evidence, parents[url.parent] }
end

local function load_host(name)
  return load(HOST, 'hosts', name) or { bonus = 0, out = 0, limit = 1, failures = 0, ready_at = 0, interval = 0, rest = 0 }
end

-- Queues hold negated ranks, so that the best member is the first.
local function place(id, url)
  return struct.pack('>I5', url.order) .. id
end

local function id_at(member)
  return string.sub(member, 6)
end

local function rank(id, url)
  call('ZADD', 'queue:' .. url.host, -url.priority - url.charged * CHARGED_FIRST, place(id, url))
end

local function enqueue(id, url)
  url.state, url.reason = WAITING, ''
  rank(id, url)
  count('waiting', 1)
  if url.charged == 1 then count('owed', 1) end
end

local function dequeue(id, url)
  call('ZREM', 'queue:' .. url.host, place(id, url))
  count('waiting', -1)
  if url.charged == 1 then count('owed', -1) end
end

-- Puts a host where it now belongs: among the ready, among the resting, or in neither.
local function line_up(name, host)
  host = host or load_host(name)
  local best = call('ZRANGE', 'queue:' .. name, 0, 0, 'WITHSCORES')[2]
  call('ZREM', 'ready', name)
  call('ZREM', 'resting', name)
  if not best then return call('ZREM', 'leaders', name) end
  call('ZADD', 'leaders', best - host.bonus, name)
  if host.ready_at > now then
    if host.ready_at < NEVER then call('ZADD', 'resting', host.ready_at, name) end
  elseif host.out < host.limit then
    call('ZADD', 'ready', best - host.bonus, name)
  end
end

local function wait_again(id, url)
  enqueue(id, url)
  save(URL, 'urls', id, url)
  line_up(url.host)
end

-- The lease, if it is still this worker's: an answer that comes late or twice changes nothing.
local function held(id)
  local lease = load(LEASE, 'leases', id)
  return lease and lease.worker == args.worker and lease.token == args.token and lease or nil
end

local function release(lease, politeness)
  if lease.released then return end
  lease.released = true
  local host = load_host(lease.host)
  host.out = host.out - 1
  if politeness then
    host.limit, host.interval, host.failures = politeness.limit, politeness.interval, politeness.failures
    host.ready_at = politeness.set_aside and NEVER or math.max(host.ready_at, now + politeness.rest)
    host.rest = math.max(host.ready_at - now, host.interval)
    if politeness.set_aside then call('SADD', 'aside', lease.host) end
  end
  save(HOST, 'hosts', lease.host, host)
  line_up(lease.host, host)
end

local function end_lease(id, lease)
  release(lease)
  call('HDEL', 'leases', id)
  return load(URL, 'urls', id)
end

local function end_url(id, url, reason, done)
  url.state, url.reason = ENDED, reason
  if done then
    url.body, url.evidence = '', ''
  elseif reason == 'trap' then
    url.state = SKIPPED -- it is a guess, so the URL can be added again
  else
    call('HSET', 'retryable', id, reason)
  end
  save(URL, 'urls', id, url)
end

local function each_lease(visit)
  local flat = call('HGETALL', 'leases')
  for i = 1, #flat, 2 do visit(flat[i], unpacked(LEASE, flat[i + 1])) end
end

local FATAL_DEATHS = 3

-- Takes back the leases of workers whose heartbeat has stopped.
local function reap()
  for _, dead in ipairs(call('ZRANGEBYSCORE', 'workers', '-inf', now)) do
    each_lease(function(id, lease)
      if lease.worker ~= dead then return end
      local url = end_lease(id, lease)
      url.deaths = url.deaths + 1
      if url.deaths < FATAL_DEATHS then return wait_again(id, url) end
      call('XADD', 'results', '*', 'fatal', url.body)
      end_url(id, url, 'error')
    end)
    call('ZREM', 'workers', dead)
    call('HDEL', 'exchanges', dead)
  end
end

local function wake()
  for _, id in ipairs(call('ZRANGEBYSCORE', 'retries', '-inf', now)) do
    call('ZREM', 'retries', id)
    wait_again(id, load(URL, 'urls', id))
  end
  for _, name in ipairs(call('ZRANGEBYSCORE', 'resting', '-inf', now)) do line_up(name) end
end

-- What is left of the budget, with what other partitions have spent, and of what was allotted.
-- Nothing if there is no budget.
local function remaining()
  local left = args.budget - (args.elsewhere or 0) - count('spent')
  return args.budget > 0 and math.min(left, args.allotted or left) or nil
end

-- The ready host with the best URL that the budget allows, and that URL's id.
local function first()
  local name = call('ZRANGE', 'ready', 0, 0)[1]
  if not name then return nil end
  local best = call('ZRANGE', 'queue:' .. name, 0, 0, 'WITHSCORES')
  if (remaining() or 1) <= 0 and -best[2] < CHARGED_FIRST / 2 then return nil end
  return name, id_at(best[1])
end

-- `near_misses` has what is needed to score each again, and `near_miss_outcomes` the outcome with its response.
local NEAR_MISS = { 'url', 'size', 'body', 'page' }

-- Returns the URL, if it had a near miss.
local function delete_near_miss(id)
  local near_miss = load(NEAR_MISS, 'near_misses', id)
  if not near_miss then return nil end
  for _, key in ipairs({ 'near_misses', 'near_miss_outcomes', 'replays' }) do call('HDEL', key, id) end
  call('ZREM', 'near_miss_scores', id)
  count('near_miss_bytes', -near_miss.size)
  return near_miss.url
end

local function replace_near_miss(id, body, given, outcome)
  delete_near_miss(id)
  if not given then return end
  given.body, given.size = body, #body + #given.page + #outcome
  save(NEAR_MISS, 'near_misses', id, given)
  call('HSET', 'near_miss_outcomes', id, outcome)
  call('ZADD', 'near_miss_scores', given.score, id)
  count('near_miss_bytes', given.size)
end

-- The live worker that has claimed a near miss, if one has.
local function replaying_worker(id)
  local worker = call('HGET', 'replays', id)
  return worker and (tonumber(call('ZSCORE', 'workers', worker)) or 0) > now and worker
end
