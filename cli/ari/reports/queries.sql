-- name: harvested
-- Cheaper than what is published, and near enough for a progress display.
select (select coalesce(sum(roster_size), 0) from agencies) as agents,
    (select count(*) from agencies where fetched_at is not null) as agencies,
    (select count(*) from suburbs where searched_at is not null) as suburbs

-- name: overrides
select id, target, status, priority, calls, estimated_calls, estimated_finish, failures,
    accepted_at, expires_at, ended_at, explanations.reason, requester
from overrides
join answers on answers.seq = id
left join explanations using (received)
order by id desc

-- name: calls_of_run
select budget, count(*) from calls where run = $1 and sent group by budget order by budget

-- name: demo_days
select count(*), max(started_at) from runs where command = 'demo'

-- name: runs
select id, command, started_at, ended_at, status, reason,
    (select count(*) from calls where run = id and sent) as calls,
    (select key from calls where run = id order by token desc limit 1) as stopped_at,
    settings
from run_states order by seq desc limit $1

-- name: work
select key, kind, state, priority, attempts, retry_at, updated_at, reason,
    count(*) over () as matches
from work_items
where kind = coalesce($1, kind)
    and ($2::text[] is null or state = any($2))
    and strpos(lower(coalesce(reason, '')), lower($3)) > 0
order by array_position(
    array['failed', 'abandoned', 'in_progress', 'retry', 'pending', 'skipped', 'complete'], state
), priority desc, key
limit $4

-- name: work_item
select key, kind, service, budget, state, priority, attempts, retry_at, updated_at, reason, args
from work_items where key = $1

-- name: calls
select token, at, run, endpoint, status, sent, state, attempt, reason
from calls where key = $1 order by token

-- name: answer
select seq, event::text from answers where command = $1 and seq > $2

-- name: log_id
select log_id from checkpoint

-- name: has_data
select exists (select from agencies) or exists (select from work_items where service = 'permits')
    or exists (select from permit_portals) or exists (select from permits)

-- name: exporter_is_running
select exists (select from run_states where status = 'running' and 'exporter' = any(services))

-- name: paired_records
-- Each record of an unsure pair, with its page, and whether that is withheld for any reason.
select replace(kind, 'listing', 'sale') as kind, id, page.page_id,
    (kind, page.page_id) in (select kind, page_id from withheld_pages) as is_withheld
from (
    select distinct kind, unnest(array[first, second]) as id from judgements where relation = 'unsure'
) as ends
left join links using (kind, id), coalesce(links.page_id, id) as page (page_id)
