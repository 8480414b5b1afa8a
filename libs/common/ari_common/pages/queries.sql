-- name: agents
select agents.id, agents.slug, agents.name, agents.former_slugs, agents.profile, agents.seeded,
    agents.fetched_at::date as updated_on,
    agents.has_figures,
    jsonb_build_object('id', agency.id::text, 'slug', agency.slug, 'name', agency.name) as agency,
    agency.profile ->> 'suburb' as office_suburb,
    (
        select coalesce(jsonb_agg(jsonb_build_object(
            'agency_id', post ->> 'agency',
            'agency_slug', (select slug from published_agencies where id = past.id),
            'agency_name', case when past.status in ('open', 'closed') then past.name end,
            'first_seen', post -> 'first_seen',
            'until', post -> 'until'
        ) order by position), '[]')
        from jsonb_array_elements(history) with ordinality as posts (post, position)
        join agencies as past on past.id = (post ->> 'agency')::bigint
    ) as history,
    to_jsonb(figures) as figures,
    coalesce(activity.suburbs, '[]') as suburbs
from published_agents as agents
join agencies as agency on agency.id = agents.agency_id
left join figures on kind = 'agent' and owner = agents.id::text
left join (
    select owner, jsonb_agg(jsonb_build_object(
        'id', suburb_id,
        'slug', page.id,
        'name', coalesce(page.name, suburb),
        'state', local_figures.state,
        'sales', sales,
        'current_listings', current_listings,
        'current_rentals', current_rentals
    ) order by sales + current_listings + current_rentals desc, sales desc, suburb_id collate "C")
    as suburbs
    from local_figures left join published_suburbs as page on page.id = suburb_id
    where kind = 'agent' group by owner
) as activity on activity.owner = agents.id::text
order by agents.slug collate "C"

-- name: agencies
select agency.id, slug, name, former_slugs, profile, seeded, has_figures,
    fetched_at::date as updated_on,
    to_jsonb(figures) as figures,
    coalesce(team.agents, '[]') as agents,
    coalesce(served.suburbs, '[]') as suburbs
from published_agencies as agency
left join figures on kind = 'agency' and owner = agency.id::text
left join (
    select agency_id, jsonb_agg(jsonb_build_object(
        'id', id::text,
        'slug', slug,
        'name', name,
        'job_position', profile -> 'job_position',
        'photo_url', profile -> 'photo_url'
    ) order by slug collate "C") as agents
    from published_agents group by agency_id
) as team on team.agency_id = agency.id
left join (
    select agency_id, jsonb_agg(jsonb_build_object(
        'id', id, 'slug', id, 'name', name, 'state', state, 'is_primary_office', is_primary
    ) order by is_primary desc, id collate "C") as suburbs
    from published_links join suburbs on id = suburb_id group by agency_id
) as served on served.agency_id = agency.id
order by slug collate "C"

-- name: suburbs
-- A suburb lists the agencies that Domain links to it, their agents, and whoever else sold there.
with local as materialized (
    select kind, owner::bigint, suburb_id, sales, lead_sales, total_value, current_listings
    from local_figures
), links as materialized (
    select * from published_links
), agency_places as (
    select suburb_id, agency_id as id from links
    union
    select suburb_id, owner from local where kind = 'agency' and sales > 0
), agent_places as (
    select suburb_id, id from links join published_agents using (agency_id)
    union
    select suburb_id, owner from local where kind = 'agent' and sales > 0
), agency_lists as (
    select place.suburb_id, bool_or(has_figures) as has_figures,
        max(fetched_at)::date as updated_on,
        jsonb_agg(jsonb_build_object(
            'id', id::text, 'slug', slug, 'name', name, 'known', has_figures,
            'is_primary_office', coalesce(is_primary, false),
            'sales', sales, 'total_value', total_value, 'current_listings', current_listings
        )) as agencies
    from agency_places as place
    join published_agencies using (id)
    left join links on links.suburb_id = place.suburb_id and agency_id = id
    left join local on kind = 'agency' and owner = id and local.suburb_id = place.suburb_id
    group by place.suburb_id
), agent_lists as (
    select place.suburb_id,
        jsonb_agg(jsonb_build_object(
            'id', id::text, 'slug', slug, 'name', name, 'agency_id', agents.agency_id::text,
            'known', has_figures, 'hides_sales', profile ? 'hides_sales',
            'is_primary_office', coalesce(is_primary, false),
            'sales', sales, 'lead_sales', lead_sales, 'total_value', total_value,
            'current_listings', current_listings
        )) as agents
    from agent_places as place
    join published_agents as agents using (id)
    left join links on links.suburb_id = place.suburb_id and links.agency_id = agents.agency_id
    left join local on kind = 'agent' and owner = id and local.suburb_id = place.suburb_id
    group by place.suburb_id
)
select id, name, state, postcode, latitude, longitude, population, has_figures, updated_on,
    searched, rosters_missing, listings_missing,
    to_jsonb(figures) as figures,
    agency_lists.agencies,
    coalesce(agent_lists.agents, '[]') as agents
from published_suburbs
join suburb_progress using (id)
join agency_lists on agency_lists.suburb_id = id
left join agent_lists on agent_lists.suburb_id = id
left join figures on kind = 'suburb' and owner = id
order by id collate "C"
