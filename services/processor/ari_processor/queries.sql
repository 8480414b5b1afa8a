-- name: due
-- The best $3 calls of each kind in $1 that are open, were never made, or were last made by $2.
-- Listings are also due if they do not reach back to $6.
with agency_values as (
    select id, domain_id, name, roster_size, coalesce((profile -> 'for_sale')::bigint, 0) as for_sale,
        status = 'open' and source = 'domain' and not is_left_out(account_type) as is_published,
        coalesce((select max(value) from found_areas where agency_id = id), $4) as value
    from agencies
    where domain_id is not null and status in ('open', 'opted_out') and not is_delisted(id)
        and id not in (select * from out_of_state_agencies)
), needs as (
    select 'agency' as kind, domain_id as entity, * from agency_values
    union all
    select 'listings', domain_id, * from agency_values where is_published and 'listings' = any($1)
    union all
    select 'agent', agents.domain_id, agency_values.*
    from agency_values join agents on agency_id = agency_values.id
    where is_published and status = 'listed' and source = 'domain' and 'agent' = any($1)
), ranked as (
    select needs.kind, entity, domain_id as agency, name, roster_size, for_sale, value,
        coalesce(began, 0) as began,
        coalesce(state in ('complete', 'failed', 'abandoned'), false) as is_refresh,
        coalesce(state in ('pending', 'in_progress'), false) as is_open,
        row_number() over (
            partition by needs.kind
            order by value * case when state = 'complete' then $5::float else 1 end desc, entity
        ) as place
    from needs left join work_items as work on work.kind = needs.kind and target = entity::text
    where key is null
        or state in ('pending', 'in_progress')
        or (state = 'skipped' and not held)
        or (state in ('complete', 'failed', 'abandoned') and not held and updated_at <= $2)
        or (state = 'complete' and (bookmark ->> 'history_from')::timestamptz > $6)
)
select * from ranked where place <= $3 and not is_open

-- name: second_looks
-- Agencies that were believed lost, and at $1 are due another call: after about 1, 2, 4 and 8 days.
select 'agency' as kind, domain_id as entity, domain_id as agency, coalesce(name, '') as name,
    roster_size, 0 as for_sale, began, false as is_refresh,
    coalesce((select max(value) from found_areas where agency_id = agencies.id), $2) as value
from (select key, max(at) as lost_at from calls where verdict = 'doubted' group by key) as lost
join work using (key)
join agencies on agencies.id = split_part(key, ':', 2)
where roster_size = 0 and state in ('complete', 'failed') and not held
    and updated_at < lost_at + interval '6 days'
    and updated_at + greatest(updated_at - lost_at, interval '20 hours') <= $1
order by entity limit $3

-- name: has_roster
select roster_size > 0 from agencies where id = $1

-- name: evidence
-- About the work $1, and the last $3 other agencies that have answered since $2.
with others as (
    select bool_or(verdict = 'doubted') as is_loss from calls
    where kind = 'agency' and key <> $1 and at > $2 and verdict in ('ok', 'refused', 'doubted')
    group by key order by max(token) desc limit $3
)
select (select count(*) from others where is_loss) as other_losses, min(at) as doubted_since
from calls
where key = $1 and verdict = 'doubted'
    and token > (select coalesce(max(token), 0) from calls where key = $1 and verdict = 'ok')

-- name: newest_event_at
select newest_event_at from checkpoint

-- name: agent
select status, source, entity from agents where id = $1

-- name: agency
select status, source, entity from agencies where id = $1

-- name: find
-- $1 is the text as a slug, $2 is the text in lower case, and $3 is an id that it ends in.
with everyone as (
    select 'agent' as kind, 'agents' as folder, id, name, slug, former_slugs, status, entity,
        agency_id
    from agents
    union all
    select 'agency', 'agencies', id, name, slug, former_slugs, status, entity, null
    from agencies
)
select kind, id, name, (select name from agencies where id = agency_id) as agency,
    case when page.slug is not null then 'published'
        when status in ('open', 'listed') then 'unpublished' else status end as status,
    '/' || folder || '/' || page.slug as page
from everyone left join links using (kind, id)
left join (
    select 'agent', id, slug from published_agents
    union all
    select 'agency', id, slug from published_agencies
) as page (page_kind, own_id, slug) on (page_kind, own_id) = (kind, coalesce(page_id, id))
where folder = coalesce($4, folder) and case
    when $3::text is not null then id = $3
    when strpos($2, '@') > 0 then exists (
        select from jsonb_each(entity -> 'statements') as said
        where lower(said.value #>> '{fields,email}') = $2
    )
    else strpos(lower(name), $2) > 0 or (cardinality($1::text[]) > 0 and exists (
        select from unnest(everyone.slug || former_slugs) as known
        where (select bool_and(strpos(known, word) > 0) from unnest($1) as word)
    ))
end
order by kind desc, name, id
limit 100

-- name: other_sessions
select count(distinct application_name) from pg_stat_activity
where datname = current_database() and application_name like 'ari %'
    and application_name <> 'ari ' || $1

-- name: erased
select id as agent, coalesce(entity -> 'fingerprints', '[]') as fingerprints,
    entity ->> 'last_agency' as agency, (entity ->> 'erased_at')::timestamptz as first_at,
    entity ->> 'erasure_reason' as reason, entity -> 'spared' as spared,
    coalesce(entity -> 'suspected', '[]') as suspected, entity ->> 'follows' as follows,
    coalesce(entity -> 'erased_with', '[]') as erased_with
from agents where status = 'erased'

-- name: ordered
-- Records that have been hidden or corrected.
select kind, id::text, entity ? 'hidden' as hidden, (entity ->> 'hidden_order')::bigint as hidden_order,
    coalesce(corrections, '{}') as corrections
from (
    select 'agent' as kind, id, entity from agents union all select 'agency', id, entity from agencies
) as records, lateral (
    select jsonb_object_agg(split_part(key, ' ', 2), value) as corrections
    from jsonb_each(entity -> 'statements') where key like 'correction %'
) as said
where entity ? 'hidden_order' or corrections is not null
order by kind, id

-- name: tables_log
select log_id from checkpoint

-- name: sources
-- An order outlives its record's source, in a row that has nothing else and is no source's.
with counts as (
    select source as name, count(*) filter (where status not in ('closed', 'found')) as agencies,
        0 as agents, 0 as listings, max(fetched_at) as fetched_at
    from agencies where since > 0 or entity -> 'statements' ?| '{agency,search}' group by source
    union all
    select source, 0, count(*), 0, null from agents
    where status in ('listed', 'hidden') and since > 0 group by source
    union all
    select source, 0, 0, count(*), null from listings where status in ('live', 'sold')
    group by source
)
select name, coalesce(sum(agencies), 0)::bigint as agencies,
    coalesce(sum(agents), 0)::bigint as agents, coalesce(sum(listings), 0)::bigint as listings,
    coalesce(imported_at, max(fetched_at)) as updated_at, credit
from counts full join sources using (name)
group by name, credit, imported_at order by name

-- name: unsure_about
select array(
    select second from judgements where kind = $1 and first = any($2) and relation = 'unsure'
    union
    select first from judgements where kind = $1 and second = any($2) and relation = 'unsure'
    order by 1
)

-- name: ordered_with
-- Records that were on one page with $2 when it was hidden or corrected, and now only may be it.
with records as (
    select id, array(
        select entity -> 'hidden_order' union all select jsonb_path_query(overrides, '$.*.order')
    ) as orders
    from (
        select id, entity, overrides from agents where $1 = 'agent' and id = any($2::text[] || $3::text[])
        union all
        select id, entity, overrides from agencies where $1 = 'agency' and id = any($2::text[] || $3::text[])
    ) as given
)
select array(
    select distinct other.id from records as own, records as other
    where own.id = any($2) and other.id = any($3) and array_remove(own.orders, '0') && other.orders
)

-- name: judgements_of
select first, second, relation, reasons, doubts, received is not null as by_operator, seq as event
from judgements where kind = $1 and (first = any($2) or second = any($2))
order by relation, first, second

-- name: duplicates
select * from duplicates(null, 0)

-- name: count_duplicates
select count(*) from duplicates(null, 0)

-- name: agency_records
-- In the order in which a page takes their fields.
select id, source, entity, id in (select id from agency_records where id = any($1) and is_current)
    as is_current
from agencies left join source_ranks using (source) where id = any($1)
order by is_current desc, standing = 'mentioned', rank, last_change desc, id

-- name: agent_records
select id, source, entity, id in (select id from agent_records where id = any($1) and is_current)
    as is_current
from agents left join source_ranks using (source) where id = any($1)
order by is_current desc, standing = 'mentioned', rank, last_change desc, id

-- name: known_at
select array(select id from agents where agency_id = $1 or status = 'erased')

-- name: sale
-- Of the reports $1: whether they are of a sale, its lead agent, and all that was left out with it.
select exists (select from listings where id = any($1) and status = 'sold'),
    (
        select agents.id from listings, unnest(agent_ids) with ordinality as contacts (id, place)
        join agents using (id)
        where listings.id = any($1) and agents.status <> 'erased' order by place, agents.id limit 1
    ),
    array(
        select id from sale_exclusions
        where excluded and received in (select received from excluded_sales where id = any($1))
    )

-- name: sales
-- A row for each report, as its source gave it. The reports of one sale share an id.
select coalesce(page_id, listings.id) as id, sold_date, address, suburb, state, sold_price as price,
    agencies.name as agency, listings.source,
    listings.id in (select id from excluded_sales) as excluded
from listings left join agencies on agencies.id = agency_id
left join links on (kind, links.id) = ('listing', listings.id)
where listings.status = 'sold' and (
    concat_ws(' ', address, suburb, state, postcode, agencies.name) ~* all($1::text[])
    or $3 in (listings.id, page_id)
)
order by sold_date desc nulls last, 1, listings.source, agency_id
limit $2

-- name: edits
-- An entity knows an order by when it was received, in microseconds.
with records as not materialized (
    select 'agent' as kind, id, name, status, entity from agents
    union all
    select 'agency', id, name, status, entity from agencies
), ordered as (
    select 'correction' as edit, kind, id, name, field, value, said -> 'order' as microseconds
    from records, jsonb_path_query(entity, '$.statements.* ? (@.source == "correction")') as said,
        jsonb_each(said -> 'fields') as fields (field, value)
    union all
    select 'hide', kind, id, name, null, null, entity -> 'hidden_order'
    from records where entity ? 'hidden'
), edits as (
    select edit, kind, id, name, field, value, null as reason,
        'epoch'::timestamptz + microseconds::bigint * interval '1 microsecond' as received
    from ordered
    union all
    select 'erasure', 'agent', least(id collate "C", entity #>> '{erased_with,0}'), null, null, null,
        entity ->> 'erasure_reason', (entity ->> 'erased_at')::timestamptz
    from agents where status = 'erased'
    union all
    select 'exclusion', 'listing', id, nullif(concat_ws(', ', address, suburb, sold_date), ''),
        null, null, null, received
    from sale_exclusions left join listings using (id) where excluded
)
select * from (
    select distinct on (edit, kind, coalesce(page_id, id), field, value) edit,
        replace(kind, 'listing', 'sale') as kind, coalesce(page_id, id) as id, name, field, value,
        received as at, coalesce(edits.reason, explanations.reason) as reason, requester
    from edits left join links using (kind, id) left join explanations using (received)
    where cardinality($1::text[]) = 0 or edit = any($1)
    -- The first is the operator's, and any later one was carried to a newly linked record.
    order by edit, kind, coalesce(page_id, id), field, value, received, name is null, id <> page_id
) as standing
order by at desc, id, field

-- name: held_sales
select distinct on (sold_date, listings.id) listings.id, listings.source, doubts, address, suburb, state,
    postcode, sold_date as date, sold_price as price, property_type, agencies.name as agency,
    sale_digest(listings.id, sold_date, sold_price, suburb) as digest
from listings left join agencies on agencies.id = agency_id
where doubts <> '{}' and coalesce(listings.id = any($1), listings.status = $2)
order by sold_date desc, listings.id, agency_id
