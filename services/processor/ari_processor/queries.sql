-- name: due
-- The best $3 calls of each kind in $1 that are open, were never made, or were last made by $2.
with agency_values as (
    select id, name, roster_size, seeded, coalesce((profile -> 'for_sale')::bigint, 0) as for_sale,
        status = 'open' and not seeded as is_published,
        coalesce((select max(value) from links where agency_id = id), $4) as value
    from agencies
    where status in ('open', 'opted_out') and not is_delisted(id)
), needs as (
    select 'agency' as kind, id as entity, * from agency_values
    union all
    select 'listings', id, * from agency_values where is_published and 'listings' = any($1)
    union all
    select 'agent', agents.id, agency_values.*
    from agency_values join agents on agency_id = agency_values.id
    where is_published and agents.status = 'listed' and not agents.seeded and 'agent' = any($1)
), ranked as (
    select needs.kind, entity, id as agency, name, roster_size, for_sale, value,
        coalesce(began, 0) as began,
        coalesce(state in ('complete', 'failed', 'abandoned'), false) as is_refresh,
        coalesce(state in ('pending', 'in_progress'), false) as is_open,
        row_number() over (
            partition by needs.kind
            order by value * case when state = 'complete' then $5::float else 1 end desc, entity
        ) as place
    from needs left join work on key = needs.kind || ':' || entity
    where key is null
        or state in ('pending', 'in_progress')
        or (state = 'skipped' and not held)
        or (state in ('complete', 'failed', 'abandoned') and not held and updated_at <= $2)
)
select * from ranked where place <= $3 and not is_open

-- name: newest_event_at
select newest_event_at from checkpoint

-- name: agent
select status from agents where id = $1

-- name: agency
select status from agencies where id = $1
