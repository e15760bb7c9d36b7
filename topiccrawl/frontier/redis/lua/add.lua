-- Inserts or replaces entries, and tells the collector of those that are new to it.
-- A page has hundreds of links, and a command costs more than its work, so each key gets one command.
local ids = {}
for i, given in ipairs(args.entries) do ids[i] = given[1] end
local stored = call('HMGET', 'urls', unpack(ids))
local arrived = count('arrivals', #ids) - #ids

local changed, by_id, news = {}, {}, {}
for i, given in ipairs(args.entries) do
  local id, host, depth, tunnel, reason, priority, body, evidence, parent = unpack(given)
  local url = by_id[id] or unpacked(URL, stored[i])
  -- A worse path for a waiting URL comes from a worker that looked it up before another one added it.
  local overtaken = url and url.state == WAITING and (url.depth < depth or url.tunnel < tunnel)
  if not url or (url.state == WAITING or url.state == SKIPPED) and not overtaken then
    local number = parent_number(parent)
    if not url or url.reason ~= reason or url.body ~= body or url.parent ~= number then
      news[#news + 1] = { reason, 0, body, '', parent }
    end
    local new = {
      state = reason == '' and WAITING or SKIPPED, reason = reason, priority = priority, depth = depth,
      tunnel = tunnel, host = host, body = body, evidence = evidence, parent = number,
      charged = url and url.charged or 0, attempts = url and url.attempts or 0, deaths = url and url.deaths or 0,
      order = url and url.order or arrived + i,
    }
    if not by_id[id] then
      changed[#changed + 1] = id
      new.waited = url and url.state == WAITING
    else
      new.waited = url.waited
    end
    by_id[id] = new
  end
end
if #changed == 0 then return end

local fields, hosts, queues, waiting, owed = {}, {}, {}, 0, 0
for i, id in ipairs(changed) do
  local url = by_id[id]
  fields[2 * i - 1], fields[2 * i] = id, packed(URL, url)
  if url.state == WAITING or url.waited then
    local queue = queues[url.host]
    if not queue then
      queue = { best = math.huge }
      hosts[#hosts + 1], queues[url.host] = url.host, queue
    end
    queue.may_sink = queue.may_sink or url.waited
    if url.state == WAITING then
      local score = queue_score(url)
      queue[#queue + 1] = score
      queue[#queue + 1] = place(id, url)
      if score < queue.best then queue.best = score end
      if not url.waited then waiting, owed = waiting + 1, owed + url.charged end
    else
      dequeue(id, url)
    end
  end
end
call('HSET', 'urls', unpack(fields))
if #news > 0 then call('XADD', 'results', '*', 'entries', cjson.encode(news)) end
if #hosts == 0 then return end
count('waiting', waiting)
if owed > 0 then count('owed', owed) end

-- A host that only gains URLs stays among the ready or the resting, and moves only if one of them is its best.
local leading, states, risen = call('ZMSCORE', 'leaders', unpack(hosts)), call('HMGET', 'hosts', unpack(hosts)), {}
for i, name in ipairs(hosts) do
  local queue = queues[name]
  if #queue > 0 then call('ZADD', 'queue:' .. name, unpack(queue)) end
  if queue.may_sink or not leading[i] then
    line_up(name, unpacked(HOST, states[i]))
  else
    local score = queue.best - (states[i] and cmsgpack.unpack(states[i])[1] or 0) -- the first field is the bonus
    if score < tonumber(leading[i]) then
      risen[#risen + 1] = score
      risen[#risen + 1] = name
    end
  end
end
if #risen > 0 then
  call('ZADD', 'leaders', unpack(risen))
  call('ZADD', 'ready', 'XX', unpack(risen))
end
