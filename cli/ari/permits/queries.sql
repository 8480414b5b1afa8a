-- name: status
select * from permit_job_status where $1::text is null or job = $1 order by job, jurisdiction

-- name: jobs
select job, kind, county, policy, ineligible, started_at, finished_at from permit_jobs
where kind in ('harvest', 'backfill') and ($1::text is null or job = $1) order by job

-- name: job_names
select job from permit_jobs where kind <> 'lookup' or job = $1 order by job

-- name: is_finished
select finished_at is not null from permit_jobs where job = $1

-- name: skipped_rows
select line, state, reason from permit_targets join permit_jobs using (index)
where job = $1 and state <> 'routed' order by line limit $2

-- name: targets
select parcel, jurisdiction, portal, search, state, permits, reason from permit_job_targets
where job = $1 order by line

-- name: effort
select portal, sum(requests)::bigint as requests, sum(bytes)::bigint as bytes,
    sum(milliseconds)::bigint as milliseconds
from permit_effort where job = $1 group by portal

-- name: sessions
select portal, count(*) as sessions,
    count(*) filter (where verdict <> 'ok') as failures
from calls join permit_work w using (key) join permit_jobs j using (job)
where job = $1 and token > j.began and sent and w.kind in ('lookup', 'lookup-details')
group by portal

-- name: progress
select coalesce(sum(permits) filter (where step <> 'detail'), 0) as found,
    coalesce(sum(sessions) filter (where step <> 'detail'), 0) as searches,
    coalesce(sum(sessions) filter (where step = 'detail'), 0) as read
from permit_effort where job = $1
