-- name: position
select seq, directory_seq,
    extract(epoch from now() - pg_postmaster_start_time())::float as database_uptime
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
from work
where state in ('pending', 'in_progress', 'retry') and coalesce(retry_at <= $1, true)
group by budget

-- name: runs
-- Those that are alive, and those that have lately come to grief. Nobody records when a run
-- crashed, so the next start of its command stands in for that. $2 were last seen alive.
with history as (
    select id, command, services, status, reason, started_at, ended_at,
        lead(started_at) over (partition by command order by seq) as replaced_at,
        coalesce(
            status = lag(status) over that_day
                and started_at < lag(started_at) over that_day + interval '2 hours',
            false
        ) as repeats
    from run_states
    window that_day as (partition by command, started_at::date order by seq)
)
select * from history
where status = 'running' or status in ('crashed', 'error')
    and (id = any($2) or coalesce(ended_at, replaced_at, $1) > $1::timestamptz - interval '2 days')
    -- A refused key ends a run too, and has an alert of its own.
    and not (status = 'error' and exists (select from calls where run = id and verdict = 'denied'))
order by started_at

-- name: window_was_idle
with harvests as (select * from run_states where 'quota' = any(services))
select exists (select from harvests where started_at < $1)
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
