-- Which records are current, and the pages that they make.

-- A reader sets ari.max_age_days, ari.sales_until and ari.source_order for its session. Time runs
-- to the log's newest event, and not to the clock, so that one log always gives one export.
create view dates as
select today, period_end, (period_end - interval '12 months')::date + 1 as period_start,
    sales_until is not null as period_is_fixed,
    coalesce(
        newest_event_at - make_interval(
            days => nullif(nullif(current_setting('ari.max_age_days', true), '')::int, 0)
        ),
        '-infinity'
    ) as oldest_allowed
from checkpoint,
    lateral (select (newest_fact_at at time zone 'UTC')::date) as t (today),
    lateral (select nullif(current_setting('ari.sales_until', true), '')::date) as s (sales_until),
    lateral (select coalesce(sales_until, today)) as p (period_end);

-- The lowest comes first: those that the setting names, then Domain, own data and open data.
create view source_ranks as
select name as source, coalesce(
    array_position(string_to_array(current_setting('ari.source_order', true), ','), name), 1000 + rank
) as rank
from (
    select 'domain', 0 union all select 'seed', 1
    union all select name, 1 + is_open_data::int from sources where name <> 'seed'
) as usual (name, rank);

-- One record that is hidden, or has opted out, keeps back its whole page.
create view withheld_pages as
select kind, page_id from links
where case kind
    when 'agency' then id in (select id from agencies where is_withheld)
    when 'agent' then id in (select id from agents where status in ('erased', 'hidden'))
end;

-- Only what came from Domain grows too old. A seed may have Domain's listings.
create view agency_records as
select agencies.*, page.id as page_id, link.id is not null as is_linked, has_figures,
    has_figures and (domain_id is not null or has_feed) as knows_stock,
    case when has_figures and source = 'seed' then array[source, 'domain'] else array[source] end
        as sources,
    status = 'open' and (source <> 'domain' or fetched_at >= oldest_allowed)
        and not is_left_out(account_type)
        and agencies.id not in (select * from delisted) and not is_page_withheld as is_current,
    is_page_withheld
from agencies
left join links as link on (link.kind, link.id) = ('agency', agencies.id)
cross join dates
cross join lateral (select coalesce(link.page_id, agencies.id)) as page (id)
cross join lateral (
    select figures_at is not null and (domain_id is null or figures_at >= oldest_allowed)
        and not is_left_out(account_type)
) as figures (has_figures)
cross join lateral (
    select is_withheld or page.id in (select page_id from withheld_pages where kind = 'agency')
) as withheld (is_page_withheld);

create view agent_records as
select agents.*, page.id as page_id, link.id is not null as is_linked,
    agency.page_id as agency_page_id, agency.knows_stock, agency.sources,
    agency.has_figures and (is_named_in_sales or not has_unnamed_sales) as has_figures,
    agents.status = 'listed' and agency.is_current and agents.source = agency.source
        and (agents.source <> 'domain' or agents.fetched_at >= oldest_allowed) as is_current
from agents
join agency_records as agency on agency.id = agency_id
left join links as link on (link.kind, link.id) = ('agent', agents.id)
cross join dates
cross join lateral (select coalesce(link.page_id, agents.id)) as page (id)
where page.id not in (select page_id from withheld_pages where kind = 'agent');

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

-- A page of one record is that record. On any other, a field takes a correction if there is one,
-- and else the value from the best current record that has one. A sale outlasts its record.
create view published_agencies as
select id, slug, name, profile, source, sources, office_suburb_id, updated_on, has_figures,
    knows_stock, changed_on, card_changed_on
from agency_records where is_current and not is_linked
union all
select page_id,
    first(slug_at(slug, id, page_id) order by name_rank) filter (where is_current),
    first(name order by name_rank) filter (where is_current),
    jsonb_strip_nulls(
        overlaid(profile order by precedence desc) filter (where is_current)
        || coalesce(newest_values(array_agg(overrides) filter (where overrides <> '{}')), '{}')
    ),
    first(source order by precedence) filter (where is_current),
    joined(sources) filter (where is_current or has_figures),
    first(office_suburb_id order by precedence) filter (where is_current),
    max(updated_on) filter (where is_current),
    bool_or(has_figures), bool_or(knows_stock), max(changed_on), max(card_changed_on)
from agency_records join source_ranks using (source),
    lateral (select row(rank, -last_change, id)) as p (precedence),
    lateral (select row(-order_of(overrides, 'name'), precedence)) as n (name_rank)
where is_linked group by page_id having bool_or(is_current);

-- An agent's main agency is that of their best record, and a list beats a mention in a sale.
create view published_agents as
select id, slug, name, profile, source, sources, agency_page_id as agency_id, history, suburb_ids,
    updated_on, has_figures, knows_stock, changed_on, card_changed_on
from agent_records where is_current and not is_linked
union all
select page_id,
    first(slug_at(slug, id, page_id) order by name_rank) filter (where is_current),
    first(name order by name_rank) filter (where is_current),
    jsonb_strip_nulls(
        overlaid(profile order by precedence desc) filter (where is_current)
        || coalesce(newest_values(array_agg(overrides) filter (where overrides <> '{}')), '{}')
    ),
    first(source order by precedence) filter (where is_current),
    joined(sources) filter (where is_current or has_figures),
    first(agency_page_id order by listed_at = '{}', precedence) filter (where is_current),
    first(history order by history = '[]', precedence) filter (where is_current),
    joined(suburb_ids) filter (where is_current),
    max(updated_on) filter (where is_current),
    bool_or(has_figures), bool_or(knows_stock), max(changed_on), max(card_changed_on)
from agent_records join source_ranks using (source),
    lateral (select row(rank, -last_change, id)) as p (precedence),
    greatest(order_of(overrides, 'first_name'), order_of(overrides, 'last_name')) as renamed,
    lateral (select row(-renamed, precedence)) as n (name_rank)
where is_linked group by page_id having bool_or(is_current);

-- Every agency that lists an agent who may be at more than one.
create view shared_agents as
select distinct agent.page_id as agent_id, agency.page_id as agency_id
from (
    select page_id, unnest(listed_at) as agency_id from agent_records
    where is_current and (is_linked or cardinality(listed_at) > 1)
) as agent
join agency_records as agency on agency.id = agent.agency_id and agency.is_current;

-- Every address that a page may have had. Linked records have lent each other their ids.
create view addresses as
select distinct section, coalesce(page_id, id) as page_id,
    slug_at(slug, id, unnest(array_remove(array[id, oldest_id, page_id], null))) as slug
from (
    select 'agents', 'agent', id, unnest(former_slugs || slug) from agents where slug is not null
    union all
    select 'agencies', 'agency', id, unnest(former_slugs || slug) from agencies
    where slug is not null
) as own (section, kind, id, slug)
left join links using (kind, id);

create view areas as
select coalesce(suburbs.page_id, suburb_id) as suburb_id, agency_id as record_id,
    coalesce(links.page_id, agency_id) as agency_id, is_primary, lists_team, sales, is_current,
    claimed.changed_on
from (
    select suburb_id, agency_id, is_primary, true as lists_team, 0 as sales, is_current, changed_on
    from found_areas
    union all
    select suburb_id, agency_id, is_primary, lists_team, sales, is_current, changed_on
    from imported_areas
) as claimed
left join suburbs on suburbs.id = suburb_id
left join links on (kind, links.id) = ('agency', agency_id);

-- An agency also works wherever one of its agents does.
create view published_areas as
select suburb_id, page_id as agency_id, bool_or(lists_team) as lists_team, max(sales) as sales,
    bool_or(coalesce(
        is_primary, (select page_id from suburbs where id = office_suburb_id) = suburb_id, false
    )) as is_primary
from (
    select suburb_id, record_id, is_primary, lists_team, sales from areas where is_current
    union all
    select page_id, agency_id, false, false, 0
    from agents cross join unnest(suburb_ids) as served (id) join suburbs on suburbs.id = served.id
    where suburb_ids <> '{}' and status = 'listed'
) as claimed
join agency_records on id = record_id and is_current
where suburb_id not in (select id from suburb_pages where removed_at is not null)
group by suburb_id, page_id;

create view published_suburbs as
select * from described_suburbs where id in (select suburb_id from published_areas);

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

-- One unsure pair for any two pages. `first` and `second` describe the records.
create view duplicates as
with records as not materialized (
    select 'agency' as kind, id, source, name, profile ->> 'suburb' as detail, status from agencies
    union all
    select 'agent', id, source, name, (select name from agencies where id = agency_id), status
    from agents
), described as not materialized (
    select kind, id, coalesce(page_id, id) as page_id, name,
        jsonb_build_object('id', id, 'source', source, 'name', name, 'detail', detail) as record
    from records left join links using (kind, id) where status not in ('closed', 'left')
)
select distinct on (
    kind, least(one.page_id, other.page_id), greatest(one.page_id, other.page_id)
) kind, one.record as first, other.record as second, reasons, doubts,
    one.name || one.id || other.id as position
from judgements
join described as one using (kind)
join described as other using (kind)
where relation = 'unsure' and one.id = first and other.id = second
order by kind, least(one.page_id, other.page_id), greatest(one.page_id, other.page_id),
    cardinality(reasons) desc, one.id, other.id;
