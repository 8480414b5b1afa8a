-- name: awaited
select seq from checkpoint, sweeping
where exists (select from agents where status = 'erased') and (
    exists (select from agents where status = 'erased' and since > swept_seq)
    or exists (select from pending_records where is_party and seq > swept_seq)
    or found_seq > swept_seq
)

-- name: entity
select entity from agents where id = $1

-- name: newly_erased
select array(select id from agents, sweeping where status = 'erased' and since > swept_seq)

-- name: renamed
select array(select entity from agents where former_slugs <> '{}' and status <> 'erased')

-- name: are_retired
select bool_and(standing = 'retired') from agents where id = any($1)

-- name: erased_among
select array(select id from agents where id = any($1) and status = 'erased')

-- name: unfinished
-- Each import's agencies come before its agents, which in a log from 0.2.0 they may not.
select seq, subject, data from pending_records where is_party
order by at, subject like 'ari.events.agent.%', seq

-- name: agency_names
select id, name from agencies where $1::text[] is null or id = any($1)

-- name: parted_from
select array(
    select unnest(array[first, second]) from judgements
    where kind = 'agent' and relation = 'different' and (first = any($1) or second = any($1))
)

-- name: last_agencies
select id, last_agency_id from agents where id = any($1)

-- name: agencies_of
-- Every record of the agencies that agents $1 have been at, and of the agencies $2.
select array[id], array_remove(array[name], null), array_remove(suburb_ids || office_suburb_id, null),
    array(
        select lower(state) from areas join suburbs on suburbs.id = suburb_id
        where record_id = agency_records.id
        union
        select lower(profile ->> 'state') where profile ? 'state'
    )
from agency_records where page_id in (
    select page_id from agency_records where id = any($2) or id in (
        select unnest(agency_id || array(select jsonb_array_elements(history) ->> 'agency'))
        from agents where id = any($1)
    )
)

-- name: texts_of_others
-- The words on every page but that of the agent records $1.
with offices as (
    select page_id from agency_records where id in (
        select unnest(agency_id || array(select jsonb_array_elements(history) ->> 'agency'))
        from agents where id = any($1)
    )
), pages as materialized (
    select 'agent' as kind, id, name, profile, agency_id in (select * from offices) as is_colleague
    from published_agents where id <> all($1)
    union all
    select 'agency', id, '', profile, id in (select * from offices) from published_agencies
    union all
    select 'suburb', id, '', '{}', false from published_suburbs
), written as (
    select page, 'pinned text' as field, pinned ->> 'text' as text from page_pins
    union all
    select page, 'generated text', writing ->> 'text' from texts
    union all
    select page, 'research', jsonb_path_query_array(findings, '$[*].quote')::text from research
)
select kind, id, name, is_colleague, field, profile ->> field as text
from pages, unnest('{profile_text,job_position,name,description}'::text[]) as field
where profile ? field
union all
select kind, id, name, is_colleague, field, text
from pages join written on page = kind || '-' || id where text is not null
