-- name: awaited
select through, since, basis from awaited_linking

-- name: plan_each_time
-- The same statement is given ten ids or a hundred thousand, and only a known array is hashed.
set local plan_cache_mode = force_custom_plan; set local work_mem = '64MB'

-- name: agency
select id, source, domain_id is not null as is_domain, standing, listed_from, imported_at, since,
    greatest(case when domain_id is null and overrides = '{}' then last_change else last_event end, bereft)
        as last_edit,
    profile - '{description,logo_url,domain_profile_url}'::text[] as profile,
    keys, place, contacts,
    array_remove(suburb_ids || office_suburb_id, null) as suburb_ids,
    coalesce(served, '{}') as served, coalesce(names, '{}') as names, coalesce(initials, '{}') as initials,
    coalesce(listings, 0) as sales
from agencies
left join (
    select record_id as id, array_agg(suburb_id) as served from areas where is_current group by 1
) as areas using (id)
left join (
    select last_agency_id as id, array_agg(keys[1]) as names, array_agg(keys[2]) as initials
    from agents where keys <> '{}' and since > 0 group by 1
) as teams using (id)
left join (
    select last_agency_id as id, max(since) as bereft from agents where status = 'erased' group by 1
) as erasures using (id)
left join (select id, listings from mentions) as mentions using (id)
where since > 0 and keys <> '{}'

-- name: changed_agencies
-- Since the event $1, in themselves, their people, their sales or what an operator says of them.
select array(
    select id from agencies where last_event > $1
    union
    select last_agency_id from agents where last_event > $1 and last_agency_id is not null
    union
    select last_agency_id from agents where status = 'erased' and since > $1 and last_agency_id is not null
    union
    select agency_id from listings where last_event > $1 and agency_id <> ''
    union
    select unnest(array[first, second]) from judgements
    where kind = 'agency' and received is not null and seq > $1
)

-- name: shared_sales
select one.agency_id, other.agency_id, count(distinct one.id)
from (select * from listings where status = 'sold' and source <> 'domain') as one
join (select * from listings where status = 'sold') as other using (door)
where (one.agency_id < other.agency_id or other.source = 'domain') and one.agency_id <> other.agency_id
    and one.agency_id <> '' and not (one.is_joint or other.is_joint)
    and abs(one.sold_date - other.sold_date) <= 31
    and coalesce(one.sold_price = other.sold_price, one.sold_date = other.sold_date)
group by 1, 2

-- name: changed_agents
-- Since the event $1, or at the agencies $2. An unsure pair with one of the phrases $3 may have
-- been settled by anyone's change. Those of one name come together, as they may be one.
select array(
    select id from agents where id in (
        select id from agents
        where last_event > $1 and (standing <> 'mentioned' or last_change > $1 or overrides <> '{}')
        union all
        select id from agents where status = 'erased' and since > $1
        union all
        select id from agents where last_agency_id in (
            select unnest($2::text[]) union all
            select id from agencies
            where case when domain_id is null then last_change else last_event end > $1
        )
        union all
        select unnest(array[first, second]) from judgements
        where kind = 'agent' and received is not null and seq > $1
        union all
        select first from judgements where kind = 'agent' and relation = 'unsure' and reasons || doubts && $3
        union all
        select id from set_aside join agents using (id) left join mentions using (id)
        where greatest(agents.last_event, mentions.last_event) > $1
        union all
        select min(id) from (
            select id as listing, unnest(agent_ids) as id from listings
            where last_event > $1 and cardinality(agent_ids) > 1
        ) as named join links using (id)
        where kind = 'agent' group by listing, page_id having count(distinct id) > 1
    )
    order by keys[2]
)

-- name: agent
-- Someone who has left is compared as they were at their last agency.
select id, source, domain_id is not null as is_domain, standing, listed_from, imported_at, since,
    case when domain_id is null and overrides = '{}' then last_change else last_event end as last_edit,
    last_naming(standing, last_named, (select last_sale from mentions where mentions.id = agents.id))
        as last_named,
    last_agency_id as agency, contacts, keys,
    profile ->> 'first_name' as first_name, profile ->> 'last_name' as last_name
from agents
where ($1::text[] is null or id = any($1)) and since > 0 and status <> 'erased'
    and last_agency_id is not null

-- name: agent_holding
select coalesce(array_agg(id), '{}') from (select id, unnest(keys) as key from agents) as held
where key = any($1)

-- name: erased
select array(select entity from agents where status = 'erased' order by id)

-- name: cleared
select id, other from (
    select unnest(array[first, second]) as id, unnest(array[second, first]) as other
    from judgements where kind = 'agent' and relation = 'different'
) as parted
where other in (select id from agents where status = 'erased')

-- name: named_together
-- Two of the agents $1 whom one listing of their agencies, $2, names.
select distinct one, other
from (
    select agent_ids from listings where agency_id = any($2) and cardinality(agent_ids) > 1
) as joint,
    unnest(agent_ids) as one, unnest(agent_ids) as other
where one < other and one in (select unnest($1::text[])) and other in (select unnest($1::text[]))

-- name: already_compared
-- How far the rules have come, and the records that they have kept back as perhaps erased.
select compared_seq, array(
    select unnest(array[first, second]) from judgements
    where kind = 'agent' and relation = 'unsure' and exists (
        select from agents where id in (first, second) and status = 'erased'
    )
) from linking

-- name: listings_have_changed
select exists (select from listings where last_event > $1)
    or exists (select from judgements where kind = 'listing' and received is not null and seq > $1)

-- name: origins
-- For each agency: whether it has both a feed and rows, and whether any sale withholds something,
-- or in a file its address.
select agency_id, 1 + (bool_or(heard_on is null) and bool_or(heard_on is not null))::int,
    bool_or(withholds), bool_or(withholds and (home is null or address is null) and source <> 'domain')
from listings where last_sold_on is not null and agency_id <> '' group by agency_id

-- name: changed_listings
-- Those since the event $1 that could match another, as any at the agencies $2 could. The agencies
-- $3 have been linked anew.
with changed as materialized (
    select id, agency_id, home, other_home, last_event > $1 as is_new from listings
    where last_event > $1 or agency_id = any($3)
)
select array(
    select id from (
        select id, agency_id from changed where is_new and home in (
            select home from listings where home in (select home from changed where is_new)
            group by home having count(*) > 1 and bool_or(source <> 'domain')
        )
        union
        select id, agency_id from changed where is_new and other_home is not null
        union
        select id, agency_id from changed where is_new and home in (
            select other_home from listings where other_home is not null
        )
        union
        select id, agency_id from changed where agency_id in (select unnest($2::text[]))
        union
        select id, agency_id from changed
        where id in (select unnest(array[first, second]) from judgements where kind = 'listing')
        union
        select unnest(array[first, second]), '' from judgements
        where kind = 'listing' and received is not null and seq > $1
    ) as seeds
    order by agency_id
)

-- name: listing
-- One that has been taken back still withholds. A home may be listed again soon after its sale.
-- Two sales that name no agency do not have one agency.
select distinct on (id) id, source, source = 'domain' as is_domain,
    case when status in ('live', 'sold') then 'listed' else 'retired' end as standing,
    last_event as last_edit, heard_on is not null as is_from_feed, suburb_id, address,
    coalesce(nullif(agency_id, ''), id) as agency,
    listing_type = 'rent' is true as is_rental,
    coalesce(dwelling_of(property_type), lower(property_type)) as kind, bedrooms, sold_price as price,
    case when status <> 'live' then last_sold_on end as sold_date,
    coalesce(listed_date, coalesce(heard_on, changed_on) - 120) as listed_on,
    withholds, home, other_home, door, spell
from listings
where id in (select unnest($1::text[]))
    and (status = 'live' or (last_sold_on is not null and (status = 'sold' or withholds)))
order by id, status not in ('live', 'sold'), agency_id

-- name: listing_holding
select array(select id from listings where home = any($1) or other_home = any($1) or spell = any($1))

-- name: agency_relations
select first, second, relation from judgements where kind = 'agency' and relation <> 'different'

-- name: judgements
select first, second, relation, seq, received is not null, reasons, doubts, sources
from judgements join unnest($2::text[]) as id on first = id where kind = $1
union all
select first, second, relation, seq, received is not null, reasons, doubts, sources
from judgements join unnest($2::text[]) as id on second = id where kind = $1

-- name: withheld_by
-- What other records withhold for the sake of source $1 (or of its records $3), or of the agents $2:
-- whether each is to be hidden, and its fields to blank.
with records as not materialized (
    select 'agent' as kind, id, source, status, profile, entity ? 'hidden' as is_hidden, blanked
    from agents
    union all
    select 'agency', id, source, status, profile, entity ? 'hidden', blanked from agencies
), wanted as (
    select reached.kind, reached.id, owner.is_hidden, field
    from withheld_records as reached
    join records as owner on (owner.kind, owner.id) = (reached.kind, reached.owner)
    left join jsonb_object_keys(reached.blanked) as field on true
    where reached.source = $1 and (reached.owner = any($3)) is not false
    union all
    select kind, id, false, key from (
        select kind, coalesce(id, page_id) as id, pattern
        from blanked_values left join links using (kind, page_id)
        where (source = $1 and (owner = any($3)) is not false) or (owner = any($2) and kind = 'agency')
    ) as reached
    join records using (kind, id)
    cross join jsonb_each_text(profile)
    where value ~* pattern and key not in ('name', 'first_name', 'last_name')
)
select kind, id, bool_or(wanted.is_hidden and not records.is_hidden),
    coalesce(array_agg(distinct field) filter (where not blanked ? field), '{}')
from wanted join records using (kind, id)
where (source is distinct from $1 or id <> all($3)) and status <> 'erased'
group by kind, id order by kind, id

-- name: keeping_back
-- The withheld pages that keep back the page of the record $2, if it withholds nothing itself.
with own as (select coalesce((select page_id from links where (kind, id) = ($1, $2)), $2) as page_id),
hidden as (select page_id from withholding where kind = $1 and is_withheld and not is_doubted)
select array(
    select other_id from unsure_pages join own using (page_id)
    where kind = $1 and other_id in (select * from hidden) and page_id not in (select * from hidden)
)

-- name: source_of
select id, source from agents where $1 = 'agent' and id = any($2) and status <> 'erased'
union all
select id, source from agencies where $1 = 'agency' and id = any($2)
union all
select id, source from listings where $1 = 'listing' and id = any($2)

-- name: merged
select first, second, received, reasons <> '{}' from judgements
where kind = $1 and first = any($2) and relation = 'same' and received is not null
