-- name: position
select log_id, directory_seq, version, today, period_end, period_is_fixed, oldest_allowed::date::text,
    current_setting('ari.source_order', true) as source_order,
    current_setting('ari.domain_account_types', true) as account_types,
    (select count(*) from agents where status = 'erased') + (select trimmed from sweeping) as erasures,
    (
        select sum((fetched_at < oldest_allowed)::int + (figures_at < oldest_allowed is true)::int)
        from agencies where isfinite(oldest_allowed)
    ) as expiries
from checkpoint, dates

-- name: withdrawn
select case kind when 'agent' then 'agents' else 'agencies' end, coalesce(id, page_id)
from withheld_pages left join links using (kind, page_id)

-- name: sales
-- Hiding, merging, leaving out and growing old all keep a sale here, so none of them is a loss.
select count(*) from listings where status = 'sold' or doubts <> '{}'

-- name: agreed
select coalesce(max(seq), 0) from agreed_losses

-- name: agreed_since
select array(select source from agreed_losses where seq > $1)

-- name: meant_to_go
-- Pages that someone asked to be removed, that are older than the settings allow, or that have
-- become part of another.
with gone as (
    select id from agencies, dates
    where status in ('hidden', 'opted_out') or fetched_at < oldest_allowed
)
select case kind when 'agent' then 'agents' else 'agencies' end, page_id from withheld_pages
union all
select 'agencies', id from gone
union all
select 'suburbs', suburb_id from areas join gone on id = record_id
union all
select 'suburbs', id from suburbs where removed_at is not null or id <> page_id
union all
select 'agencies', agency_id from found_areas where is_removed and is_delisted(agency_id)
union all
select case kind when 'agent' then 'agents' else 'agencies' end, id from links
where kind <> 'listing' and id <> page_id

-- name: former_addresses
select section, page_id, slug from former_addresses
union all
select 'suburbs', page_id, id from suburbs where id <> page_id and published_since is not null

-- name: awaits_linking
select exists (select from awaited_linking)

-- name: has_strangers
select exists (select from awaited_linking where has_strangers)
