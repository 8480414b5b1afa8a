-- name: checkpoint
select log_id, version, seq from checkpoint

-- name: begin_projection
insert into checkpoint (log_id, version) values ($1, $2)

-- name: expect_undos
insert into undos select * from jsonb_populate_recordset(null::undos, $1) on conflict do nothing

-- name: advance
-- The compare-and-set that fences a second loader, or this one after a rebuild.
update checkpoint set
    seq = $2,
    directory_seq = greatest(directory_seq, $4),
    suburbs_seq = greatest(suburbs_seq, $5),
    newest_fact_at = greatest(newest_fact_at, $6),
    newest_event_at = greatest(newest_event_at, $7)
where seq = $1 and log_id = $3 and version = $8
returning seq

-- name: quarantine
insert into quarantine values ($1, $2, $3)

-- name: forget_agents
with explanations as (delete from explanations where agent_id = any($1))
delete from quarantine where subject in (select 'ari.events.agent.' || unnest($1::text[]))

-- name: count_suburb_records
-- Gives the names that records have just begun to use, and those whose rows the counts choose between.
with counts as (
    select id, coalesce(sum(greatest(area.sales, 1)) filter (where is_current), 0) as records,
        coalesce(sum(area.sales), 0) as sales
    from suburbs left join imported_areas as area on suburb_id = id group by id
), changed as (
    update suburbs set (records, sale_records) = (counts.records, counts.sales) from counts
    where counts.id = suburbs.id and (counts.records, counts.sales) <> (suburbs.records, suburbs.sale_records)
    returning name_key
)
select array(
    select name_key from changed where name_key in (
        select name_key from suburbs group by name_key, state having count(*) > 1
    )
    union
    select min(name_key) from suburbs group by page_id
    having bool_or(named_by <> '{}') and count(published_since) = 0
)

-- name: drop_suburb_pages
delete from suburb_pages where name_key = any($1)

-- name: drop_listings
delete from listings where (agency_id, id) in (select * from unnest($1::text[], $2::text[]))

-- name: stock_is_news
select array(
    select id from jsonb_array_elements($1) as stock join agencies on id = stock ->> 0
    where figures_at is null or (stock -> 1)::boolean > has_feed or (stock -> 2)::boolean > has_unnamed_sales
)

-- name: become_the_loader
select pg_try_advisory_lock(hashtext('ari loader'))

-- name: become_the_rebuilder
select pg_advisory_lock(hashtext('ari rebuild'))

-- name: position
select seq from checkpoint

-- name: analyse
select 'analyze ' || string_agg(quote_ident(tablename), ', ') from pg_tables
where schemaname = current_schema()

-- name: grant_to_readers
select string_agg(format(
    'grant usage on schema %1$I to %2$I; grant select on all tables in schema %1$I to %2$I;',
    $1::text, rolname
), '')
from pg_roles where rolname in ('ari_reader', $2)

-- name: is_at_a_long_task
-- A rebuild, or the one transaction that applies an import.
select exists (
    select from pg_locks
    where locktype = 'advisory'
        and objid in (hashtext('ari rebuild')::oid, hashtext('ari applying')::oid)
)

-- name: date_listings
update listings set changed_on = greatest(changed_on, $2) where id = any($1)
