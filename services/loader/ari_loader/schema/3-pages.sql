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

-- Records that the linker has found to be out of date, or to fit several people.
create view set_aside as
select first as id, second as because_of from judgements
where kind = 'set aside' and relation = 'related';

create view unsure_pages as
select kind, coalesce(one.page_id, pair.id) as page_id, coalesce(two.page_id, other) as other_id,
    by_contact
from (
    select kind, unnest(array[first, second]), unnest(array[second, first]),
        reasons && '{one mobile,one email}'
    from judgements where relation = 'unsure'
) as pair (kind, id, other, by_contact)
left join links as one using (kind, id)
left join (select kind, id as other, page_id from links) as two using (kind, other);

-- What the record `owner` withholds holds for its page, and for each page that may be the same, by
-- a contact even at one remove. "J. Lee" may have had an order as John's, and then come to fit Jane
-- too. Such an order holds through John's own records.
create view withholding as
with records (kind, id, source, is_withheld, blanked, orders) as (
    select 'agency', id, source, is_withheld, blanked, null from agencies
    where is_withheld or blanked <> '{}'
    union all
    select 'agent', id, source, status in ('erased', 'hidden'), blanked,
        jsonb_build_array(entity -> 'hidden_order', overrides)
    from agents where status in ('erased', 'hidden') or blanked <> '{}'
), own as (
    select kind, coalesce(page_id, id) as page_id, id as owner, source, is_withheld, blanked,
        id in (select id from set_aside) and orders in (
            select orders from records where id not in (select id from set_aside)
        ) as is_copy
    from records left join links using (kind, id)
), doubted as (
    select kind, other_id as page_id, owner, source, is_withheld, blanked, by_contact, page_id as own_id
    from own join unsure_pages using (kind, page_id) where is_copy is not true
)
select kind, page_id, owner, source, is_withheld, blanked, false as is_doubted from own
union all
select kind, page_id, owner, source, is_withheld, blanked, true from doubted
union all
select kind, other_id, owner, source, is_withheld, blanked, true
from doubted join unsure_pages using (kind, page_id) where doubted.by_contact and other_id <> own_id;

-- This and `blanks` are functions so that a session plans each once, and not at each of the dozens
-- of places where a page's query comes to use it.
create function withheld_pages() returns table (kind text, page_id text)
stable rows 10 language plpgsql set search_path = ari as $$ begin
    return query select w.kind, w.page_id from withholding as w where is_withheld;
end $$;

create view withheld_pages as select kind, page_id collate "C" as page_id from withheld_pages();

create view withheld_records as
select kind, coalesce(id, page_id) as id, page_id, owner, source, is_withheld, blanked, is_doubted
from withholding left join links using (kind, page_id);

-- What would give a blanked contact away in any other field, however it is spaced.
create function pattern_of(field text, value text) returns text immutable language sql
return nullif(case
    when field in ('phone', 'mobile') then array_to_string(string_to_array(
        right(regexp_replace(regexp_replace(value, '(ext|x).*', '', 'i'), '\D', '', 'g'), 8), null
    ), '\D{0,3}')
    when field in ('email', 'website', 'street_address') or field like '%\_url' then regexp_replace(
        regexp_replace(value, '^https?://(www\.)?|/$', '', 'g'), '([^[:alnum:]])', '\\\1', 'g'
    )
end, '');

-- Each value that a blanked field has had on any record of its page. An agent's mobile is not their
-- office's either.
create view blanked_values as
with fields as (
    select kind, page_id, owner, blank.source, is_doubted, field, said,
        case when not is_doubted then coalesce(agents.profile, agencies.profile) ->> field end as value,
        agents.agency_id
    from withheld_records as blank cross join jsonb_each(blank.blanked) as fields (field, said)
    left join agents on kind = 'agent' and agents.id = blank.id
    left join agencies on kind = 'agency' and agencies.id = blank.id
), patterns as (
    select fields.*, pattern_of(field, each_value) as pattern
    from fields, unnest(array(select jsonb_array_elements_text(said)) || value) as each_value
)
select kind, page_id, owner, source, case when is_doubted then field end as field, pattern
from patterns
union
select 'agency', coalesce(links.page_id, agency_id), owner, source, null, pattern
from patterns left join links on (links.kind, id) = ('agency', agency_id) where field = 'mobile';

-- A page's own blanked fields are among its corrections.
create function blanks() returns table (kind text, page_id text, field text, pattern text)
stable rows 10 language plpgsql set search_path = ari as $$ begin
    return query select b.kind, b.page_id, b.field, b.pattern from blanked_values as b;
end $$;

create view blanks as
select kind, page_id collate "C" as page_id, array_remove(array_agg(field), null) as fields,
    string_agg(distinct pattern, '|') as pattern
from blanks() group by 1, 2;

create function without(profile jsonb, fields text[], pattern text) returns jsonb
immutable language sql
return (
    select jsonb_object_agg(key, value) from jsonb_each(profile)
    where key in ('name', 'first_name', 'last_name')
        or (key = any(fields) or value #>> '{}' ~* pattern) is not true
);

-- Agents and agencies whose every sale waits for review, or was rejected. That brings no page.
create function only_in_doubted_sales() returns table (id text)
stable rows 10 language plpgsql set search_path = ari as $$ begin
    return query select m.id from listings, unnest(agent_ids || agency_id) as party
    join mentions as m on m.id = party where doubts <> '{}' and m.listings = 0;
end $$;

-- Only what came from Domain grows too old. A seed may have Domain's listings. A record that is
-- closed still `is_trading` if its office is listed under another name.
create view agency_records as
select agencies.*, page.id as page_id, link.id is not null as is_linked, has_figures,
    has_figures and (domain_id is not null or has_feed) as knows_stock,
    case when has_figures and source = 'seed' then array[source, 'domain'] else array[source] end
        as sources,
    is_current, is_page_withheld,
    is_current or (status = 'closed' and domain_id is null and not is_page_withheld and page.id in (
        select page_id from links join agencies as successor using (id)
        where kind = 'agency' and successor.status = 'open' and successor.standing = 'listed'
    )) as is_trading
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
) as withheld (is_page_withheld)
cross join lateral (
    select status = 'open' and (source <> 'domain' or fetched_at >= oldest_allowed)
        and not is_left_out(account_type) and not is_page_withheld
        and agencies.id not in (select * from delisted)
        and agencies.id not in (select id from set_aside)
        and (standing <> 'mentioned' or agencies.id not in (select id collate "C" from only_in_doubted_sales()))
) as state (is_current);

create view agent_records as
select agents.*, page.id as page_id, link.id is not null as is_linked,
    agency.page_id as agency_page_id, agency.knows_stock, agency.sources,
    agency.has_figures and (is_named_in_sales or not has_unnamed_sales) as has_figures,
    agents.status = 'listed' and agency.is_trading and agents.source = agency.source
        and agents.id not in (select id from set_aside)
        and (agents.standing <> 'mentioned' or agents.id not in (select id collate "C" from only_in_doubted_sales()))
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
select suburb_id, page_id as agency_id, bool_or(lists_team and is_current) as lists_team,
    max(sales) as sales,
    bool_or(is_current and coalesce(
        is_primary, (select page_id from suburbs where id = office_suburb_id) = suburb_id, false
    )) as is_primary
from (
    select suburb_id, record_id, is_primary, lists_team, sales from areas where is_current
    union all
    select page_id, agency_id, false, false, 0
    from agents cross join unnest(suburb_ids) as served (id) join suburbs on suburbs.id = served.id
    where suburb_ids <> '{}' and status = 'listed'
) as claimed
join agency_records on id = record_id and (is_current or (is_trading and sales > 0))
where suburb_id not in (select id from suburb_pages where removed_at is not null)
group by suburb_id, page_id;

-- Sales that name no agency make a market too.
create view published_suburbs as
select * from described_suburbs where id in (
    select suburb_id from published_areas
    union all
    select suburb_id from areas where record_id = '' and is_current
        and suburb_id not in (select id from suburb_pages where removed_at is not null)
);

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

-- One unsure pair for any two pages, unless neither is current. `first` and `second` describe the
-- records, and `agree` and `differ` have their values.
create view duplicates as
with pairs as (
    select kind, first, second, reasons, doubts from judgements where relation = 'unsure'
), ends as (
    select kind, unnest(array[first, second]) as id from pairs
), records as (
    select 'agency' as kind, id, source, name, profile ->> 'suburb' as detail,
        standing <> 'retired' as is_current, profile as fields
    from agencies where id in (select id from ends where kind = 'agency')
    union all
    select 'agent', id, case when status = 'erased' then 'erased' else source end,
        coalesce(name, 'Someone who was erased'), agency, status <> 'erased' and standing <> 'retired',
        profile || jsonb_build_object('agency', agency)
    from agents, lateral (select (select name from agencies where id = last_agency_id)) as a (agency)
    where id in (select id from ends where kind = 'agent')
    union all
    select 'listing', id, source, concat_ws(', ', address, suburb), last_sold_on::text,
        status in ('live', 'sold'),
        jsonb_build_object(
            'address', address, 'suburb', suburb, 'date', last_sold_on, 'price', sold_price,
            'type', property_type, 'agency', (select name from agencies where id = agency_id)
        )
    from listings where id in (select id from ends where kind = 'listing')
), described as materialized (
    select kind, id, coalesce(page_id, id) as page_id, name, is_current,
        jsonb_strip_nulls(fields) as fields,
        jsonb_build_object('id', id, 'source', source, 'name', name, 'detail', detail) as record
    from records left join links using (kind, id)
)
select distinct on (
    pairs.kind, least(one.page_id, other.page_id), greatest(one.page_id, other.page_id)
) replace(kind, 'listing', 'sale') as kind, one.record as first, other.record as second, reasons,
    doubts, coalesce(agree, '{}') as agree, coalesce(differ, '{}') as differ,
    one.name || one.id || other.id as position
from pairs
join described as one using (kind)
join described as other using (kind)
cross join lateral (
    select jsonb_object_agg(key, ours.value) filter (where ours.value = theirs.value) as agree,
        jsonb_object_agg(key, jsonb_build_array(ours.value, theirs.value))
            filter (where ours.value <> theirs.value) as differ
    from jsonb_each(one.fields) as ours join jsonb_each(other.fields) as theirs using (key)
    where key not in ('profile_text', 'description') and jsonb_typeof(ours.value) <> 'boolean'
) as compared
where one.id = first and other.id = second and (one.is_current or other.is_current)
order by pairs.kind, least(one.page_id, other.page_id), greatest(one.page_id, other.page_id),
    cardinality(reasons) desc, one.is_current and other.is_current desc, one.id, other.id;
