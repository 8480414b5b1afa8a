-- name: judge
with given as (select * from jsonb_populate_recordset(null::judgements, $1)),
withdrawn as (
    delete from judgements where received is null
        and (kind, first, second) in (select kind, first, second from given where relation is null)
)
insert into judgements as old select * from given where relation is not null
on conflict (kind, first, second) do update set (relation, reasons, doubts, seq, received)
    = (excluded.relation, excluded.reasons, excluded.doubts, excluded.seq, excluded.received)
where old.received is null or excluded.received >= old.received

-- name: forget_erased
-- Gives the records that they were joined to. Those that may be theirs must stay back.
with erased as (select array(select id from agents where id = any($1) and status = 'erased') as ids),
forgotten as (
    delete from judgements using erased
    where kind = 'agent' and relation = 'same' and (first = any(ids) or second = any(ids))
    returning first, second
)
select array(select unnest(array[first, second]) from forgotten)

-- name: same
select first, second from judgements where kind = $1 and first = any($2) and relation = 'same'
union
select first, second from judgements where kind = $1 and second = any($2) and relation = 'same'

-- name: unlink
delete from links where kind = $1 and id = any($2)

-- name: link
-- $2 are records, and $3 the cluster of each.
insert into links
select $1, id,
    first_value(id) over (partition by cluster order by domain_id is null, nullif(since, 0), id),
    first_value(id) over (partition by cluster order by domain_id is not null, nullif(since, 0), id)
from unnest($2::text[], $3::text[]) as members (id, cluster)
left join (
    select id, domain_id, since from agencies where $1 = 'agency' and id = any($2)
    union all
    select id, domain_id, since from agents where $1 = 'agent' and id = any($2)
) as records using (id)

-- name: changed
update linking set changed_seq = greatest(changed_seq, $1)

-- name: compared
-- One that did not see the last import's end did not see its records, which come before that.
update linking set compared_seq = greatest(compared_seq, $1), basis = $2 where $1 >= imported_seq

-- name: imported
update linking set imported_seq = $1
