-- name: index
insert into permit_targets
select $1, (t->>0)::int, t->>1, t->>2, t->>3, t->>4, t->>5, t->>6, t->>7, t->>8
from jsonb_array_elements($2) t
on conflict do nothing

-- name: drop_index
delete from permit_targets where index = $1

-- name: forget_probe
delete from permit_effort where job = $1

-- name: inherit_links
update permit_links set inherited_by = $1, inherited = $2, was_open = is_open
from permits
where id = permit_id and search in (select search from permit_job_searches where job = $1)

-- name: sweep
update permit_jobs set swept = $3 where job = $1 and began <= $2 and swept is null

-- name: finish
-- Up to 0.2.0, a pass whose start was stored twice was known by the second. So too for a sweep.
update permit_jobs set finished_at = $3, ended = $4
where job = $1 and began <= $2 and finished_at is null

-- name: void_empty_searches
-- A parcel that once had permits keeps its row, and so its page.
with void as (
    select search, exists (select from permit_links l where l.search = s.search) as had_permits
    from permit_searches s
    where portal = $1 and permits = 0 and token > $2 and (first_day is null or $3)
), kept as (
    update permit_searches set complete = false
    where search in (select search from void where had_permits)
)
delete from permit_searches where search in (select search from void where not had_permits)

-- name: link
insert into permit_links select * from unnest($1::text[], $2::text[]) on conflict do nothing

-- name: unlink
delete from permit_links
where (search, permit_id) in (select * from unnest($1::text[], $2::text[]))

-- name: clear_parts
with contractors as (delete from permit_contractors where permit_id = any($1)),
    inspections as (delete from permit_inspections where permit_id = any($1)),
    fees as (delete from permit_fees where permit_id = any($1))
delete from permit_related_records where permit_id = any($1)
