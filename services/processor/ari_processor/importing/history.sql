-- name: imports
select id, imports.at, kind, imports.source, records, undos.at as undone_at, (
    select coalesce(jsonb_agg(to_jsonb(files_read) order by seq, path), '[]') from files_read
    where import_id = id
) as files
from imports left join undos on import_id = id
where imports.seq > $2 order by imports.seq desc limit $1

-- name: to_undo
-- With the records that it `made`, which will go with it.
select source, id in (select import_id from undos) as is_undone,
    array(
        select id from imports as later where later.source = own.source and later.seq > own.seq
            and id not in (select import_id from undos)
        order by seq desc
    ) as newer,
    array(
        select id from (select id, source, since from agents union all select id, source, since from agencies) as r
        where r.source = own.source and since > (
            select coalesce(max(seq), 0) from imports where source = own.source and seq < own.seq
        )
    ) as made
from imports as own where id = $1

-- name: latest_files
select kind, source, path, digest, refusal is not null as is_refused, is_watched from latest_files

-- name: watch
select pg_try_advisory_xact_lock(hashtext('ari watching'))
