-- The end of a lease. Every outcome is settled here.

local MAX_ATTEMPTS = 4 -- of one URL
local MAX_CRASHES = 10 -- of workers that held one URL, in one command
local MAX_TRIES = 5 -- of a host's address, robots.txt or login
local STRIKES_TO_DOUBT, STRIKES_TO_GIVE_UP = 3, 20 -- different URLs of a host that failed in a row

local function close(id, lease, pages)
  call('HDEL', P .. 'leases', id)
  if lease.run then
    call('HINCRBY', P .. 'run:' .. lease.run, 'leased', -1)
    call('HINCRBY', P .. 'run:' .. lease.run, 'pages', pages)
  end
  if lease.errand then
    local host = server('hosts', lease.host)
    host.on_errand = nil
    wake_all(host.name, host.next_at)
  end
end

local function conclude(url, state, reason, revisit_after)
  url.visited_at, url.attempts = now, 0
  move(url, state, reason)
  if revisit_after > 0 then call('ZADD', P .. 'revisits', now + revisit_after, url.id) end
  if url.seed and state ~= 'fetched' and reason ~= 'redirect' then call('SADD', P .. 'stuck', url.id) end
end

local pages, errands = {}, {}

function pages.fetched(url, outcome)
  -- Furniture that a new link appears in is on every page, but is news only on the first that is revisited.
  if url.stored and not url.seed then url.hub = outcome.new_links > 0 end
  url.hub = url.hub or url.kind == 'feed'
  url.stored = true
  conclude(url, 'fetched', outcome.reason, outcome.ttl)
end

function pages.unchanged(url, outcome)
  conclude(url, 'fetched', '', outcome.ttl)
end

function pages.skipped(url, outcome)
  conclude(url, 'skipped', outcome.reason, outcome.ttl)
end

function pages.refused(url, outcome)
  admit(url, url.scope, outcome.reason)
end

function pages.returned(url)
  move(url, 'queued')
end

-- Its worker died. In case this page was the cause, the pages that were with it go their separate ways.
function pages.orphaned(url)
  local crashes = call('HINCRBY', P .. 'crashes', url.id, 1)
  if crashes >= MAX_CRASHES then return conclude(url, 'failed', 'its worker died each time', DAY) end
  if crashes < 3 then return move(url, 'queued') end
  move(url, 'delayed')
  call('ZADD', P .. 'delayed', now + pace.retry * (url.id:byte(crashes) % 16), url.id)
end

function pages.failed(url, outcome, host)
  if outcome.unasked then
    move(url, 'queued')
    return errands.failed(host, outcome)
  end
  if outcome.host_fault then
    host.strikes = (host.strikes or 0) + (url.attempts == 0 and 1 or 0)
    rest(host, pace.retry * min(host.strikes, 8), outcome.reason)
    -- Asking for robots.txt tells a dead host from a few broken pages, and spends no URL's attempts.
    if url.attempts == 0 and host.strikes % STRIKES_TO_DOUBT == 0 then host.robots = nil end
    if host.strikes >= STRIKES_TO_GIVE_UP then give_up(host, outcome.reason) end
  end
  if outcome.retry_after > 0 then rest(host, outcome.retry_after, outcome.reason) end
  url.attempts = url.attempts + 1
  if outcome.retry and url.attempts < MAX_ATTEMPTS then
    move(url, 'delayed')
    call('ZADD', P .. 'delayed', now + pace.retry * 3 ^ (url.attempts - 1), url.id)
  else
    local soon = url.hub and HOUR or DAY
    -- A stored page that is refused, and not gone, is still in search: a firewall may only have been annoyed.
    local is_kept = url.stored and outcome.reason ~= 'HTTP 404' and outcome.reason ~= 'HTTP 410'
    local may_pass = outcome.retry or url.attempts > 1 or is_kept
    conclude(url, 'failed', outcome.reason, (may_pass or url.hub) and soon or 14 * DAY)
  end
end

function errands.located(host, outcome)
  host.address, host.located_at = outcome.address ~= '' and outcome.address or nil, now
end

function errands.robots(host, outcome)
  host.robots = host.robots or {}
  host.robots[outcome.scheme] = { at = now, digest = outcome.digest }
  host.tries, host.crawl_delay = nil, outcome.crawl_delay
  host.next_at = max(host.next_at, now + outcome.crawl_delay)
  call('HSET', P .. 'robots', outcome.scheme .. '://' .. host.name, outcome.text)
  learn_all(outcome.links, { id = '', kind = 'sitemap', depth = 1, weight = 0 }, {})
end

function errands.failed(host, outcome)
  host.tries = (host.tries or 0) + 1
  rest(host, max(outcome.retry_after, pace.retry * 2 ^ (host.tries - 1)), outcome.reason)
  if not outcome.retry or host.tries >= MAX_TRIES then give_up(host, outcome.reason) end
end

errands.skipped = errands.failed
function errands.returned() end

local function settle_page(outcome, held)
  local url = load(outcome.id)
  if not url then return end
  if outcome.links then
    if outcome.result == 'fetched' then url.watched = outcome.watched end
    url.weight = outcome.guide_words and fetched_weight(url, outcome.guide_words) or url.referrer_weight
    outcome.new_links = learn_all(outcome.links, url, outcome.suspicions)
    if outcome.children ~= '' then call('HSET', P .. 'children', url.id, outcome.children) end
  end
  -- A lease that was taken back still spares a second fetch, if nobody has begun one.
  if held or url.state == 'queued' and outcome.counts_as_page then
    local host = server('hosts', site_of(url.url))
    if not (outcome.host_fault or outcome.unused or outcome.result == 'returned' or outcome.result == 'orphaned') then
      host.strikes, host.tries, host.trouble = nil, nil, nil
    end
    pages[outcome.result](url, outcome, host)
  end
end

local function settle(outcome)
  local lease = unpacked('leases', outcome.id)
  local held = lease and lease.ticket == outcome.ticket
  if held then
    release(lease, not outcome.unused and { response_time = 0, size = 0 } or nil)
    close(outcome.id, lease, outcome.counts_as_page and 1 or outcome.members or 0)
  end
  if not outcome.errand then
    settle_page(outcome, held)
  elseif held then
    errands[outcome.result](server('hosts', lease.host), outcome)
  end
end
