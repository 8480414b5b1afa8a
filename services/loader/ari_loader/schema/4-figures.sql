-- Sales and listings, counted for each page.
--
-- These functions look only at the listings of the agency records in `scope`, or of all if it is
-- null. That is how a few pages are made without reading every listing.

-- Each report that is or may be of a sale that another report is of, with that sale.
create view reports_of_sales as
select id, page_id as sale_id from links where kind = 'listing'
union all
select coalesce(id, unsure.page_id), other_id
from unsure_pages as unsure left join links using (kind, page_id) where kind = 'listing';

-- Domain does not say whether a missing price is hidden or unknown, so it counts as hidden.
create view hidden_prices as
select sale_id as id from reports_of_sales join listings using (id)
where hides_price or (source = 'domain' and status = 'sold' and sold_price is null)
    or agency_id in (select id from agencies where overrides ? 'hides_prices');

create view hidden_addresses as
select sale_id as id from reports_of_sales join listings using (id) where address is null;

-- A sale that several agencies report is that of the best report. A list's office beats a name.
create view claimed_sales as
select link.page_id as id, first(
    coalesce(office.page_id, agency_id) order by standing = 'mentioned', rank, listings.id, agency_id
) as agency_id
from (
    select id, page_id from links where kind = 'listing'
    union all
    select id, id from contested_sales
    where not exists (select from links where (kind, id) = ('listing', contested_sales.id))
) as link
join listings using (id)
join source_ranks using (source)
join agencies on agencies.id = agency_id
left join links as office on (office.kind, office.id) = ('agency', agency_id)
where listings.status = 'sold'
group by link.page_id having count(distinct coalesce(office.page_id, agency_id)) > 1;

-- A feed need not say when a listing ends.
create view sold_elsewhere as
select unnest(array[first, second]) as id from judgements
where kind = 'listing' and relation = 'related';

-- `id` is the same for every report of one listing, and the best has the lowest `precedence`.
-- `sold`: a residential sale of the period. Sydney is a day ahead of UTC for part of each day, so
-- a sale may be dated tomorrow. A listing that no longer counts is here for `changed_on`. A feed's
-- live listing stops counting after 180 days without a message. A sale that names no agency counts
-- as a hidden agency's does.
create function judged_listings(scope text[]) returns table (
    id text, precedence int, agency_id text, agency_record_id text, agent_ids text[], suburb text,
    state text, suburb_id text, sold boolean, for_sale boolean, for_rent boolean, counts boolean,
    price bigint, days_on_market int, changed_on date, is_withheld boolean, source text,
    sold_date date, address text, property_type text, bedrooms float, report_id text
) stable language sql begin atomic
    with period as materialized (
        select today - 180 as last_heard, period_start - 1 as year_ago, period_end + (not period_is_fixed)::int as last_day
        from dates
    ), sellers as materialized (
        select id, page_id, rank, is_page_withheld,
            page_id in (select page_id from agency_records where profile ? 'hides_prices')
                as hides_prices,
            status <> 'closed' and id not in (select * from delisted) as trading
        from agency_records join source_ranks using (source)
        where status in ('open', 'closed', 'hidden') and has_figures
            and (scope is null or id = any(scope))
        union all
        select '', '', 4000, true, false, false
    )
    select listings.id,
        case when is_hidden then 0 when sold_price is null then 10000 + rank
            else 2 * rank + (report_id in (select id from set_aside))::int end,
        listings.page_id, agency_id, agent_ids, suburb, listings.state,
        coalesce(
            suburbs.page_id,
            (select id from suburb_pages where id = left(suburb_id, -5) and postcode is null),
            suburb_id
        ),
        sold, live and listing_type = 'sale', live and listing_type = 'rent', sold or live,
        case when (sold or live) and not is_hidden then sold_price end,
        case when sold or live then days_on_market end,
        greatest(
            listings.changed_on,
            case when sold_date <= (select year_ago from period)
                then (sold_date + interval '12 months')::date end
        ),
        is_page_withheld, source, sold_date, address, property_type, bedrooms, report_id
    from (
        select coalesce(link.page_id, listings.id) as id, rank, listings.agency_id,
            coalesce(
                case when source <> 'domain' and not is_joint and sellers.id <> '' then claim.agency_id end,
                sellers.page_id
            ) as page_id,
            agent_ids, suburb, state, suburb_id, listing_type, sold_price, sold_date,
            is_page_withheld, source, property_type, bedrooms, listings.id as report_id,
            case when coalesce(link.page_id, listings.id) not in (select * from hidden_addresses)
                then address end as address,
            days_on_market, changed_on,
            status = 'live' and trading and listings.id not in (select * from sold_elsewhere)
                and (heard_on < (select last_heard from period)) is not true as live,
            hides_prices or hides_price or (source = 'domain' and sold_price is null)
                or coalesce(link.page_id, listings.id) in (select * from hidden_prices) as is_hidden,
            (status = 'sold' and listing_type = 'sale' and sold_date > (select year_ago from period)
                and listings.id not in (select id from excluded_sales)
                and sold_date <= (select last_day from period)) is true as sold
        from listings join sellers on sellers.id = listings.agency_id
        left join links as link on (link.kind, link.id) = ('listing', listings.id)
        left join claimed_sales as claim on claim.id = coalesce(link.page_id, listings.id)
        where coalesce(channel, 'residential') = 'residential'
            and (scope is null or listings.agency_id = any(scope))
        -- Or `sold` and `live` would be worked out again wherever they are used.
        offset 0
    ) as listings
    left join suburbs on suburbs.id = suburb_id;
end;

-- Whom each listing counts for, once. An agent keeps their sales when they move, but not their
-- stock. A hidden agency's listings count only for their suburbs, whose markets have not changed.
create function credits_from(kind text, scope text[]) returns table (
    owner text, lead boolean, id text, suburb text, state text, suburb_id text, sold boolean,
    for_sale boolean, for_rent boolean, counts boolean, price bigint, days_on_market int,
    changed_on date, source text, sold_date date, address text, property_type text, bedrooms float,
    agency_id text, agent_ids text[]
) stable language sql begin atomic
    select distinct on (owner collate "C", id collate "C") owner, lead, id, suburb, state, suburb_id,
        sold, for_sale, for_rent, counts, price, days_on_market, changed_on, source, sold_date,
        address, property_type, bedrooms, agency_id, agent_ids
    from (
        select agency_id as owner, true as lead, * from judged_listings(scope) where kind = 'agency'
        union all
        select suburb_id, true, * from judged_listings(scope) where kind = 'suburb'
        union all
        select agent.page_id, contact = agent_ids[1], listing.*
        from judged_listings(scope) as listing
        cross join unnest(agent_ids) as contact
        join (
            select id, agency_id, coalesce(page_id, id) as page_id,
                bool_or(profile ? 'hides_sales') over (partition by coalesce(page_id, id))
                    as hides_sales
            from agents left join (select * from links where links.kind = 'agent') as link using (id)
        ) as agent on agent.id = contact
        where kind = 'agent' and case when sold then not hides_sales
            else not counts or agent.agency_id = agency_record_id end
    ) as credits
    where kind = 'suburb' or not is_withheld
    order by owner collate "C", id collate "C", sold desc, counts desc, lead desc, precedence, price,
        agency_record_id collate "C", report_id collate "C";
end;

-- A terrace is a house, and a townhouse a unit. Land and the like are neither.
create function dwelling_of(property_type text) returns text immutable language sql
return case
    when lower(property_type collate "C") in (
        'house', 'semidetached', 'semi-detached', 'duplex', 'terrace', 'acreage',
        'acreagesemirural'
    ) then 'house'
    when lower(property_type collate "C") in (
        'unit', 'apartmentunitflat', 'newapartments', 'townhouse', 'villa', 'studio', 'penthouse'
    ) then 'unit'
end;

-- An average of fewer than three says little, and is left null.
create function if_three(count bigint, average float) returns numeric immutable language sql
return case when count >= 3 then round(average::numeric) end;

-- How a sale names its sellers: agencies by their pages' ids, and agents by their records'.
create function agency_refs() returns jsonb stable language sql
return (
    select jsonb_object_agg(id, jsonb_build_object('id', id, 'slug', slug, 'name', name))
    from published_agencies
);

create function agent_refs(scope text[]) returns jsonb stable language sql
return (
    select jsonb_object_agg(
        coalesce(link.id, page.id), jsonb_build_object('id', page.id, 'slug', slug, 'name', name)
    )
    from published_agents as page
    left join links as link on (kind, page_id) = ('agent', page.id)
    where not profile ? 'hides_sales' and (scope is null or coalesce(link.id, page.id) in (
        select unnest(agent_ids) from listings where agency_id = any(scope)
    ))
);

-- Houses and units are not known where there are sales and none has a type.
create function figures_from(kind text, scope text[]) returns table (
    owner text, sales bigint, lead_sales bigint, joint_sales bigint,
    priced_sales bigint, total_value numeric, mean_price numeric, median_price numeric,
    median_days_on_market numeric, current_listings bigint, current_rentals bigint,
    houses json, units json, sales_by_quarter bigint[], recent_sales json[], sources text[],
    changed_on date
) stable language sql begin atomic
    select owner,
        count(*) filter (where sold),
        count(*) filter (where sold and lead),
        count(*) filter (where sold and not lead),
        count(price),
        sum(price),
        if_three(count(price), avg(price)),
        if_three(count(price), percentile_cont(0.5) within group (order by price)),
        if_three(count(days_on_market), percentile_cont(0.5) within group (order by days_on_market)),
        count(*) filter (where for_sale),
        count(*) filter (where for_rent),
        case when bool_or(sold and property_type is not null) or not bool_or(sold) then json_build_object(
            'sales', count(*) filter (where dwelling = 'house'),
            'priced_sales', count(price) filter (where dwelling = 'house'),
            'median_price', if_three(
                count(price) filter (where dwelling = 'house'),
                percentile_cont(0.5) within group (order by price) filter (where dwelling = 'house')
            )
        ) end,
        case when bool_or(sold and property_type is not null) or not bool_or(sold) then json_build_object(
            'sales', count(*) filter (where dwelling = 'unit'),
            'priced_sales', count(price) filter (where dwelling = 'unit'),
            'median_price', if_three(
                count(price) filter (where dwelling = 'unit'),
                percentile_cont(0.5) within group (order by price) filter (where dwelling = 'unit')
            )
        ) end,
        array[
            count(*) filter (where quarter = 0), count(*) filter (where quarter = 1),
            count(*) filter (where quarter = 2), count(*) filter (where quarter = 3)
        ],
        (array_agg(json_build_object(
            'id', id, 'date', sold_date, 'address', address, 'suburb', suburb,
            'property_type', property_type, 'bedrooms', bedrooms, 'price', price,
            'agency', (select agency_refs()) -> agency_id,
            'agents', array(
                select ref from unnest(agent_ids) as contact,
                    jsonb_extract_path((select agent_refs(scope)), contact) as ref
                where ref is not null
            )
        ) order by sold_date desc, id collate "C") filter (where sold))[:50],
        array_agg(distinct source) filter (where counts and kind = 'suburb'),
        max(changed_on)
    from (
        select *, case when sold then dwelling_of(property_type) end as dwelling,
            case when sold then width_bucket(sold_date, (
                select array[
                    period_start + interval '3 months', period_start + interval '6 months',
                    period_start + interval '9 months'
                ]::date[] from dates
            )) end as quarter
        from credits_from(kind, scope)
        -- Or `dwelling` and `quarter` would be worked out again wherever they are used.
        offset 0
    ) as credits
    group by owner;
end;

create function local_figures_from(kind text, scope text[]) returns table (
    owner text, suburb_id text, suburb text, state text, sales bigint,
    lead_sales bigint, total_value numeric, current_listings bigint, current_rentals bigint
) stable language sql begin atomic
    select owner, suburb_id, min(suburb), min(state),
        count(*) filter (where sold),
        count(*) filter (where sold and lead),
        sum(price),
        count(*) filter (where for_sale),
        count(*) filter (where for_rent)
    from credits_from(kind, scope) where counts and suburb_id is not null
    group by owner, suburb_id;
end;
