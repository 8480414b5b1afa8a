-- name: suburbs
insert into suburb_totals as old
select $1, * from unnest($2::text[], $3::text[], $4::bigint[], $5::bigint[], $6::bigint[], $7::bigint[])
on conflict (source, agency_id, suburb_id) do update set (listings, sales, priced, price_levels) = (
    old.listings + excluded.listings, old.sales + excluded.sales, old.priced + excluded.priced,
    old.price_levels + excluded.price_levels
)

-- name: mentions
insert into mentions as old select *, $1 from unnest($2::text[], $3::bigint[], $4::date[])
on conflict (id) do update set (listings, last_sale, last_event)
    = (old.listings + excluded.listings, greatest(old.last_sale, excluded.last_sale), $1)

-- name: areas
-- Makes the areas of source $1 follow its records, as of day $2. All sources share those of no agency.
with theirs as (
    select id, office_suburb_id, suburb_ids from agencies where source = $1 and domain_id is null
), wanted as (
    select agency_id, suburb_id, bool_or(is_primary) as is_primary,
        bool_or(lists_team) as lists_team, sum(sales) as sales
    from (
        select id, office_suburb_id, true, true, 0 from theirs
        union all
        select id, unnest(suburb_ids), false, true, 0 from theirs
        union all
        select agency_id, suburb_id, false, false, sales from suburb_totals
        where (source = $1 or agency_id = '') and listings > 0
    ) as claimed (agency_id, suburb_id, is_primary, lists_team, sales)
    where suburb_id is not null
    group by agency_id, suburb_id
), ended as (
    update imported_areas as area set is_current = false, sales = 0, changed_on = $2
    where is_current and agency_id in (select id from theirs union all select '')
        and (agency_id, suburb_id) not in (select agency_id, suburb_id from wanted)
)
insert into imported_areas select *, true, $2 from (
    select * from wanted
    except select agency_id, suburb_id, is_primary, lists_team, sales from imported_areas where is_current
) as changed
on conflict (agency_id, suburb_id) do update set
    (is_primary, lists_team, sales, is_current, changed_on)
    = (excluded.is_primary, excluded.lists_team, excluded.sales, true, $2)
