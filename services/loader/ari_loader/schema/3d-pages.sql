-- The pages of agencies and agents, and what each takes from its records.

-- Over the records of a page: the first value, all the elements, and the last value of each field.
create function first_of(anyelement, anyelement) returns anyelement
immutable strict language sql as 'select $1';
create aggregate first(anyelement) (sfunc = first_of, stype = anyelement);
create aggregate joined(anycompatiblearray) (sfunc = array_cat, stype = anycompatiblearray);
create aggregate overlaid(jsonb) (sfunc = jsonb_concat, stype = jsonb, initcond = '{}');

-- Records may have been corrected before they were linked. For each field, the last order wins.
create function newest_values(overrides jsonb[]) returns jsonb immutable strict language sql
return (
    select jsonb_object_agg(field, said -> 'value' order by said -> 'order')
    from unnest(overrides) as one, jsonb_each(one) as fields (field, said)
);

create function order_of(overrides jsonb, field text) returns bigint immutable language sql
return coalesce((overrides -> field -> 'order')::bigint, 0);

create function slug_at(slug text, id text, new_id text) returns text immutable language sql
return left(slug, -length(id)) || new_id;

-- A sale that says nothing new of its agent is no event of theirs, so `mentions` has its date.
create function last_naming(standing text, last_named timestamptz, last_sale date) returns timestamptz
immutable language sql
return greatest(
    last_named,
    case when standing = 'mentioned' or last_named is not null then last_sale::timestamp at time zone 'UTC' end
);

-- A page of one record is that record. On any other, a field takes a correction if there is one,
-- and else the value from the best current record that has one. A sale outlasts its record.
-- A list's name beats a mention's, and among mentions the commonest that is in full.
create view published_agencies as
select id, slug, name,
    case when page_id is null then profile else without(profile, fields, pattern) end as profile,
    source, sources, office_suburb_id, updated_on, has_figures, knows_stock, changed_on,
    card_changed_on
from (
    select id, slug, name, profile, source, sources, office_suburb_id, updated_on, has_figures,
        knows_stock, changed_on, card_changed_on
    from agency_records where is_current and not is_linked
    union all
    select page_id,
        first(slug_at(slug, id, page_id) order by name_rank) filter (where is_current),
        first(name order by name_rank) filter (where is_current),
        jsonb_strip_nulls(
            overlaid(profile order by precedence desc) filter (where is_current)
            || jsonb_build_object('name', first(name order by name_rank) filter (where is_current))
            || coalesce(newest_values(array_agg(overrides) filter (where overrides <> '{}')), '{}')
        ),
        first(source order by precedence) filter (where is_current),
        joined(sources) filter (where is_current or has_figures),
        first(office_suburb_id order by precedence) filter (where is_current),
        max(updated_on) filter (where is_current),
        bool_or(has_figures), bool_or(knows_stock), max(changed_on), max(card_changed_on)
    from agency_records join source_ranks using (source) left join mentions using (id),
        lateral (select standing = 'mentioned') as m (is_mention),
        lateral (select row(rank, is_mention, -last_change, id)) as p (precedence),
        lateral (select row(
            -order_of(overrides, 'name'), is_mention,
            case when is_mention then row(not has_feed, -listings, imported_at, length(name), name) end,
            precedence
        )) as n (name_rank)
    where is_linked group by page_id having bool_or(is_current)
) as pages
left join blanks on (kind, page_id) = ('agency', id);

-- An agent's main agency is that of their best record.
create view published_agents as
select id, slug, name,
    case when page_id is null then profile else without(profile, fields, pattern) end as profile,
    source, sources, agency_id, history, suburb_ids, updated_on, has_figures, knows_stock,
    changed_on, card_changed_on
from (
    select id, slug, name, profile, source, sources, agency_page_id as agency_id, history,
        suburb_ids, updated_on, has_figures, knows_stock, changed_on, card_changed_on
    from agent_records where is_current and not is_linked
    union all
    select page_id,
        first(slug_at(slug, id, page_id) order by name_rank) filter (where is_current),
        first(name order by name_rank) filter (where is_current),
        jsonb_strip_nulls(
            overlaid(profile order by precedence desc) filter (where is_current)
            || first(jsonb_build_object(
                'first_name', profile -> 'first_name', 'last_name', profile -> 'last_name'
            ) order by name_rank) filter (where is_current)
            || coalesce(newest_values(array_agg(overrides) filter (where overrides <> '{}')), '{}')
        ),
        first(source order by precedence) filter (where is_current),
        joined(sources) filter (where is_current or has_figures),
        first(agency_page_id order by is_mention, named_at desc nulls last, precedence)
            filter (where is_current),
        first(history order by history = '[]', precedence) filter (where is_current),
        joined(suburb_ids) filter (where is_current),
        max(updated_on) filter (where is_current),
        bool_or(has_figures), bool_or(knows_stock), max(changed_on), max(card_changed_on)
    from agent_records join source_ranks using (source) left join mentions using (id),
        last_naming(standing, last_named, last_sale) as named_at,
        lateral (select standing = 'mentioned') as m (is_mention),
        lateral (select row(rank, is_mention, -last_change, id)) as p (precedence),
        greatest(order_of(overrides, 'first_name'), order_of(overrides, 'last_name')) as renamed,
        lateral (select row(
            -renamed, is_mention, name ~ '^\w\M',
            case when is_mention then row(-listings, -length(name), name) end, precedence
        )) as n (name_rank)
    where is_linked group by page_id having bool_or(is_current)
) as pages
left join blanks on (kind, page_id) = ('agent', id);

-- The history of each agent whom files have listed at one agency and then at another.
create view careers as
with posts as (
    select link.page_id, coalesce(office.page_id, agents.agency_id) as agency,
        min(agents.listed_from) as first_seen, array_agg(until order by until desc) as ends
    from links as link join agents using (id)
    left join links as office on (office.kind, office.id) = ('agency', agents.agency_id)
    left join set_aside on set_aside.id = agents.id
    left join agents as newer on newer.id = because_of
    cross join coalesce(
        newer.listed_from, case when agents.standing = 'retired' then agents.imported_at end
    ) as until
    where link.kind = 'agent' and agents.listed_from is not null and link.page_id in (
        select page_id from links where kind = 'agent' and id in (
            select id from set_aside union all select id from agents where standing = 'retired'
        )
    )
    group by 1, 2
)
select page_id as id, jsonb_agg(jsonb_build_object(
    'agency', agency, 'first_seen', (first_seen at time zone 'UTC')::date,
    'until', (ends[1] at time zone 'UTC')::date
) order by ends[1], first_seen, agency) as history
from posts group by page_id having count(*) > 1;

-- Every agency that lists an agent who may be at more than one.
create view shared_agents as
select distinct agent.page_id as agent_id, agency.page_id as agency_id
from (
    select page_id, unnest(listed_at) as agency_id from agent_records
    where is_current and (is_linked or cardinality(listed_at) > 1)
) as agent
join agency_records as agency on agency.id = agent.agency_id and agency.is_current;

-- The addresses of each page that may have had another. Linked records lend each other their ids.
create view former_addresses as
select distinct section, coalesce(page_id, id) as page_id,
    slug_at(slug, id, unnest(array_remove(array[id, oldest_id, page_id], null))) as slug
from (
    select section, id, oldest_id, page_id, unnest(former_slugs || slug) as slug
    from (
        select 'agents', 'agent', id, former_slugs, slug from agents
        union all
        select 'agencies', 'agency', id, former_slugs, slug from agencies
    ) as own (section, kind, id, former_slugs, slug)
    left join links using (kind, id)
    where slug is not null and (former_slugs <> '{}' or page_id is not null)
) as had;

-- When the list of an agency's agents last changed. An erased agent's row names no agency, but
-- their tombstone does, or their id is still on its roster.
create view team_changes as
select coalesce(page_id, agency_id) as agency_id, max(card_changed_on) as changed_on
from (
    select agency_id, card_changed_on from agents where agency_id is not null
    union all
    select unnest(listed_at), card_changed_on from agents where cardinality(listed_at) > 1
    union all
    select entity ->> 'last_agency', card_changed_on from agents where status = 'erased'
    union all
    select post ->> 'agency', (post ->> 'until')::date
    from agents, jsonb_array_elements(history) as post
    where jsonb_array_length(history) > 1 or agency_id is null
    union all
    select agencies.id, erased.card_changed_on
    from agencies
    cross join jsonb_array_elements_text(entity -> 'roster') as roster (id)
    join agents as erased on erased.id = roster.id and erased.status = 'erased'
    where exists (select from agents where status = 'erased')
) as members
left join links on (kind, id) = ('agency', agency_id)
group by 1;
