-- Stands before the scripts that apply the floor. The rule is explained in floor.py, and args.floor has its numbers.
local floor = args.floor

local function links_needed(left)
  local needed = math.ceil(left * math.min(1, left / floor.large_budget))
  return left > 0 and needed <= floor.most_links and needed or nil
end

local function rank_to_wait_for(link_rank, rest, failures)
  local longest = failures > 0 and floor.longest_back_off or math.max(floor.longest_rest, 2 * floor.delay)
  if link_rank < -floor.link_ranks or link_rank >= floor.good_rank then return nil end
  if failures > floor.most_failures or rest > longest then return nil end
  local slowness = math.max(1, rest / math.max(floor.usual_rest, 2 * floor.delay))
  local value = (1 + math.tanh(link_rank / 2)) / 2
  local better = math.max(value * math.sqrt(slowness) / floor.ratio, value + floor.gain * slowness)
  return better < 1 and math.log(better / (1 - better)) or nil
end

-- The priority above which a host's links are waited for, if any are.
local function priority_to_wait_for(link_rank, host)
  local least = rank_to_wait_for(link_rank, math.max(host.rest, host.ready_at - now), host.failures)
  return least and least - host.bonus
end

-- Counts the links that one of this rank would wait for, until it has found those that are `needed`.
-- Returns how many are still needed, the best host that has any, and when a request grows too old to count.
local function better_links(link_rank, needed)
  local least_rank = rank_to_wait_for(link_rank, 0, 0)
  if not least_rank then return needed, nil, NEVER end

  local young, too_old_at, in_flight, leader = {}, NEVER, {}, nil
  each_lease(function(_, lease)
    if lease.at + floor.longest_request <= now then return end
    young[lease.host], too_old_at = true, math.min(too_old_at, lease.at + floor.longest_request)
    in_flight[#in_flight + 1] = lease
  end)
  for _, name in ipairs(call('ZRANGEBYSCORE', 'leaders', '-inf', -least_rank, 'LIMIT', 0, floor.most_hosts)) do
    local host = load_host(name)
    local least = (host.out < host.limit or young[name]) and priority_to_wait_for(link_rank, host)
    local better = least and call('ZCOUNT', 'queue:' .. name, -CHARGED_FIRST / 2, '(' .. -least) or 0
    needed, leader = needed - better, leader or better > 0 and name
    if needed <= 0 then return needed, leader, too_old_at end
  end
  for _, lease in ipairs(in_flight) do
    local least = priority_to_wait_for(link_rank, load_host(lease.host))
    if least and lease.priority > least then needed, leader = needed - 1, leader or lease.host end
    if needed <= 0 then break end
  end
  return needed, leader, too_old_at
end

-- If this ready host's best link is to wait: the host that it waits for, and when a request grows too old to count.
local function awaited(ready)
  local needed = floor and links_needed(remaining() or 0)
  if not needed then return nil end
  local lacking, leader, too_old_at = better_links(-call('ZSCORE', 'ready', ready), needed)
  if lacking <= 0 then return leader, too_old_at end
end
