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
-- The listings of import $1 or else its other events, in order, in parts of about $3 bytes.
select array_agg(seq) from (
    select seq, sum(octet_length(data) + 1000) over (order by seq) / $3 as part
    from pending_records where import_id = $1 and is_listings = $2
) as numbered
group by part order by part

-- name: take
with taken as (delete from pending_records where seq = any($1) returning *)
select seq, subject, data from taken order by seq

-- name: drop_abandoned
-- An erasure looks here for the people whom such an import left in the log.
delete from pending_records where at < $1::timestamptz - interval '1 day' and not is_party

-- name: source
insert into sources values ($1, $2, $3, $4)
on conflict (name) do update set (credit, is_open_data, imported_at) = ($2, $3, $4)

-- name: analyse
-- The export follows at once, and must not be planned for tables that have since grown by a fifth.
select 'analyze ' || string_agg(oid::regclass::text, ', ') from pg_class
where relnamespace = current_schema()::regnamespace and relkind = 'r' and relname <> 'pending_records'
    and pg_relation_size(oid) > 1.2 * relpages * current_setting('block_size')::int
