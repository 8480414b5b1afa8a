-- name: agency_records
-- What source $1 has in slot $2, even where Domain has superseded it.
select id, entity -> 'statements' -> $2::text from agencies
where entity -> 'statements' -> $2::text ->> 'source' = $1

-- name: agent_records
select id, entity -> 'statements' -> $2::text from agents
where entity -> 'statements' -> $2::text ->> 'source' = $1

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
-- A sale's id is made from its address, so if a row gives one that is not here, it was hidden.
select agency_id, id, checksum, history::text, hides_price, address is null,
    to_json(agent_ids)::text
from listings
where source = $1 and (history is not null) = $2

-- name: census
select place, figures from census where source = $1 and figures is not null

-- name: suburbs
-- Each page, with the postcode that its id has.
select page.name, page.state, suburbs.postcode from suburb_pages as page join suburbs using (id)
order by id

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
    select id from listings left join (select * from links where kind = 'listing') as links using (id)
    where source = $1 and status = 'sold' and sold_price is not null
        and coalesce(page_id, id) in (select * from hidden_prices)
)

-- name: credit
select credit from sources where name = $1

-- name: was_applied
select not exists (select from pending_records where import_id = $1)
