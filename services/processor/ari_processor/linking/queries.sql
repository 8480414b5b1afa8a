-- name: awaited
select changed_seq from awaited_linking

-- name: agency
select id, source, domain_id is not null as is_domain, status <> 'closed' as is_current,
    status <> 'closed' and entity -> 'statements' ?| '{agency,listed}' as is_listed, last_event,
    profile - 'description' as profile, coalesce(served, '{}') as served
from agencies left join (
    select record_id as id, array_agg(distinct regexp_replace(suburb_id, '-\d{4}$', '')) as served
    from areas where is_current group by record_id
) as areas using (id)
where since > 0 and name is not null

-- name: agent
-- Someone who has left is compared as they were at their last agency.
select id, source, domain_id is not null as is_domain, status <> 'left' as is_current,
    listed_at <> '{}' as is_listed, last_event,
    coalesce(agency_id, history -> -1 ->> 'agency') as agency,
    jsonb_build_object(
        'first_name', profile -> 'first_name', 'last_name', profile -> 'last_name',
        'mobile', profile -> 'mobile', 'phone', profile -> 'phone', 'email', profile -> 'email'
    ) as profile
from agents where since > 0 and status <> 'erased'

-- name: listing
-- Only a feed repeats its own sales, so a suburb with one other origin has nothing to compare.
with placed as not materialized (
    select *, regexp_replace(suburb_id, '-\d{4}$', '') collate "C" as place,
        source || case when history is null then '' else ' feed' end as origin
    from listings where status in ('live', 'sold')
)
select place, id, source, source = 'domain' as is_domain, history is not null as is_from_feed,
    agency_id as agency, address, status || ' ' || coalesce(listing_type, 'sale') as offer,
    bedrooms, case when status = 'sold' then sold_date end as sold_date
from placed
where place in (
    select place from placed group by place
    having min(origin) <> max(origin) or bool_or(history is not null)
)
order by place

-- name: erasures
select fingerprint, min(since) from erased_fingerprints group by fingerprint

-- name: newcomers
-- The agents who have come since the first erasure.
select id, since, agency_id, profile from agents
where status <> 'erased' and since > (select min(since) from agents where status = 'erased')

-- name: withheld
-- The records that an operator has hidden, or blanked a field of.
select 'agency', id from agencies
where (status in ('hidden', 'closed') and entity ? 'hidden') or overrides @? '$.*.value ? (@ == null)'
union all
select 'agent', id from agents where status = 'hidden' or overrides @? '$.*.value ? (@ == null)'

-- name: entities
select array_agg(entity order by id) from (
    select id, entity from agents where $1 = 'agent' and id = any($2)
    union all
    select id, entity from agencies where $1 = 'agency' and id = any($2)
) as records

-- name: judgements
select first, second, relation, seq, received is not null, reasons, doubts, sources
from judgements where kind = $1

-- name: source_of
select id, source from agents where $1 = 'agent' and id = any($2)
union all
select id, source from agencies where $1 = 'agency' and id = any($2)
