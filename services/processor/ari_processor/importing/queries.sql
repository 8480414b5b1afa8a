-- name: agency_records
-- What source $1 has in slot $2, even where Domain has superseded it: of the ids $3, or of all.
select id, (entity -> 'statements' -> $2::text)::text, null::date from agencies
where ($3::text[] is null or id = any($3)) and entity -> 'statements' -> $2::text ->> 'source' = $1

-- name: agent_records
select id, (entity -> 'statements' -> $2::text)::text, case when $2 = 'mentioned' then last_sale end
from agents left join mentions using (id)
where ($3::text[] is null or id = any($3)) and entity -> 'statements' -> $2::text ->> 'source' = $1

-- name: agencies
-- As the files gave them, so that a correction does not change which rows are about them.
select id, said -> 'fields', said ? 'is_retired'
from agencies, coalesce(entity #> '{statements,listed}', entity #> '{statements,mentioned}') as said
where source = $1 and not said ? 'key' order by id

-- name: current
select array(
    select id from agencies where source = $1 and status <> 'closed'
    union all
    select id from agents where source = $1 and status <> 'left'
)

-- name: listings
-- In the order of `listing_columns`, and as the source gave them.
select agency_id, id, case when doubts = '{}' then status else 'sold' end, listing_type, channel,
    nullif(array_to_string(agent_ids, ','), ''), property_type, address, suburb, state, postcode,
    bedrooms, bathrooms, carspaces, land_area_sqm, list_price, sold_price, listed_date, sold_date,
    nullif(hides_price, false)::text, nullif(array_to_string(conjunction_ids, ','), ''),
    nullif(array_to_string(hidden_home, ','), ''), nullif(is_joint, false)::text,
    nullif(array_to_string(doubts, ','), ''), history, is_retired::text
-- The offset has the id tested first, which spares the unpacking of most rows.
from (select * from listings where $3::text[] is null or id = any($3) offset 0) as wanted
where source = $1 and (history is not null) = $2

-- name: current_listings
select count(distinct id) from listings
where source = $1 and (history is not null) = $2 and not is_retired

-- name: prices
select suburb_id, sum(priced)::bigint, sum(price_levels)::bigint from suburb_totals group by suburb_id

-- name: census
select place, figures from census where source = $1 and figures is not null

-- name: suburbs
select page.name, page.name_key, page.state, suburbs.postcode,
    page.origin <> 'records' or page.id in (select page_id from suburbs where records > 0)
from suburb_pages as page join suburbs using (id) order by id

-- name: suburbs_named_by
select array(select id from suburbs where $1 = any(named_by))

-- name: listed_suburbs
select name, state, postcode, domain_id, population, search_volume, median_price, latitude, longitude
from suburbs where origin = 'imported' and removed_at is null

-- name: traffic
select page, clicks, impressions from traffic

-- name: slugs
-- Old addresses too, which Search Console goes on reporting after a rename.
with published (section, page_id, slug, page) as (
    select 'agents', id, slug, 'agent-' || id from published_agents
    union all
    select 'agencies', id, slug, 'agency-' || id from published_agencies
)
select section || '/' || slug, page from published
union all
select section || '/' || former.slug, page
from former_addresses as former join published using (section, page_id)
union all
select 'suburbs/' || id, 'suburb-' || id from published_suburbs

-- name: county_portals
select portal, entry->>'vendor' as vendor from permit_portals where county = $1 order by 1

-- name: has_permits
select exists (select from permits where portal = $1)

-- name: permits
select number, listed::text, listed_token > 0 from permits where id = any($1)

-- name: set_aside
select array(select id from set_aside)

-- name: erased_among
select array(select id from agents where status = 'erased' and id = any($1))

-- name: kept_back
-- Those of the agent records $1 that have no page for a reason that they did not give.
select id, bool_or(is_doubted)
from unnest($1::text[]) as id left join (select * from links where kind = 'agent') as links using (id)
join withholding on withholding.kind = 'agent' and withholding.page_id = coalesce(links.page_id, id)
where is_withheld group by id

-- name: at_doubted_agencies
select array(
    select agents.id from agents join agency_records as agency on agency.id = agency_id
    where agents.id in (select unnest($1::text[])) and not agency.is_withheld and page_id in (
        select page_id from withholding where kind = 'agency' and is_withheld and is_doubted
    )
)

-- name: repeated
-- The dates of the reports in source $1 of each sale that it has more than once.
select jsonb_object_agg(id, sold_date) from links join listings using (id)
where kind = 'listing' and source = $1 and status = 'sold'
group by page_id having count(*) > 1

-- name: hidden_by_others
select array(
    select id from listings where source = $1 and status = 'sold' and sold_price is not null
        and id in (select id from rulings where hides_price)
)

-- name: credit
select credit from sources where name = $1

-- name: was_applied
select exists (select from imports where id = $1)

-- name: refused
select array(select path from latest_files where refusal is not null and (kind, source) = ($1, $2))

-- name: whole_tables
-- Statistics lag behind an import, and a loop over a million listings takes minutes.
set local enable_nestloop = off

-- name: plan_each_time
-- Only an array that the planner knows is hashed.
set local plan_cache_mode = force_custom_plan
