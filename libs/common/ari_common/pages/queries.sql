-- In the three queries for pages, $1 is the ids wanted and $2 the agencies whose listings count.
-- Null means all. They build json, which Postgres does several times faster than jsonb.

-- name: period
select period_start, period_end, period_is_fixed from dates

-- name: page_id
select coalesce((select page_id from links where kind = $1 and id = $2), $2)

-- name: records_of_page
select coalesce(array_agg(id order by id), array[$2]) from links
where kind = $1 and page_id = (select page_id from links where kind = $1 and id = $2)

-- name: credits
select name, credit from sources

-- name: agents
with wanted as materialized (
    select * from published_agents where $1::text[] is null or id = any($1)
), offices as materialized (
    select id, slug, name, source, profile ->> 'suburb' as suburb, card_changed_on
    from published_agencies
), pasts as (
    select wanted.id, json_agg(json_build_object(
        'agency_id', coalesce(page_id, past.id),
        'agency_slug', offices.slug,
        'agency_name', coalesce(
            offices.name, case when past.status in ('open', 'closed') then past.name end
        ),
        'first_seen', post -> 'first_seen',
        'until', post -> 'until'
    ) order by position) as history
    from wanted left join careers using (id)
    cross join jsonb_array_elements(
        coalesce(nullif(wanted.history, '[]'), careers.history)
    ) with ordinality as posts (post, position)
    join agencies as past on past.id = post ->> 'agency'
    left join links on (kind, links.id) = ('agency', past.id)
    left join offices on offices.id = coalesce(page_id, past.id)
    group by wanted.id
), elsewhere as (
    select agent_id, json_agg(
        json_build_object('id', offices.id, 'slug', offices.slug, 'name', offices.name)
        order by offices.slug collate "C"
    ) as agencies
    from shared_agents join offices on offices.id = agency_id
    join wanted on wanted.id = agent_id and wanted.agency_id <> offices.id
    group by agent_id
)
select agents.id, agents.slug, agents.name, agents.profile::json, agents.source,
    agents.sources || agency.source as sources,
    agents.updated_on, agents.has_figures, agents.knows_stock,
    greatest(agents.changed_on, agency.card_changed_on, figures.changed_on) as lastmod,
    json_build_object('id', agency.id, 'slug', agency.slug, 'name', agency.name) as agency,
    coalesce(elsewhere.agencies, '[]') as agencies,
    agency.suburb as office_suburb,
    case when agents.suburb_ids = '{}' then '[]' else (
        select coalesce(json_agg(json_build_object('id', id, 'slug', id, 'name', name)
            order by id), '[]')
        from suburb_pages where id in (select page_id from suburbs where id = any(agents.suburb_ids))
    ) end as served,
    coalesce(pasts.history, '[]') as history,
    to_json(figures) as figures,
    coalesce(activity.suburbs, '[]') as suburbs,
    to_json(market) as market
from wanted as agents
join offices as agency on agency.id = agents.agency_id
left join pasts on pasts.id = agents.id
left join elsewhere on agent_id = agents.id
left join figures_from('agent', $2) as figures on owner = agents.id
left join (
    select owner, json_agg(json_build_object(
        'id', suburb_id,
        'slug', page.id,
        'name', coalesce(listed.name, suburb),
        'state', local_figures.state,
        'sales', sales,
        'current_listings', current_listings,
        'current_rentals', current_rentals
    ) order by least_work, sales desc, suburb_id collate "C") as suburbs,
    first(suburb_id order by least_work, sales desc, suburb_id collate "C") as main_suburb_id
    from local_figures_from('agent', $2) as local_figures
    cross join lateral (select -(sales + current_listings + current_rentals)) as w (least_work)
    left join suburb_pages as listed on listed.id = suburb_id
    left join published_suburbs as page on page.id = suburb_id
    group by owner
) as activity on activity.owner = agents.id
left join (
    select owner, sales, priced_sales, median_price, houses, units from figures_from('suburb', $2)
) as market on market.owner = main_suburb_id

-- name: agencies
select agency.id, slug, name, profile::json, source, agency.sources || team.sources as sources,
    updated_on, has_figures, knows_stock,
    greatest(agency.changed_on, figures.changed_on, teams.changed_on, areas.changed_on) as lastmod,
    to_json(figures) as figures,
    coalesce(team.agents, '[]') as agents,
    coalesce(served.suburbs, '[]') as suburbs
from published_agencies as agency
left join team_changes as teams
    on teams.agency_id = agency.id and ($1::text[] is null or teams.agency_id = any($1))
left join (select agency_id, max(changed_on) as changed_on from areas group by agency_id) as areas
    on areas.agency_id = agency.id
left join figures_from('agency', $2) as figures on owner = agency.id
left join (
    select agency_id, json_agg(json_build_object(
        'id', id,
        'slug', slug,
        'name', name,
        'job_position', profile -> 'job_position',
        'photo_url', profile -> 'photo_url'
    ) order by slug collate "C") as agents,
    joined(distinct sources) as sources
    from (
        select id, slug, name, profile, sources, agency_id from published_agents
        union all
        select id, slug, name, profile, sources, shared.agency_id
        from shared_agents as shared
        join published_agents as agent on id = agent_id and agent.agency_id <> shared.agency_id
    ) as members
    where $1::text[] is null or agency_id = any($1) group by agency_id
) as team on team.agency_id = agency.id
left join (
    select agency_id, json_agg(json_build_object(
        'id', id, 'slug', id, 'name', name, 'state', state, 'is_primary_office', is_primary
    ) order by is_primary desc, sales desc, id collate "C") as suburbs
    from published_areas join suburb_pages on id = suburb_id
    where $1 is null or agency_id = any($1) group by agency_id
) as served on served.agency_id = agency.id
where $1 is null or agency.id = any($1)

-- name: suburbs
-- A suburb lists the agencies that work there, their agents, and whoever else sold there.
with local as materialized (
    select 'agency' as kind, owner, suburb_id, sales, lead_sales, total_value,
        current_listings
    from local_figures_from('agency', $2) where $1::text[] is null or suburb_id = any($1)
    union all
    select 'agent', owner, suburb_id, sales, lead_sales, total_value, current_listings
    from local_figures_from('agent', $2) where $1 is null or suburb_id = any($1)
), area_changes as (
    select suburb_id,
        max(greatest(areas.changed_on, card_changed_on, teams.changed_on)) as changed_on
    from areas
    left join agencies on id = record_id
    left join team_changes as teams using (agency_id)
    where $1 is null or suburb_id = any($1) group by suburb_id
), here as materialized (
    select * from published_areas where $1 is null or suburb_id = any($1)
), agency_places as (
    select suburb_id, agency_id as id from here
    union
    select suburb_id, owner from local where kind = 'agency' and sales > 0
), agent_places as (
    select suburb_id, id from here join published_agents using (agency_id)
    where lists_team and (suburb_ids = '{}' or is_primary)
    union
    select suburbs.page_id, agent_records.page_id
    from agent_records cross join unnest(suburb_ids) as served (id)
    join suburbs on suburbs.id = served.id
    where suburb_ids <> '{}' and is_current
    union
    select suburb_id, owner from local where kind = 'agent' and sales > 0
), agency_lists as (
    select place.suburb_id, bool_or(has_figures) as has_figures,
        bool_or(knows_stock) as knows_stock, max(updated_on) as updated_on,
        string_to_array(string_agg(distinct array_to_string(sources, ' '), ' '), ' ') as sources,
        max(card_changed_on) as changed_on,
        json_agg(json_build_object(
            'id', id, 'slug', slug, 'name', name, 'known', has_figures,
            'is_primary_office', coalesce(is_primary, false),
            'sales', coalesce(local.sales, 0), 'total_value', total_value,
            'current_listings', case when knows_stock then coalesce(current_listings, 0) end
        )) as agencies
    from agency_places as place
    join published_agencies using (id)
    left join here on here.suburb_id = place.suburb_id and agency_id = id
    left join local on kind = 'agency' and owner = id and local.suburb_id = place.suburb_id
    group by place.suburb_id
), agent_lists as (
    select place.suburb_id, max(card_changed_on) as changed_on,
        array_agg(distinct source) as sources,
        json_agg(json_build_object(
            'id', id, 'slug', slug, 'name', name, 'agency_id', agents.agency_id,
            'known', has_figures, 'hides_sales', profile ? 'hides_sales',
            'is_primary_office', coalesce(is_primary, false),
            'sales', coalesce(local.sales, 0), 'lead_sales', coalesce(lead_sales, 0),
            'total_value', total_value,
            'current_listings', case when knows_stock then coalesce(current_listings, 0) end
        )) as agents
    from agent_places as place
    join published_agents as agents using (id)
    left join here on here.suburb_id = place.suburb_id and here.agency_id = agents.agency_id
    left join local on kind = 'agent' and owner = id and local.suburb_id = place.suburb_id
    group by place.suburb_id
)
select id, name, state, coalesce(suburbs.postcode, domain_postcodes.postcode) as postcode,
    latitude, longitude, population, census::json,
    has_figures or figures.sales > 0 as has_figures, knows_stock,
    updated_on, searched, rosters_missing, listings_missing, agents_missing,
    agency_lists.sources || agent_lists.sources || figures.sources
        || case when census is not null then array[census_source] end as sources,
    greatest(
        suburbs.changed_on, area_changes.changed_on, agency_lists.changed_on,
        agent_lists.changed_on, figures.changed_on
    ) as lastmod,
    to_json(figures) as figures,
    coalesce(agency_lists.agencies, '[]') as agencies,
    coalesce(agent_lists.agents, '[]') as agents
from published_suburbs as suburbs
join suburb_progress using (id)
left join domain_postcodes using (id)
join area_changes on area_changes.suburb_id = id
left join agency_lists on agency_lists.suburb_id = id
left join agent_lists on agent_lists.suburb_id = id
left join missing_profiles on missing_profiles.suburb_id = id
left join figures_from('suburb', $2) as figures on owner = id
where $1 is null or (suburbs.id = any($1) and suburb_progress.id = any($1))

-- name: scope_of_agents
-- Also whoever else sells in their suburbs, for the market there.
with places as (
    select distinct regexp_replace(suburb_id, '-\d{4}$', '') from listings
    where agent_ids && ($1::text[] || array(
        select id from links where kind = 'agent' and page_id = any($1)
    )) collate "C"
)
select array(
    select agency_id from listings
    where suburb_id in (select * from places) or left(suburb_id, -5) in (select * from places)
    union
    select agency_id from listings where suburb_id is null and agent_ids <> '{}'
)

-- name: scope_of_agencies
select $1::text[] || array(select id from links where kind = 'agency' and page_id = any($1))

-- name: scope_of_suburbs
-- A listing's suburb may have another postcode than its page, or none.
with places as (select regexp_replace(id, '-\d{4}$', '') from unnest($1::text[]) as id)
select array(
    select distinct agency_id from listings
    where suburb_id in (select * from places) or left(suburb_id, -5) in (select * from places)
)

-- name: stored
select page, texts.token, texts.writing, written_on, to_jsonb(held) as held, pinned, identity,
    findings, coalesce(digests, '{}') as rejected
from unnest($1::text[]) as page
left join (select * from texts where page = any($1)) as texts using (page)
left join (select * from held_texts where page = any($1)) as held using (page)
left join (select * from page_pins where page = any($1)) as pins using (page)
left join (select * from research where page = any($1)) as research using (page)
left join (
    select page, array_agg(digest) as digests from page_rejections where page = any($1) group by page
) as rejections using (page)
