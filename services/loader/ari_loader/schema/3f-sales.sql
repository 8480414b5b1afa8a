-- What links and orders say of listings. ari_common.pages counts them.

-- Each report that is or may be of a sale that another report is of, with that sale.
create view reports_of_sales as
select id, page_id as sale_id from links where kind = 'listing'
union all
select coalesce(id, unsure.page_id), other_id
from unsure_pages as unsure left join links using (kind, page_id) where kind = 'listing';

-- A feed need not say when a listing ends.
create view sold_elsewhere as
select unnest(array[first, second]) as id from judgements
where kind = 'listing' and relation = 'related';

-- For each report that a link or an order touches: its sale, and what the other reports make of it.
create view rulings as
with touched as materialized (
    select id from reports_of_sales union select id from contested_sales
    union select id from set_aside union select id from sold_elsewhere
    union select id from excluded_sales
), sales as (
    select id, coalesce(page_id, id) as sale_id
    from touched left join (select * from links where kind = 'listing') as link using (id)
), reports as materialized (
    select id, agency_id, source, status, sold_price, hides_price, address
    from listings where exists (select from touched) and id in (select id from touched)
), hidden as (
    -- By any report. Domain does not say whether a missing price is hidden or unknown.
    select sale_id, bool_or(address is null) as hides_address, bool_or(
        hides_price or (source = 'domain' and status = 'sold' and sold_price is null)
        or agency_id in (select id from agencies where overrides ? 'hides_prices')
    ) as hides_price
    from reports_of_sales join reports using (id) group by sale_id
), claimed as (
    -- A sale that several agencies report is that of the best report. A list's office beats a name.
    select sale_id, first(
        coalesce(page_id, agency_id) order by standing = 'mentioned', rank, reports.id, agency_id
    ) as claimant_id
    from sales join reports using (id) join source_ranks using (source)
    join agencies on agencies.id = agency_id
    left join links as office on (office.kind, office.id) = ('agency', agency_id)
    where reports.status = 'sold' and reports.id in (
        select id from links where kind = 'listing' union all select id from contested_sales
    )
    group by sale_id having count(distinct coalesce(page_id, agency_id)) > 1
)
select id, sale_id, hides_price, hides_address, claimant_id,
    id in (select id from set_aside) as is_set_aside,
    id in (select id from sold_elsewhere) as is_sold_elsewhere,
    id in (select id from excluded_sales) as is_excluded
from sales left join hidden using (sale_id) left join claimed using (sale_id);

-- A terrace is a house, and a townhouse a unit. Land and the like are neither.
create function dwelling_of(property_type text) returns text immutable language sql
return case
    when lower(property_type collate "C") in (
        'house', 'semidetached', 'semi-detached', 'duplex', 'terrace', 'acreage',
        'acreagesemirural'
    ) then 'house'
    when lower(property_type collate "C") in (
        'unit', 'apartmentunitflat', 'newapartments', 'townhouse', 'villa', 'studio', 'penthouse'
    ) then 'unit'
end;
