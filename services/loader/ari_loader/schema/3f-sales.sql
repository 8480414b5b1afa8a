-- What links and orders say of listings. ari_common.pages counts them.

-- Each report that is or may be of a sale that another report is of, with that sale.
create view reports_of_sales as
select id, page_id as sale_id from links where kind = 'listing'
union all
select coalesce(id, unsure.page_id), other_id
from unsure_pages as unsure left join links using (kind, page_id) where kind = 'listing';

-- What any report of a sale hides. Domain does not say whether a missing price is hidden or unknown.
create view hidden_of_sales as
select sale_id as id, bool_or(address is null) as address, bool_or(
    hides_price or (source = 'domain' and status = 'sold' and sold_price is null)
    or agency_id in (select id from agencies where overrides ? 'hides_prices')
) as price
from reports_of_sales join listings using (id) group by sale_id;

-- A sale that several agencies report is that of the best report. A list's office beats a name.
create view claimed_sales as
select link.page_id as id, first(
    coalesce(office.page_id, agency_id) order by standing = 'mentioned', rank, listings.id, agency_id
) as agency_id
from (
    select id, page_id from links where kind = 'listing'
    union all
    select id, id from contested_sales
    where not exists (select from links where (kind, id) = ('listing', contested_sales.id))
) as link
join listings using (id)
join source_ranks using (source)
join agencies on agencies.id = agency_id
left join links as office on (office.kind, office.id) = ('agency', agency_id)
where listings.status = 'sold'
group by link.page_id having count(distinct coalesce(office.page_id, agency_id)) > 1;

-- A feed need not say when a listing ends.
create view sold_elsewhere as
select unnest(array[first, second]) as id from judgements
where kind = 'listing' and relation = 'related';

-- All of that, for each report that any of it touches.
create view rulings as
select report.id, sale.id as sale_id, hidden.price as hides_price, hidden.address as hides_address,
    claim.agency_id as claimant_id,
    report.id in (select id from set_aside) as is_set_aside,
    report.id in (select id from sold_elsewhere) as is_sold_elsewhere,
    report.id in (select id from excluded_sales) as is_excluded
from (
    select id from reports_of_sales union select id from contested_sales
    union select id from set_aside union select id from sold_elsewhere
    union select id from excluded_sales
) as report
left join links on (kind, links.id) = ('listing', report.id)
cross join lateral (select coalesce(page_id, report.id)) as sale (id)
left join hidden_of_sales as hidden on hidden.id = sale.id
left join claimed_sales as claim on claim.id = sale.id;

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
