-- name: planning
-- The joins are over whole tables, whose statistics lag behind a harvest.
set local enable_nestloop = off;
set local enable_mergejoin = off;
set local work_mem = '64MB';
set local plan_cache_mode = force_custom_plan

-- name: usual_planning
set local enable_nestloop = on; set local enable_mergejoin = on

-- name: dates
select today, period_start, period_end, period_is_fixed from dates

-- name: credits
select name, credit from sources

-- name: listings
-- Those of the agency records $1, or all if it is null.
select id as report, agency_id as office_id, source, suburb_id, status, listing_type,
    agent_ids as team, property_type, address, suburb, state, bedrooms, sold_price, sold_date,
    hides_price, is_joint, days_on_market, heard_on, changed_on
from listings
where coalesce(channel, 'residential') = 'residential'
    and ($1::text[] is null or agency_id = any($1))

-- name: dwellings
select property_type, dwelling_of(property_type) as dwelling from unnest($1::text[]) as property_type

-- name: rulings
select id as report, sale_id as sale, hides_price as is_price_hidden,
    hides_address as is_address_hidden, claimant_id, is_set_aside, is_sold_elsewhere, is_excluded
from rulings

-- name: offices
-- The agency records whose listings count. A sale that names none counts as a hidden agency's does.
select id as office_id, page_id as agency_id, rank, is_page_withheld as is_withheld,
    page_id in (select page_id from agency_records where profile ? 'hides_prices') as hides_prices,
    status <> 'closed' and id not in (select * from delisted) as is_trading
from agency_records join source_ranks using (source)
where status in ('open', 'closed', 'hidden') and has_figures
union all
select '', '', 4000, true, false, false

-- name: people
-- Every agent record, with the office that it is now at.
select id as person_id, coalesce(page_id, id) as agent_id, agency_id as employer_id,
    profile ? 'hides_sales' as hides_sales
from agents left join (select * from links where kind = 'agent') as link using (id)

-- name: suburb_rows
select id, page_id from suburbs

-- name: suburb_pages
select id, name, state, postcode from suburb_pages

-- name: agents
select id, slug, name, profile, source, array_to_string(sources, ' ') as sources, agency_id,
    updated_on, has_figures, knows_stock, changed_on, card_changed_on,
    profile ->> 'job_position' as job_position, profile ->> 'photo_url' as photo_url,
    profile ? 'hides_sales' as hides_sales, nullif(history, '[]') as history,
    nullif(array_to_string(suburb_ids, ' '), '') as serves
from published_agents

-- name: careers
select id, history from careers

-- name: shared_agents
select agent_id, agency_id from shared_agents

-- name: employers
-- How an agent's history names each agency record.
select id, coalesce(page_id, id) as agency_id, case when status in ('open', 'closed') then name end as name
from agencies left join (select * from links where kind = 'agency') as link using (id)

-- name: agencies
select id, slug, name, profile, source, array_to_string(sources, ' ') as sources, updated_on,
    has_figures, knows_stock, changed_on, card_changed_on, profile ->> 'suburb' as suburb
from published_agencies

-- name: team_changes
select agency_id, changed_on from team_changes

-- name: area_changes
select suburb_id, agency_id, areas.changed_on, card_changed_on
from areas left join agencies on id = record_id

-- name: areas
select suburb_id, agency_id, lists_team, sales, is_primary from published_areas

-- name: suburbs
select id, name, state, coalesce(suburbs.postcode, domain_postcodes.postcode) as postcode,
    latitude, longitude, population, census, searched, rosters_missing, listings_missing,
    agents_missing, case when census is not null then census_source end as census_source, changed_on
from published_suburbs as suburbs
join suburb_progress using (id)
left join domain_postcodes using (id)
left join missing_profiles on suburb_id = id

-- The agency records whose listings bear on the pages $1, so that a few are made without reading all.

-- name: scope_of_agents
-- Also whoever else sells in their suburbs, for the market there.
with places as (
    select distinct regexp_replace(suburb_id, '-\d{4}$', '') from listings
    where agent_ids && ($1::text[] || array(
        select id from links where kind = 'agent' and page_id = any($1)
    )) collate "C"
)
select array(
    select agency_id from listings
    where suburb_id in (select * from places) or left(suburb_id, -5) in (select * from places)
    union
    select agency_id from listings where suburb_id is null and agent_ids <> '{}'
)

-- name: scope_of_agencies
select $1::text[] || array(select id from links where kind = 'agency' and page_id = any($1))

-- name: scope_of_suburbs
-- A listing's suburb may have another postcode than its page, or none.
with places as (select regexp_replace(id, '-\d{4}$', '') from unnest($1::text[]) as id)
select array(
    select distinct agency_id from listings
    where suburb_id in (select * from places) or left(suburb_id, -5) in (select * from places)
)
