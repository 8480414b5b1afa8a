-- name: averages
with calls_per_key as (
    select kind, count(*)::float / count(distinct key) as calls
    from calls where sent group by kind
), searched as (
    select nullif(count(*), 0)::float as suburbs from suburbs where searched_at is not null
)
select
    -- Once the locator has refused the key, suburbs are found without it.
    (select 0 from calls_per_key where kind = 'listing_search'
        and exists (select from suburbs where locator_refused_at is not null))
        as locates_per_suburb,
    (select max(calls) from calls_per_key where kind in ('search', 'listing_search'))
        as searches_per_suburb,
    (select count(*) from links where is_current) / suburbs as agencies_per_suburb,
    (select count(distinct agency_id) from links where is_current) / suburbs
        as new_agencies_per_suburb,
    (select avg(roster_size) from agencies where status = 'open' and not seeded)
        as agents_per_agency,
    (select avg(pages) from (
        select count(*) as pages from calls join work using (key)
        where calls.kind = 'listings' and sent and token >= began group by key
    ) as last_passes) as listing_calls_per_agency
from searched

-- name: budget
select * from budgets where name = $1
