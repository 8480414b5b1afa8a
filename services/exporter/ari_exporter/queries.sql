-- name: position
select log_id, directory_seq, version, today, period_end, period_is_fixed, oldest_allowed::date::text,
    current_setting('ari.source_order', true) as source_order,
    (select count(*) from agents where status = 'erased') as erasures,
    (
        select sum((fetched_at < oldest_allowed)::int + (figures_at < oldest_allowed is true)::int)
        from agencies where isfinite(oldest_allowed)
    ) as expiries
from checkpoint, dates

-- name: suburb_names
select id, name_key, name_key || '-' || lower(state) from suburbs

-- name: suburbs_in_states
select array(select id from suburbs where state = any($1) and ($2::text[] is null or id = any($2)))

-- name: progress
select * from suburb_progress where $1::text[] is null or id = any($1)

-- name: suburbs_among
select array(select id from published_suburbs where $1::text[] is null or id = any($1))

-- name: agencies_in
select array(
    select id from published_agencies
    where $1::text[] is null
        or id in (select agency_id from published_areas where suburb_id = any($1))
        or profile ->> 'state' = any($2)
)

-- name: agents_at
select array(select id from published_agents where agency_id in (select unnest($1::text[])))

-- name: withdrawn
select 'agents', id from agents where status in ('erased', 'hidden')
union all
select 'agencies', id from agencies where is_withheld
union all
select case kind when 'agent' then 'agents' else 'agencies' end, id
from links join withheld_pages using (kind, page_id)

-- name: meant_to_go
-- Pages that someone asked to be removed, that are older than the settings allow, or that have
-- become part of another.
with gone as (
    select id from agencies, dates
    where status in ('hidden', 'opted_out') or fetched_at < oldest_allowed
)
select 'agents', id from agents where status in ('erased', 'hidden')
union all
select 'agencies', id from gone
union all
select 'suburbs', suburb_id from areas join gone on id = record_id
union all
select 'suburbs', id from suburbs where removed_at is not null
union all
select 'agencies', agency_id from found_areas where is_removed and is_delisted(agency_id)
union all
select case kind when 'agent' then 'agents' else 'agencies' end, id from links
where kind <> 'listing' and (id <> page_id or (kind, page_id) in (select * from withheld_pages))

-- name: redirects
select '/' || section || '/' || addresses.slug, '/' || section || '/' || published.slug
from addresses join (
    select 'agents', id, slug from published_agents
    union all
    select 'agencies', id, slug from published_agencies
) as published (section, page_id, slug) using (section, page_id)
where addresses.slug <> published.slug

-- name: pinned
select array(select page from page_pins where pinned is not null)

-- name: awaits_linking
select exists (select from awaited_linking)
