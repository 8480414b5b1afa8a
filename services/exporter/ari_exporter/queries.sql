-- name: version
select log_id, version, directory_seq, today, oldest_allowed::date::text,
    (select count(*) from agents where status = 'erased') as erasures
from checkpoint, dates
