-- name: take_turn
select pg_advisory_xact_lock(hashtext('ari import'))

-- name: agency_records
-- What source $1 has in slot $2, even where Domain has superseded it.
select id, entity -> 'statements' -> $2::text from agencies
where entity -> 'statements' -> $2::text ->> 'source' = $1

-- name: agent_records
select id, entity -> 'statements' -> $2::text from agents
where entity -> 'statements' -> $2::text ->> 'source' = $1

-- name: agencies
-- As the files gave them, so that a correction does not change which rows are about them.
select id,
    coalesce(entity #> '{statements,listed,fields}', entity #> '{statements,mentioned,fields}') as fields
from agencies where source = $1 order by id

-- name: current
select array(
    select id from agencies where source = $1 and status <> 'closed'
    union all
    select id from agents where source = $1 and status <> 'left'
)

-- name: listings
select agency_id, id, checksum from listings where source = $1 and checksum is not null

-- name: suburbs
select name, state, postcode from suburbs order by id

-- name: erased
select array(
    select id from agents where status = 'erased'
    union all
    select jsonb_array_elements_text(entity -> 'fingerprints') from agents where status = 'erased'
)

-- name: credit
select credit from sources where name = $1

-- name: was_applied
select not exists (select from pending_records where import_id = $1)
