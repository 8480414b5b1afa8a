-- Portals and jobs

create table permit_portals (
    portal text primary key,
    county text not null,
    entry jsonb not null,
    limits jsonb not null,
    -- The last event that made its empty results void.
    voided bigint not null,
    -- Parcels without permits since `verified`, the last token that showed the search to work.
    empty_run int not null,
    verified bigint not null,
    failed_checks int not null,
    -- A search that is known to find something.
    canary jsonb,
    -- It has answered as an open-data layer, and this is what the last probe found in it.
    is_layer boolean not null,
    survey jsonb
);

create table permit_jobs (
    job text primary key,
    county text not null,
    kind text not null,
    portals jsonb not null,
    details boolean not null,
    index text,
    policy text,
    ineligible int not null,
    fresh_since timestamptz,
    first_day date,
    last_day date,
    began bigint not null,
    started_at timestamptz not null,
    swept bigint,
    ended bigint,
    finished_at timestamptz
);
create index on permit_jobs (job) where finished_at is null;

create table permit_targets (
    index text,
    line int,
    state text not null,
    parcel text not null,
    jurisdiction text not null,
    portal text,
    search text not null,
    number text not null,
    address text not null,
    reason text not null,
    primary key (index, portal, line)
);

create table permit_effort (
    job text,
    portal text,
    step text,
    sessions bigint not null,
    requests bigint not null,
    bytes bigint not null,
    milliseconds bigint not null,
    permits bigint not null,
    primary key (job, portal, step)
);

-- What the portals said

-- Of a parcel, a permit number or a window of days.
create table permit_searches (
    search text primary key,
    portal text not null,
    parcel text,
    parcel_key text,
    first_day date,
    last_day date,
    permits int not null,
    complete boolean not null,
    raw text,
    token bigint not null,
    at timestamptz not null,
    -- A layer's rows, those of them with no number, and the last token that counted as many.
    rows int,
    unnumbered int not null,
    recounted bigint not null,
    -- Numbers that were left out, though they may be the parcel's.
    doubtful text[] not null
);
create index on permit_searches (portal, first_day) where first_day is not null;

create table permit_links (
    search text,
    permit_id text,
    -- The last job to begin a pass with details over this link, when, and the permit's state then.
    inherited_by text,
    inherited bigint,
    was_open boolean,
    primary key (search, permit_id)
);
create index on permit_links (permit_id);
create index on permit_links (inherited_by, inherited, permit_id) where inherited_by is not null;

-- What a job's search showed of a permit: that its page is `unread`, that it has a new `status`,
-- or a `row` of a layer that is not the one known. `details` is as the job had it at the time.
create table permit_news (
    permit_id text not null,
    seq bigint not null,
    kind text not null,
    job text not null,
    details boolean not null
);
create index on permit_news (permit_id);
create index on permit_news (job, seq, permit_id);

-- `listed` and `detail` are the whole payloads; the columns before them are merged from the two.
create table permits (
    id text primary key,
    county text not null,
    portal text not null,
    number text not null,
    type text,
    status text,
    normal_type text,
    normal_status text,
    tags text[] not null,
    is_open boolean not null,
    opened date,
    issued date,
    expires date,
    completed date,
    address text,
    -- The parts of `address`, if it is a numbered place on one street.
    street_address text,
    unit text,
    city text,
    state text,
    zip text,
    shown_parcel text,
    shown_parcel_key text,
    description text,
    valuation float,
    url text,
    listed jsonb not null,
    listed_token bigint not null,
    detail jsonb,
    detail_token bigint not null,
    -- Those whom only its other versions named. They stay out of all that is published.
    former_people jsonb,
    raw text,
    problem text,
    -- The token that found it gone from its layer.
    missing_token bigint,
    -- The last event in which the portal answered for this very permit, if only to say that it
    -- cannot show it, and the last in which a layer listed it unchanged.
    answered bigint not null,
    confirmed bigint not null,
    -- The last request to read it and, until the next answer, its job and its work.
    asked bigint not null,
    asked_by text,
    work text
);
create index on permits (portal) where missing_token is not null;

create table permit_contractors (
    permit_id text,
    position int,
    name text not null,
    person text,
    license_type text,
    license_number text,
    primary key (permit_id, position)
);

create table permit_inspections (
    permit_id text,
    position int,
    type text not null,
    result text,
    date date,
    inspector text,
    primary key (permit_id, position)
);

create table permit_fees (
    permit_id text,
    position int,
    amount numeric not null,
    paid boolean not null,
    date date,
    invoice text,
    primary key (permit_id, position)
);

create table permit_related_records (
    permit_id text,
    position int,
    number text not null,
    type text,
    opened date,
    primary key (permit_id, position)
);

-- A permit belongs to the parcel that was asked for, whichever its page shows.
create view parcel_permits as
select distinct p.county, s.parcel_key as parcel, p.id as permit_id, p.shown_parcel
from permit_searches s join permit_links using (search) join permits p on p.id = permit_id
where s.parcel_key is not null;

-- Which job wants which permit read, and the work that it has asked for. The planner of permits
-- and the reports of progress share this rule. An answer ends every reason that came before it,
-- and of several jobs with a reason, the one with the latest reads the permit.
create view permits_to_read as
select distinct on (id) id, job, since,
    -- Work that was asked for before the reason arose counts only if it has yet to complete.
    case when asked_by = job and (
        asked > since or (select state <> 'complete' from work_items where key = work)
    ) then work end as work
from (
    -- A search showed that its page is unread or out of date. A layer's row may be one of several,
    -- and only asking by number gets them all, so even a job without details does that.
    select id, job, seq as since, answered, asked, asked_by, work
    from permit_news join permits on id = permit_id
    where details and kind in ('unread', 'status') or kind = 'row'
    union all
    -- A pass began while it was open or unread, and no layer has since listed it unchanged.
    select id, inherited_by, inherited, answered, asked, asked_by, work
    from permit_links join permits on id = permit_id
    where inherited > confirmed
        and (was_open or detail is null and problem is null and not listed @> '{"has_detail": false}')
) reasons
where since > answered
order by id, since desc;

-- Progress

create view permit_job_portals as
select job, value as portal, string_agg(key, ', ' order by key) as jurisdiction
from permit_jobs, jsonb_each_text(portals)
group by job, value, case when value is null then key end;

create view permit_job_searches as
select job, portal, search from permit_jobs join permit_targets using (index) where state = 'routed'
union all
select job, portal, search
from permit_jobs j join permit_job_portals using (job) join permit_searches s using (portal)
-- The window of that day has a layer's rows that have no date.
where s.first_day <= j.last_day and (s.last_day >= j.first_day or s.last_day = '1800-01-01');

-- A day that may not have been over at the portal counts only in the pass that listed it.
-- A layer may gain rows for any day, so its days count only in a pass that has counted them.
create view permit_coverage as
select job, portal, range_agg(days) * datemultirange(daterange(j.first_day, j.last_day, '[]')) as days
from permit_jobs j join permit_job_portals using (job) join permit_searches s using (portal),
    lateral (select ((s.at - interval '12 hours') at time zone 'UTC')::date as unsettled) today,
    lateral (select daterange(s.first_day, case
        when greatest(s.token, s.recounted) > j.began then s.last_day + 1
        when s.rows is not null then s.first_day
        else greatest(s.first_day, least(s.last_day + 1, unsettled))
    end) as days) covered
where j.kind = 'backfill' and s.first_day is not null and s.complete
group by job, portal, j.first_day, j.last_day;

-- Measured over every job. Until there is a measure, those usual for Accela stand in.
-- A layer's permits are read with the search that finds them, and revisited hundreds at a time.
create view permit_rates as
select portal,
    count(step) > 0 as measured,
    coalesce(sum(requests) filter (where step = 'search')
        / nullif(sum(sessions) filter (where step = 'search'), 0), 2 - is_layer::int)::float
        as requests_a_search,
    coalesce(sum(permits) filter (where step = 'search')
        / nullif(sum(sessions) filter (where step = 'search'), 0), 1)::float as permits_a_search,
    case when is_layer then 0.005 else coalesce(sum(requests) filter (where step = 'detail')
        / nullif(sum(sessions) filter (where step = 'detail'), 0), 6) end::float as requests_a_permit,
    coalesce(sum(bytes) / nullif(sum(requests), 0), 100000)::float as bytes_a_request,
    greatest(
        (limits->>'spacing_seconds')::float,
        coalesce(sum(milliseconds) / nullif(sum(requests), 0), 1000)::float / 1000
            / (limits->>'concurrency')::int
    ) as seconds_a_request,
    is_layer,
    coalesce(sum(requests) filter (where step = 'window')
        / nullif(sum(sessions) filter (where step = 'window'), 0), 4)::float as requests_a_window
from permit_portals left join permit_effort using (portal)
group by portal, limits, is_layer;

-- `id` is not `target`, which ends at a colon: a parcel's id or a permit's number may hold one.
create view permit_work as
select key, kind, substr(key, length(kind) + 2) as id, args->>'job' as job, budget as portal, args,
    state, is_open, held, retry_at, reason, greatest(revision, began) as revision
from work_items
where kind in ('parcel', 'lookup', 'window', 'details', 'lookup-details', 'portal-check', 'survey');

create view permit_dead_work as
select key, kind, job, portal, coalesce(reason, state) as reason from permit_work
where kind <> 'portal-check' and state in ('failed', 'abandoned', 'skipped');

-- A target is done once it has been searched, and all that was found has been read or noted.
create view permit_job_targets as
with unread as (
    select search, min(dead.reason) as reason
    from permits_to_read r join permit_links on permit_id = r.id
    left join permit_dead_work dead on dead.key = r.work
    group by search
)
select j.job, t.line, t.parcel, t.number, t.jurisdiction, t.portal, t.search, s.permits,
    case
        when t.state <> 'routed' then t.state
        when s.search is not null and unread.search is null then 'done'
        when failure is not null then 'failed'
        when b.health->>'denial' is not null then 'blocked'
        else 'waiting'
    end as state,
    coalesce(
        nullif(t.reason, ''),
        failure,
        'in doubt, and not taken by this search: ' || nullif(array_to_string(s.doubtful, ', '), '')
    ) as reason
from permit_jobs j join permit_targets t using (index)
left join permit_searches s
    on s.search = t.search and s.complete and (s.token > j.began or s.at >= j.fresh_since)
left join unread on unread.search = t.search and j.details
left join permit_dead_work dead
    on dead.key = case j.kind when 'harvest' then 'parcel:' else 'lookup:' end || t.search
left join budgets b on b.name = t.portal,
    lateral (select case when s.search is null then dead.reason else unread.reason end) f (failure);

create view permit_job_permits as
select found.job, found.portal, p.id, p.problem,
    case
        when r.id is null then 'done'
        when dead.key is not null then 'failed'
        else 'waiting'
    end as state
from (select distinct job, portal, permit_id from permit_job_searches join permit_links using (search)) found
join permits p on p.id = permit_id
left join permits_to_read r on r.id = p.id
left join permit_dead_work dead on dead.key = r.work;

-- One row a job and jurisdiction. A harvest counts parcels, and a backfill permits.
create view permit_job_status as
with targets as (
    select job, jurisdiction, max(portal) as portal,
        count(*) filter (where state <> 'malformed') as eligible,
        count(*) filter (where state = 'done') as done,
        count(*) filter (where state = 'done' and permits = 0) as without_permits,
        count(*) filter (where state = 'unrouted') as unrouted,
        count(*) filter (where state = 'unsupported') as unsupported,
        count(*) filter (where state = 'failed') as failed,
        count(*) filter (where state = 'malformed') as malformed,
        count(*) filter (where state in ('waiting', 'blocked')) as left_to_do,
        coalesce(sum(permits), 0) as permits,
        count(*) filter (where state in ('waiting', 'blocked') and permits is null) as unsearched,
        coalesce(sum(permits) filter (where state in ('waiting', 'blocked')), 0) as unread,
        null::int as days, null::int as days_covered
    from permit_job_targets group by job, jurisdiction
), found as (
    select job, portal, count(*) as permits,
        count(*) filter (where state = 'done') as done,
        count(*) filter (where state = 'failed') as failed,
        count(*) filter (where state = 'waiting') as waiting
    from permit_job_permits where job in (select job from permit_jobs where kind = 'backfill')
    group by job, portal
), backfills as (
    select job, jurisdiction, portal, coalesce(permits, 0), coalesce(done, 0), 0, 0,
        (portal is null)::int,
        coalesce(failed, 0) + (
            select count(*) from permit_dead_work dead
            where dead.kind = 'window' and dead.portal = p.portal and dead.job = j.job
        ),
        0, coalesce(waiting, 0), coalesce(permits, 0), 0, coalesce(waiting, 0),
        last_day - first_day + 1,
        (select coalesce(sum(upper(span) - lower(span)), 0)::int from unnest(days) span)
    from permit_jobs j join permit_job_portals p using (job)
    left join found using (job, portal) left join permit_coverage using (job, portal)
    where kind = 'backfill'
)
select job, j.county, j.kind, jurisdiction, nullif(portal, '') as portal,
    eligible, done, without_permits, unrouted, unsupported,
    case when denial is null then 0 else left_to_do end as blocked,
    failed,
    case when denial is null then left_to_do else 0 end as waiting,
    malformed, permits, days, days_covered,
    case when j.finished_at is null then round(seconds_a_request * (
        unsearched * requests_a_search + case when is_layer then
        coalesce(days - days_covered, 0) / 365.0 * requests_a_window + unread * requests_a_permit
        -- An export takes four requests a month, and the rest is taken to be like what is covered.
        else coalesce(days - days_covered, 0) / 30.0 * 4
        + j.details::int * requests_a_permit * (
            unread + unsearched * permits_a_search
            + coalesce((days - days_covered) * permits / nullif(days_covered, 0), 0)
        ) end
    ))::bigint else 0 end as seconds_left,
    coalesce(
        denial,
        case when (health->>'paused_by_operator')::boolean then 'paused by an operator' end,
        health->'outage'->>'reason'
    ) as paused,
    j.started_at, j.finished_at
from (select * from targets union all select * from backfills) counts
join permit_jobs j using (job)
left join permit_rates using (portal)
left join (select name as portal, health, health->>'denial' as denial from budgets) b using (portal)
where j.kind in ('harvest', 'backfill');
