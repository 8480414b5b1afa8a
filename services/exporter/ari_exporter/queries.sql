-- name: position
select log_id, directory_seq, version, today, period_end, period_is_fixed, oldest_allowed::date::text,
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
    select id from published_agencies
    where $1::text[] is null
        or id in (select agency_id from published_areas where suburb_id = any($1))
)

-- name: agents_at
select array(select id from published_agents where agency_id in (select unnest($1::text[])))

-- name: withdrawn
select 'agents', id from agents where status in ('erased', 'hidden')
union all
select 'agencies', id from agencies where status in ('hidden', 'opted_out')

-- name: meant_to_go
-- Pages that someone asked to be removed, or that are older than the settings allow.
with gone as (
    select id from agencies, dates
    where status in ('hidden', 'opted_out') or fetched_at < oldest_allowed
)
select 'agents', id from agents where status in ('erased', 'hidden')
union all
select 'agencies', id from gone
union all
select 'suburbs', suburb_id from areas join gone on id = agency_id

-- name: redirects
select '/agents/' || unnest(former_slugs), '/agents/' || slug from agents where slug is not null
union all
select '/agencies/' || unnest(former_slugs), '/agencies/' || slug from agencies where slug is not null

-- name: pinned
select array(select page from pins where pinned is not null)
