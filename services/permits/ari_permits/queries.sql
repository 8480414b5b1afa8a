-- name: jobs_to_plan
-- A finished job comes back if a dead letter that an operator retried has found permits.
select job, kind, index, fresh_since, first_day, last_day, began, swept,
    finished_at is not null as finished, (started_at at time zone 'UTC')::date as started_on,
    array(select distinct value from jsonb_each_text(portals) where value is not null) as portals
from permit_jobs j
where finished_at is null or job = any($1) or (
    select true from permit_news n
    where job = j.job and seq > j.ended
        and (select job = j.job and work is null from permits_to_read where id = n.permit_id)
    limit 1
)
order by job

-- name: portal
select portal, entry, voided, empty_run, failed_checks, canary,
    (limits->>'empty_run')::int as plausible_run,
    exists (select from permit_work where kind = 'portal-check' and portal = $1 and held)
        as check_skipped
from permit_portals where portal = $1

-- name: open_work
select kind, count(*) filter (where state <> 'retry') from permit_work
where kind = any($3) and is_open and portal = $2 and (job = $1 or kind = 'portal-check')
group by kind

-- name: unasked_targets
-- The subqueries keep this to a walk along the index, whatever Postgres guesses of new tables.
select line, search, parcel, number, address from permit_targets t
where index = $1 and portal = $2 and line > $3
    and (select complete and (token > $4 or at >= $5) from permit_searches where search = t.search)
        is not true
    and (select greatest(revision, began) >= $6 from work_items where key = $7 || ':' || t.search)
        is not true
order by line limit $8

-- name: windows_taken
select lower(span), upper(span) - 1 from permit_coverage, unnest(days) span
where job = $1 and portal = $2
union all
select (args->'window'->>0)::date, (args->'window'->>1)::date from permit_work
where kind = 'window' and portal = $2 and (state <> 'complete' or revision >= $3)

-- name: known_rows
-- A count proves nothing if the catalog has been edited since the listing, or if a permit has gone,
-- which could hide a new one. Nor does it show an edit, so in time each window is listed again.
with missing as materialized (
    select search, max(missing_token) as token from permits join permit_links on permit_id = id
    where portal = $1 and missing_token is not null group by search
)
select first_day, last_day,
    case when complete and at >= $2 and s.token > greatest(voided, missing.token) then rows end
from permit_searches s join permit_portals using (portal) left join missing using (search)
where portal = $1 and first_day is not null and rows is not null

-- name: is_asked
select revision >= $2 from permit_work where key = $1

-- name: unchanged
-- After a restore, the tables may still be those of another log.
select number from jsonb_array_elements($2) hit, lateral (
    select number from permits
    where id = $1 || '/' || (hit->>'number') and listed = hit and listed_token > 0 limit 1
) same
where exists (select from checkpoint where log_id = $3)

-- name: wrongly_linked
-- One that shows the parcel itself is the parcel's, whatever its address.
select number from permit_links join permit_searches using (search) join permits on id = permit_id
where search = $1 and number = any($2) and (shown_parcel_key = parcel_key) is not true

-- name: permits_met
-- In the order in which the job met them. Each part is a short walk along an index.
(
    select inherited as seq, permit_id from permit_links
    where inherited_by = $1 and (inherited, permit_id) > ($2, $3) order by 1, 2 limit $4
) union all (
    select seq, permit_id from permit_news
    where job = $1 and (seq, permit_id) > ($2, $3) order by 1, 2 limit $4
)
order by 1, 2 limit $4

-- name: unread
-- The limit keeps this to a look-up of each id, whatever Postgres guesses of new tables.
select id, since, number, coalesce(detail->>'key', listed->>'key') as key,
    coalesce((listed->>'has_detail')::boolean, true) as has_detail
from (select distinct unnest($3::text[])) met (permit_id), lateral (
    select id, since, number, detail, listed from permits_to_read r join permits using (id)
    where id = permit_id and job = $1 and portal = $2 and r.work is null limit 1
) wanted
order by since, id

-- name: dead_to_retry
-- Parcels are left to unasked_targets, which knows whether they are still eligible.
select kind, id, args from permit_work
where kind in ('window', 'details', 'lookup-details') and state in ('failed', 'abandoned')
    and job = $1 and portal = $2 and not held and revision < $3
order by key limit $4

-- name: has_dead_letters
select exists (select from permit_dead_work where job = $1)

-- name: next_due
-- When each portal's next work for the job is due, whatever its budget says.
select portal, min(coalesce(retry_at, $2)) as due, bool_or(state = 'in_progress') as busy,
    (select health from budgets where name = portal), (array_agg(reason order by retry_at))[1] as reason
from permit_work where is_open and job = $1
group by portal order by portal

-- name: rates
select *, (
    select count(*) from permit_searches s
    where s.portal = r.portal and complete and first_day is null and at >= $2
) as fresh
from permit_rates r where portal = any($1) order by portal

-- name: job
select * from permit_jobs where job = $1

-- name: portal_names
select portal from permit_portals order by 1

-- name: to_reparse
select portal, entry, listed, detail, detail_token as token, raw, id
from permits join permit_portals using (portal)
where id > $1 and detail @> '{"detailed": true}' and ($2::text is null or permits.county = $2)
order by id limit 200

-- name: dump_targets
select line, parcel, number, jurisdiction, nullif(portal, '') as portal, state, permits, reason,
    search
from permit_job_targets where job = $1

-- name: dump_searches
select search, portal, parcel, parcel_key, first_day, last_day, complete, at, raw, (
    select coalesce(jsonb_agg(listed order by number), '[]') from permit_links l
    join permits p on p.id = permit_id where l.search = s.search
) as permits, (
    select coalesce(jsonb_object_agg(number, problem), '{}') from permit_links l
    join permits p on p.id = permit_id where l.search = s.search and problem is not null
) as problems
from permit_job_searches join permit_searches s using (search, portal)
where job = $1 and (complete or permits > 0)

-- name: dump_permits
select id, p.portal, number, type, status, opened, issued, expires, address, shown_parcel,
    description, valuation, url, p.problem, listed, detail, raw, array(
        select distinct parcel_key from permit_links join permit_searches using (search)
        where permit_id = id and parcel_key is not null order by 1
    ) as parcels
from permit_job_permits join permits p using (id) where job = $1

-- name: dump_blds
-- A permit that shows no parcel of its own is given the one that it was found under.
select portal, listed, detail, former_people, status, normal_status, normal_type,
    case when shown_parcel_key is null then asked.parcel end as asked_parcel
from permits left join (
    select permit_id as id, min(parcel) as parcel from permit_links join permit_searches using (search)
    where parcel is not null group by 1
) asked using (id)
where ($1::text is null or id in (select id from permit_job_permits where job = $1))
    and ($2::text is null or county = $2)
order by id

-- name: dump_counties
select distinct county from permits order by 1

-- name: dump_failures
select key from permit_work where job = $1 and state <> 'complete' and reason is not null

-- name: job_status
select * from permit_job_status where $1::text is null or job = $1 order by job, jurisdiction

-- name: jobs
select job, j.kind, j.county, policy, ineligible, j.started_at, j.finished_at,
    coalesce(state, case when j.finished_at is null then 'active' else 'finished' end) as state,
    coalesce(progress, 0) as progress
from permit_jobs j
left join (select * from permit_job_states where $1::text is null or job = $1) states using (job)
where j.kind in ('harvest', 'backfill') and ($1::text is null or job = $1) order by job

-- name: job_names
select job from permit_jobs where kind <> 'lookup' or job = $1 order by job

-- name: is_finished
select finished_at is not null from permit_jobs where job = $1

-- name: skipped_rows
select line, state, reason from permit_targets join permit_jobs using (index)
where job = $1 and state <> 'routed' order by line limit $2

-- name: doubtful_rows
select line, t.parcel, doubtful as numbers, count(*) over () as total
from permit_jobs join permit_targets t using (index) join permit_searches using (search)
where job = $1 and doubtful <> '{}' order by line limit $2

-- name: targets
select parcel, jurisdiction, portal, search, state, permits, reason from permit_job_targets
where job = $1 order by line

-- name: surveys
select portal, case when w.state = 'complete' then survey end as survey, w.reason
from permit_work w join permit_jobs j using (job) join permit_portals using (portal)
where job = $1 and w.kind = 'survey' and revision >= j.began order by portal

-- name: layers
-- Windows of earlier passes may overlap this one's, so only this one's are summed.
select portal, last_day, newest, missing, undated, unnumbered
from permit_jobs j join permit_job_portals using (job) join permit_portals p using (portal),
    lateral (
        select count(missing_token) as missing, greatest(
            max(opened) filter (where opened <= j.started_at),
            max(issued) filter (where issued <= j.started_at)
        ) as newest
        from permits where portal = p.portal
    ) of_permits,
    lateral (
        select coalesce(sum(unnumbered), 0) as unnumbered,
            coalesce(sum(permits) filter (where s.first_day = $2), 0) as undated
        from permit_searches s
        where portal = p.portal and s.first_day is not null and greatest(token, recounted) > j.began
    ) of_windows
where job = $1 and kind = 'backfill' and is_layer order by portal

-- name: effort
select portal, sum(requests)::bigint as requests, sum(bytes)::bigint as bytes,
    sum(milliseconds)::bigint as milliseconds
from permit_effort where job = $1 group by portal

-- name: sessions
select portal, count(*) as sessions,
    count(*) filter (where verdict <> 'ok') as failures
from calls join permit_work w using (key) join permit_jobs j using (job)
where job = $1 and token > j.began and sent and w.kind in ('lookup', 'lookup-details', 'survey')
group by portal

-- name: job_progress
select coalesce(sum(permits) filter (where step <> 'detail'), 0)::bigint as found,
    coalesce(sum(sessions) filter (where step <> 'detail'), 0)::bigint as searches,
    coalesce(sum(permits) filter (where step = 'detail'), 0)::bigint as read
from permit_effort where job = $1
