-- name: suburbs
-- Every suburb that may be harvested, with its signals and the state of its discovery.
with known as (
    select suburb_id, agency_id from found_areas where is_current
    union
    select harvest_id, agencies.id from agencies
    join suburbs on suburbs.id = office_suburb_id join suburb_pages on suburb_pages.id = page_id
), learned as (
    select suburb_id, sum(roster_size) as agents, array_agg(name) as agency_names
    from known join agencies on id = agency_id
    where status <> 'closed' and name is not null
    group by suburb_id
), discovery as (
    select target as suburb_id,
        bool_or(held or is_open) as busy,
        max(began) as began,
        max(updated_at) as tried_at,
        max((args ->> 'domain_id')::bigint) as searched_domain_id
    from work_items where kind in ('locate', 'search', 'listing_search')
    group by 1
)
select id, name, state, postcode, domain_id, population, search_volume, median_price,
    (census ->> 'median_mortgage_monthly')::bigint as median_mortgage,
    extract(epoch from $1 - searched_at)::float / 86400 as days_since_search,
    coalesce(agents, 0) as agents,
    coalesce(agency_names, '{}') as agency_names,
    coalesce(busy, false) as busy,
    coalesce(began, 0) as began,
    tried_at,
    searched_domain_id
from wanted_suburbs
left join learned on learned.suburb_id = id
left join discovery on discovery.suburb_id = id
order by id

-- name: discovery_state
select suburbs_seq,
    (select max(locator_refused_at) from suburbs) as locator_refused_at,
    exists (select from work_items as work join calls on token = began
        where work.kind = 'locate' and work.state = 'retry' and status = 429 and verdict = 'refused'
    ) as locator_is_spent,
    (select max(priority) from work_items
        where kind in ('locate', 'search', 'listing_search')
        and state in ('pending', 'in_progress')) as open_priority,
    exists (select from suburbs where origin <> 'seed') as has_suburbs
from checkpoint

-- name: discovery_began
select coalesce(max(began), 0) as began,
    coalesce(bool_or(held or is_open), false) as busy
from work_items where kind in ('locate', 'search', 'listing_search') and target = $1

-- name: suburbs_named
-- Each page, as the row that is searched for.
select own.id, page.name, page.state, own.postcode, page.domain_id,
    array(select id from suburbs where page_id = page.id order by id) as ids,
    (select max(value) from found_areas where suburb_id = own.id) as value,
    (select nullif(count(*), 0) from found_areas where suburb_id = own.id and is_current) as agencies,
    (select count(*) from found_areas join agencies on agencies.id = agency_id
        where suburb_id = own.id and is_current and figures_at is not null) as with_listings
from suburb_pages as page join suburbs as own on own.id = harvest_id
where (page.name_key = $1 or page.id = $1) and page.removed_at is null order by own.id

-- name: suburb_names
select distinct name from suburb_pages where removed_at is null

-- name: agencies_named
select id, name, office_suburb_id from agencies
where domain_id is not null and status <> 'closed' and (lower(name) = lower($1) or slug = $1)
order by domain_id

-- name: agency_value
select max(value) from found_areas where agency_id = $1

-- name: with_listings
select count(*) from agencies where id = $1 and figures_at is not null

-- name: agent
select agency_id::bigint, status from agents where id = $1

-- name: overridden_calls_ahead
select coalesce(sum(greatest(estimated_calls - calls, 1)), 0) from overrides
where status = 'active' and priority >= $1

-- name: probe
select state, reason, coalesce(cursor, bookmark, '{}') as findings from work_items where key = $1

-- name: overview
select id, name, state, postcode, population, search_volume, origin, searched_at, removed_at,
    case when removed_at is not null then 'removed'
        when not is_harvested(state) then 'other state'
        when searched_at is not null then 'searched'
        when id not in (select page_id from wanted_suburbs) then 'not listed'
        when harvest_id in (
            select target from parked_work where kind in ('locate', 'search', 'listing_search')
        ) then 'parked'
        else 'waiting'
    end as status,
    coalesce(agencies, 0) as agencies
from described_suburbs left join (
    select suburb_id as id, count(*) as agencies from published_areas group by 1
) as served using (id)
where cardinality($1::text[]) = 0 or state = any($1)
order by state, name_key, id
