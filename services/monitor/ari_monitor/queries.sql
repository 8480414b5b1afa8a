-- name: position
select seq, directory_seq,
    extract(epoch from now() - pg_postmaster_start_time())::float as database_uptime,
    exists (
        select from pg_stat_activity where datname = current_database()
            and application_name like 'ari %'
            and application_name <> current_setting('application_name')
    ) as others_connected
from checkpoint

-- name: budgets
select * from budgets order by name <> 'domain', name

-- name: activity
select (select max(at) from calls where budget = $1) as last_call_at,
    (select at from calls where budget = $1 and verdict = 'ok' order by at desc limit 1)
        as last_success_at,
    (select max(at) from calls where budget = $1 and at >= $2 and verdict = 'exhausted')
        as exhausted_at

-- name: due
select budget, array_agg(distinct service) as services, max(cost) as cost
from open_work where coalesce(retry_at <= $1, true)
group by budget

-- name: runs
-- Those that are alive, and those that have lately crashed or failed. Nobody records when a run
-- crashed, so the start of its successor stands in for that. $2 were last seen alive.
with history as (
    select id, command, services, status, reason, started_at, ended_at,
        coalesce(
            lead(started_at) over (partition by command order by seq),
            (select min(started_at) from runs where seq > run.seq and services && run.services)
        ) as replaced_at,
        coalesce(
            status = lag(status) over that_day
                and started_at < lag(started_at) over that_day + interval '2 hours',
            false
        ) as repeats
    from run_states as run
    window that_day as (partition by command, started_at::date order by seq)
)
select * from history
where status = 'running' or status in ('crashed', 'error')
    and (id = any($2) or coalesce(ended_at, replaced_at, $1) > $1::timestamptz - interval '2 days')
    -- A refused key ends a run too, and has an alert of its own.
    and not (status = 'error' and exists (
        select from calls where run = id and budget = 'domain' and verdict = 'denied'
    ))
order by started_at

-- name: domain_set_up
select settings->'domain_set_up' is distinct from 'false' from runs
where 'discovery' = any(services) order by seq desc limit 1

-- name: window_was_idle
-- A window that began with no key had no calls to lose.
with harvests as (select * from run_states where command = any($3))
select (
        select settings->'domain_set_up' is distinct from 'false' from harvests
        where started_at < $1 order by seq desc limit 1
    ) is true
    and not exists (
        select from harvests where started_at < $2
            and (status = 'running' or coalesce(ended_at, started_at) >= $1)
    )
    and not exists (select from calls where budget = 'domain' and at >= $1 and at < $2)

-- name: undelivered
select id, kind, title, text, at from alerts
where at > $1 and not $2::text[] <@ array(
    select channel from deliveries where alert = id and status = 'sent'
)
order by seq

-- name: totals
select (select count(*) from published_agents) as agents,
    (select count(*) from published_agencies) as agencies,
    (select count(*) from published_suburbs) as suburbs,
    (select count(*) from permits) as permits,
    (select count(*) from wanted_suburbs) as listed,
    (select count(searched_at) from wanted_suburbs) as searched,
    (select count(*) from quarantine) as quarantined,
    (select count(*) from overrides where status = 'active') as overrides

-- name: work_counts
select kind, state, count(*) from work_items group by kind, state order by kind

-- name: call_totals
select * from call_totals

-- name: money_spent
-- A batch reserves its worst cost and gives some back, so it counts only once it is billed. One
-- that came back with no bill is taken to have cost all of that.
select budget, sum(cost)::bigint as cost from (
    select budget, case when kind in ('batch', 'batch_results') then 0 else cost end from call_totals
    union all
    select 'model', coalesce(
        (select sum(cost) from model_replies where token = batches.token),
        case when batch in (select batch from collected_batches) then reserved else 0 end
    ) from model_batches as batches
) as costs (budget, cost) group by budget

-- name: parked
-- For each kind with dead letters: among all its work that has ended, and what has since $1.
with ended as (
    select kind, state <> 'complete' as is_dead, updated_at, reason from work_items
    where state in ('complete', 'failed', 'abandoned')
        and kind in (select kind from work_items where state in ('failed', 'abandoned'))
)
select kind, count(*) filter (where is_dead) as dead, count(*) as ended,
    max(updated_at) filter (where is_dead) as at,
    mode() within group (order by reason) filter (where is_dead) as reason
from ended join (values ('-infinity'), ($1::timestamptz)) as periods (since) on updated_at >= since
group by kind, since having bool_or(is_dead) order by kind, since

-- name: failing_deliveries
select channel, count(*) as alerts, (array_agg(reason order by at desc))[1] as reason
from deliveries
where reason is not null and channel = any($2) and alert in (select id from alerts where at > $1)
group by channel

-- name: alerts
select id, kind, title, text, at,
    (select coalesce(jsonb_agg(deliveries order by channel), '[]') from deliveries where alert = id)
        as deliveries
from alerts order by seq desc limit $1 offset $2

-- name: spending
-- An error is any call but a success. A retry is a call that has to be made again.
select budget, kind, count(*) as calls, sum(cost)::bigint as cost,
    count(*) filter (where state <> 'in_progress' and verdict is distinct from 'ok') as errors,
    count(*) filter (
        where state in ('retry', 'pending') and (attempt is not null or verdict <> 'ok')
    ) as retries
from calls where budget in (select name from budgets) and at >= $1 and sent
group by budget, kind order by budget <> 'domain', budget, calls desc, kind

-- name: fetched
-- What Domain has given since $1, whether new or refreshed.
with rosters as (select id from agencies where fetched_at >= $1 and status = 'open')
select (select count(*) from suburbs where searched_at >= $1) as suburbs,
    (select count(*) from rosters) as agencies,
    (select count(*) from agents
        where agency_id in (select id from rosters) and status = 'listed' and source = 'domain'
    ) as agents,
    (select count(*) from listings
        where agency_id in (
            select target from calls join work_items using (key, kind, budget)
            where budget = 'domain' and at >= $1 and kind = 'listings'
        ) and token >= (select min(token) from (
            select token from calls where budget = 'domain' and at >= $1 offset 0
        ) as since)) as listings

-- name: burn
select date_bin('5 minutes', at, $1) as at, count(*) as calls
from calls where budget = 'domain' and at >= $1 and sent group by 1 order by 1

-- name: searched_by
select (select count(*) from wanted_suburbs where searched_at < moment)
from unnest($1::timestamptz[]) with ordinality as moments (moment, position) order by position

-- name: suburbs
-- Each word of $3 is looked for on its own. `failed` counts the parked work that a suburb needs.
with page as (
    select id, name, state, postcode, population, searched_at from wanted_suburbs
    where not exists (
        select from regexp_split_to_table(lower($3), '[\s,-]+') as word
        where strpos(lower(concat_ws(' ', name, state, postcode)), word) = 0
    )
    order by searched_at desc nulls last, population desc nulls last, id
    limit $1 offset $2
), dead as materialized (
    select kind, case when kind = 'agent' then args ->> 'agency' else target end as owner
    from parked_work where state in ('failed', 'abandoned')
        and kind in ('locate', 'search', 'listing_search', 'agency', 'listings', 'agent')
)
select page.*, searched, agencies, rosters_missing, listings_missing,
    (select agents_missing from missing_profiles where suburb_id = page.id),
    (select coalesce(sum(roster_size), 0) from found_areas join agencies on agencies.id = agency_id
        where suburb_id = page.id and is_current and status = 'open') as agents,
    (select count(*) from dead where (owner = page.id and not searched) or owner in (
        select agency_id from found_areas where suburb_id = page.id and is_current
    )) as failed
from page, lateral (select * from suburb_progress where id = page.id offset 0) as progress
order by searched_at desc nulls last, population desc nulls last, page.id

-- name: overrides
select id, target, status, priority, calls, estimated_calls, failures, accepted_at
from overrides order by status <> 'active', id desc limit $1 offset $2

-- name: duplicates
select * from duplicates($1, $2)

-- name: dead_letters
select key, kind, state, attempts, reason, updated_at from parked_work
where state in ('failed', 'abandoned') order by updated_at desc, key limit $1 offset $2

-- name: history
select key, at, run, endpoint, status, verdict, state, reason
from calls where key = any($1) order by token

-- name: outcomes
select budget, count(*) as processed,
    count(*) filter (where state in ('failed', 'abandoned')) as failed
from work_items where updated_at >= $1 and state in ('complete', 'failed', 'abandoned')
group by budget

-- name: abandoned
select key, count(*) over () as total from parked_work
where state = 'abandoned' and updated_at >= $1 order by updated_at desc, key limit 5

-- name: errors
select budget, coalesce(endpoint, kind) as endpoint, status, count(*) as calls
from calls
where budget in (select name from budgets) and at >= $1 and sent
    and state <> 'in_progress' and verdict is distinct from 'ok'
group by 1, 2, 3 order by calls desc, 1, 2, 3 limit 10

-- name: run_counts
-- A monitor that is up says nothing of whether anything ran.
select status, count(*) from run_states
where (status = 'running' or coalesce(ended_at, started_at) >= $1)
    and (command <> 'serve monitor' or status in ('crashed', 'error'))
group by status order by status

-- name: quality
-- Among what was fetched since $1. Examples are ids.
with offices as (
    select * from agencies where fetched_at >= $1 and source = 'domain' and status = 'open'
), people as (
    select * from agents
    where agency_id in (select id from offices) and source = 'domain' and status in ('listed', 'found')
), checks (position, name, id, fails) as (
    select 1, 'agents with no name', id, name is null from people
    union all
    select 2, 'agents with no phone or email', id,
        not profile ?| array['phone', 'mobile', 'email'] from people
    union all
    select 3, 'agencies with no agents', id, roster_size = 0 from offices
    union all
    select 4, 'agencies with no phone or email', id,
        not profile ?| array['phone', 'email'] from offices
    union all
    select 5, 'agencies with no suburb', id, office_suburb_id is null from offices
    union all
    select 6, 'suburbs with no agency', id,
        not exists (select from found_areas where suburb_id = id and is_current)
    from suburbs where searched_at >= $1
)
select name, count(*) as checked, count(*) filter (where fails) as failing,
    coalesce((array_agg(id order by id) filter (where fails))[:3], '{}') as examples
from checks group by position, name order by position

-- name: permit_jobs
select * from permit_job_states
order by finished_at is not null, started_at desc, job limit $1 offset $2

-- name: permit_job_counts
select count(*) - count(finished_at) as open, count(finished_at) as finished
from permit_jobs where kind in ('harvest', 'backfill')

-- name: quarantine
select seq, subject, reason from quarantine order by seq desc limit 5

-- name: rejected
select at, name, message, candidates from answers
where not accepted and at > $1::timestamptz - interval '7 days' order by seq desc limit 20

-- name: troubled_files
-- Only a watcher clears a watched file's row, so none counts once `[[imports]]` is empty.
select path, kind, source, refusal as cause, rows, skipped, (
    select min(at) from files_read as same
    where (path, kind, source) = (file.path, file.kind, file.source) and seq <= file.seq
        and not exists (
            select from files_read
            where (path, kind, source) = (file.path, file.kind, file.source)
                and seq between same.seq and file.seq
                and (digest, refusal is null) <> (file.digest, file.refusal is null)
        )
) as at
from latest_files as file
where path = any(array(select path from files_read where refusal is not null or skipped > 0))
    and (refusal is not null or (is_watched and skipped > 0))
    and (not is_watched or (
        select settings -> 'imports' <> '[]' from runs
        where 'processor' = any(services) order by seq desc limit 1
    ))
order by at desc, path

-- name: intake
-- A sale begins to wait when its import finishes.
with held as (
    select count(distinct id) as sales, max(last_event) as last_event
    from listings where doubts <> '{}' and status = 'held'
), told as (
    select max(id) filter (where kind = 'file-refused') as files_alert,
        max(id) filter (where kind = 'sales-held') as sales_alert,
        max(seq) filter (where kind = 'sales-held') as seq
    from alerts
)
select sales as held_sales, coalesce(files_alert, '') as files_alert,
    coalesce(sales_alert, '') as sales_alert,
    coalesce((select min(seq) from imports where seq >= last_event) > told.seq, true)
        as is_held_since_alert
from held, told
