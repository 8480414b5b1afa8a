-- Those that give rows give the columns of `totals.COUNTED`.

-- name: stocked
select array(select id from mentions where id = any($1))

-- name: drop
delete from listings where (agency_id, id) in (select * from unnest($1::text[], $2::text[]))
returning agency_id, suburb_id, status, channel, array_to_string(agent_ids, ','), sold_price, sold_date,
    property_type

-- name: retire
update listings set status = 'withdrawn', is_retired = true, doubts = '{}', changed_on = $3,
    last_event = $4
from listings as old
where (old.agency_id, old.id) in (select * from unnest($1::text[], $2::text[]))
    and (listings.agency_id, listings.id) = (old.agency_id, old.id)
returning old.agency_id, old.suburb_id, old.status, old.channel, array_to_string(old.agent_ids, ','),
    old.sold_price, old.sold_date, old.property_type

-- name: accept
update listings set status = 'sold', doubts = '{}', changed_on = $2, last_event = $3
where id = any($1) and doubts <> '{}' and sale_digest(id, sold_date, sold_price, suburb) = any($4)
returning agency_id, suburb_id, status, channel, array_to_string(agent_ids, ','), sold_price, sold_date,
    property_type, source

-- name: reject
update listings set status = 'rejected' where id = any($1) and doubts <> '{}'

-- name: contest
insert into contested_sales select unnest($1::text[]) on conflict do nothing

-- name: contest_all
-- An import that was logged an agency at a time may have left out the unchanged one of a pair.
insert into contested_sales
select id from listings where source = $1 and status = 'sold' group by id having count(*) > 1
on conflict do nothing
