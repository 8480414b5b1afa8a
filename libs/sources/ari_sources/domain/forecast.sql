-- name: averages
with calls_per_key as (
    select kind, avg(calls)::float as calls from (
        select kind, count(*) as calls from calls
        where sent and kind in ('search', 'listing_search') group by kind, key
    ) as searches group by kind
), searched as (
    select nullif(count(*), 0)::float as suburbs from suburbs where searched_at is not null
)
select
    -- Once the locator has refused the key, suburbs are found without it.
    (select 0 from calls_per_key where kind = 'listing_search'
        and exists (select from suburbs where locator_refused_at is not null))
        as locates_per_suburb,
    (select max(calls) from calls_per_key) as searches_per_suburb,
    (select count(*) from found_areas where is_current) / suburbs as agencies_per_suburb,
    (select count(distinct agency_id) from found_areas where is_current) / suburbs
        as new_agencies_per_suburb,
    (select avg(roster_size) from agencies where status = 'open' and source = 'domain')
        as agents_per_agency,
    -- A refresh costs less than the first pass, which is what the backlog needs.
    (select avg(pages) from (
        select count(*) as pages from (
            select key, token, sent,
                min(token) filter (where state = 'complete') over (partition by key) as finished
            from calls where kind = 'listings'
        ) as made where sent and token <= finished group by key
    ) as first_passes) as listing_calls_per_agency
from searched

-- name: budget
select * from budgets where name = $1

-- name: backlog
-- What no call has fetched yet. Parked work is left out, since it costs nothing until retried.
with suburbs_left as (
    select domain_id from wanted_suburbs
    where searched_at is null and id not in (
        select target from parked_work where kind in ('locate', 'search', 'listing_search')
    )
), live as (
    select id, fetched_at, entity ? 'listings_at' as has_listings from agencies
    where status in ('found', 'open') and domain_id is not null and not is_delisted(id)
        and not is_left_out(account_type)
        and id not in (select * from out_of_state_agencies)
)
select (select count(*) from suburbs_left) as suburbs,
    (select count(*) from suburbs_left where domain_id is null) as unlocated,
    (select count(*) from live where fetched_at is null
        and id not in (select target from parked_work where kind = 'agency')) as rosters,
    (select count(*) from live where fetched_at is not null and not has_listings
        and id not in (select target from parked_work where kind = 'listings')) as listings,
    (select count(*) from agent_records where is_current and source = 'domain'
        and not entity -> 'statements' ? 'agent'
        and agency_id not in (select * from out_of_state_agencies)
        and id not in (select target from parked_work where kind = 'agent')) as agents

-- name: suburbs_to_come
-- Of the built-in list, $1.
select count(*) from unnest($1::text[]) as id
where id not in (select id from suburbs) and not exists (select from suburbs where origin <> 'seed')
