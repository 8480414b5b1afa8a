-- name: has_any
select exists (select from permits) or exists (select from permit_searches)

-- name: portals
-- One that serves many places is named for its county.
select portal, substring(entry->>'base_url' from '//(?:[^/]*@)?([^/:?#]+)') as host,
    coalesce((entry#>>'{parcel_format,keep_punctuation}')::boolean, false) as keeps_punctuation,
    coalesce((
        select string_agg(distinct key collate "C", ', ' order by key collate "C")
        from permit_jobs, jsonb_each_text(portals) where value = portal
        having count(distinct key) <= 2
    ), initcap(replace(county, '-', ' '))) as name
from permit_portals order by portal

-- name: parcels
-- A search for one permit's number says nothing of the parcel's other permits.
select county, parcel_key as key, min(parcel) as name,
    (max(at) at time zone 'UTC')::date as searched_on,
    coalesce(jsonb_object_agg(portal, (at at time zone 'UTC')::date)
        filter (where complete and search not like '%#%'), '{}')::text as searched_in
from permit_searches join permit_portals using (portal)
where parcel_key is not null
group by county, parcel_key

-- name: fingerprints
-- Of each row of the next query. A jsonb's hash is weak, so the tokens that wrote it count too.
select id as permit, county, portal, hashtext(street_address) as street, hash_record_extended(row(
    id, portal, status, normal_type, normal_status, tags, street_address, unit, city, zip,
    listed, listed_token, detail, detail_token, former_people
), 0) as fingerprint
from permits

-- name: permits
select portal, status, normal_type, normal_status, tags,
    street_address, unit, city, zip, listed::text, detail::text, former_people::text
from unnest($1::text[]) with ordinality as wanted (id, position) join permits using (id)
order by position

-- name: asked_for
select distinct permit_id as permit, parcel_key as key
from permit_links join permit_searches using (search) where parcel_key is not null

-- name: found
select search, portal, status, normal_type, normal_status, tags,
    street_address, unit, city, zip, listed::text, detail::text, former_people::text
from permit_links join permits on id = permit_id
where search = any($1)
order by coalesce(opened, issued) desc nulls last, id collate "C"
