-- name: suburb_names
select page_id, id, name_key, name_key || '-' || lower(state) from suburbs

-- name: suburbs_in_states
select array(
    select id from suburb_pages where state = any($1) and ($2::text[] is null or id = any($2))
)

-- name: progress
select * from suburb_progress left join missing_profiles on suburb_id = id
where $1::text[] is null or id = any($1)

-- name: suburbs_among
select array(select id from published_suburbs where $1::text[] is null or id = any($1))

-- name: agencies_in
select array(
    select id from published_agencies
    where $1::text[] is null
        or id in (select agency_id from published_areas where suburb_id = any($1))
        or profile ->> 'state' = any($2)
)

-- name: agents_at
select array(select id from published_agents where agency_id in (select unnest($1::text[])))
