-- name: import
insert into imports select * from jsonb_populate_record(null::imports, $1) on conflict do nothing

-- name: files
with gone as (
    delete from files_read where (source, kind) = ($2, $3) and path = any($4) and refusal is not null
)
insert into files_read select * from jsonb_populate_recordset(null::files_read, $1)
on conflict do nothing

-- name: undos
select import_id, undos.seq, undos.source, imports.seq as finished
from undos left join imports on id = import_id
