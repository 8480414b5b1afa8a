-- name: forget
delete from pending_records where subject = any($1)

-- name: found
with forgotten as (delete from pending_records where seq = any($1))
update sweeping set found_seq = $2, trimmed = trimmed + $3

-- name: swept
update sweeping set swept_seq = greatest(swept_seq, $1), found_seq = 0

-- name: show_long_task
select pg_advisory_xact_lock_shared(hashtext('ari applying'))

-- name: not_compared
-- If the import lost its turn, the linker may have passed its records while they waited here.
update linking set compared_seq = first - 1
from (select min(seq) from pending_records where import_id = $1) as import (first)
where first <= compared_seq

-- name: parts
-- The events of import $1, in order, in parts of about $2 bytes.
select array_agg(seq) from (
    select seq, sum(octet_length(data) + 1000) over (order by seq) / $2 as part
    from pending_records where import_id = $1
) as numbered
group by part order by part

-- name: take
with taken as (delete from pending_records where seq = any($1) returning *)
select seq, subject, data from taken order by seq

-- name: drop_abandoned
-- An erasure looks here for the people whom such an import left in the log.
delete from pending_records where at < $1::timestamptz - interval '1 day' and not is_party

-- name: areas
-- Makes the areas of source $1 follow its records, as of day $2.
with theirs as (
    select * from agencies where source = $1 and domain_id is null
), wanted as (
    select agency_id, suburb_id, bool_or(is_primary) as is_primary,
        bool_or(lists_team) as lists_team, sum(sales) as sales
    from (
        select id, office_suburb_id, true, true, 0 from theirs
        union all
        select id, unnest(suburb_ids), false, true, 0 from theirs
        union all
        select agency_id, suburb_id, false, false, count(*) filter (where status = 'sold')
        from listings where source = $1 and status in ('sold', 'live') group by 1, 2
    ) as claimed (agency_id, suburb_id, is_primary, lists_team, sales)
    where suburb_id is not null
    group by agency_id, suburb_id
), ended as (
    update imported_areas as area set is_current = false, sales = 0, changed_on = $2
    where is_current and agency_id in (select id from theirs) and not exists (
        select from wanted where (agency_id, suburb_id) = (area.agency_id, area.suburb_id)
    )
)
insert into imported_areas as area select *, true, $2 from wanted
on conflict (agency_id, suburb_id) do update set
    (is_primary, lists_team, sales, is_current, changed_on)
    = (excluded.is_primary, excluded.lists_team, excluded.sales, true, $2)
where (area.is_primary, area.lists_team, area.sales, area.is_current)
    <> (excluded.is_primary, excluded.lists_team, excluded.sales, true)

-- name: mentions
with contested as (
    insert into contested_sales
    select id from listings where source = $1 and status = 'sold' group by id having count(*) > 1
    on conflict do nothing
)
insert into mentions
select party, count(*) from listings, unnest(agent_ids || agency_id) as party
where source = $1 group by party
on conflict (id) do update set listings = excluded.listings
where mentions.listings <> excluded.listings

-- name: source
insert into sources values ($1, $2, $3, $4)
on conflict (name) do update set (credit, is_open_data, imported_at) = ($2, $3, $4)

-- name: analyse
-- The export follows at once, and must not be planned for tables that were empty.
analyze suburbs, suburb_pages, agencies, agents, listings, imported_areas, census, mentions,
    contested_sales
