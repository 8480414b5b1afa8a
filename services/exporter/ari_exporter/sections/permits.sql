-- name: parcels
select county, parcel_key as key, min(parcel) as name,
    (max(at) at time zone 'UTC')::date as searched_on, array_agg(search) as searches
from permit_searches join permit_portals using (portal)
where parcel_key is not null
group by county, parcel_key
order by county collate "C", parcel_key collate "C"

-- name: permits
select search, id, portal, number, type, status, opened, issued, expires, address, shown_parcel,
    description, valuation, url, detail is not null as detailed,
    coalesce(listed->'fields', '{}') || coalesce(detail->'fields', '{}') as fields,
    coalesce(detail->'contractors', '[]') as contractors,
    coalesce(detail->'inspections', '[]') as inspections,
    coalesce(detail->'fees', '[]') as fees,
    coalesce(detail->'related', '[]') as related
from permit_links join permits on id = permit_id
where search = any($1)
order by opened desc nulls last, id collate "C"
