-- name: position
select log_id, seq, directory_seq, version, today, oldest_allowed::date::text,
    (select count(*) from agents where status = 'erased') as erasures,
    (
        select sum((fetched_at < oldest_allowed)::int + (figures_at < oldest_allowed is true)::int)
        from agencies where isfinite(oldest_allowed)
    ) as expiries
from checkpoint, dates

-- name: suburb_names
select id, name_key, name_key || '-' || lower(state) from suburbs

-- name: progress
select * from suburb_progress where $1::text[] is null or id = any($1)

-- name: suburbs_among
select array(select id from published_suburbs where $1::text[] is null or id = any($1))

-- name: agencies_in
select array(
    select id::text from published_agencies
    where $1::text[] is null
        or id in (select agency_id from links where is_current and suburb_id = any($1))
)

-- name: agents_at
select array(select id::text from published_agents where agency_id in (select unnest($1::bigint[])))

-- name: withdrawn
select 'agents', id::text from agents where status in ('erased', 'hidden')
union all
select 'agencies', id::text from agencies where status in ('hidden', 'opted_out')

-- name: meant_to_go
-- Pages that someone asked to be removed, or that are older than the settings allow.
with gone as (
    select id from agencies, dates
    where status in ('hidden', 'opted_out') or fetched_at < oldest_allowed
)
select 'agents', id::text from agents where status in ('erased', 'hidden')
union all
select 'agencies', id::text from gone
union all
select 'suburbs', suburb_id from links join gone on id = agency_id

-- name: reached
-- The pages that can show anything of the agents $1 or the agencies $2.
with own_listings as materialized (
    select suburb_id, agent_ids from listings where agency_id = any($2::bigint[])
), people as materialized (
    select id, agency_id, history from agents
    where id = any($1::bigint[]) or agency_id = any($2)
        or id in (select unnest(agent_ids) from own_listings)
        or cardinality($2) > 0 and exists (
            select from jsonb_array_elements(history) as post
            where (post ->> 'agency')::bigint = any($2)
        )
), offices as materialized (
    select unnest($2) as id
    union select agency_id from people where agency_id is not null
    union select (post ->> 'agency')::bigint from people, jsonb_array_elements(history) as post
), markets as (
    select suburb_id from own_listings
    union
    select suburb_id from listings, unnest(agent_ids) as contact
    where (select count(*) from people) > 20 and contact in (select id from people)
    union
    -- The same, and quicker for a few.
    select suburb_id from listings
    where (select count(*) from people) between 1 and 20
        and agent_ids && array(select id from people)
)
select array(select id::text from people) as agents,
    array(select id::text from offices) as agencies,
    array(
        select suburb_id from links where agency_id in (select id from offices)
        union select suburb_id from markets
        union select left(suburb_id, -5) from markets
    ) as suburbs

-- name: pinned
select array(select page from pins where pinned is not null)
