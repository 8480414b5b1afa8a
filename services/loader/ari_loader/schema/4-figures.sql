-- Sales and listings, counted for each page.
--
-- These functions look only at the listings of the agency records in `scope`, or of all if it is
-- null. That is how a few pages are made without reading every listing.

-- Domain does not say whether a missing price is hidden or unknown, so it counts as hidden.
create view hidden_sales as
select page_id from links join listings using (id)
where kind = 'listing' and (
    hides_price or (source = 'domain' and status = 'sold' and sold_price is null)
    or agency_id in (select id from agencies where overrides -> 'hides_prices' = 'true')
);

-- `id` is the same for every report of one listing, and the best has the lowest `precedence`.
-- `sold`: a residential sale of the period. Sydney is a day ahead of UTC for part of each day, so
-- a sale may be dated tomorrow. A listing that no longer counts is here for `changed_on`.
create function judged_listings(scope text[]) returns table (
    id text, precedence int, agency_id text, agency_record_id text, agent_ids text[], suburb text,
    state text, suburb_id text, sold boolean, for_sale boolean, for_rent boolean, counts boolean,
    price bigint, days_on_market int, changed_on date
) stable language sql begin atomic
    with period as materialized (
        select period_start - 1 as year_ago, period_end + (not period_is_fixed)::int as last_day
        from dates
    ), sellers as materialized (
        select id, page_id, rank,
            page_id in (select page_id from agency_records where profile ? 'hides_prices')
                as hides_prices,
            status = 'open' and id not in (select * from delisted) as trading
        from agency_records join source_ranks using (source)
        where status in ('open', 'closed') and has_figures and (scope is null or id = any(scope))
    )
    select listings.id,
        case when is_hidden then 0 when sold_price is null then 10000 + rank else rank end,
        page_id, agency_id, agent_ids, suburb, listings.state,
        coalesce(
            suburbs.id,
            (select id from suburbs where id = regexp_replace(suburb_id, '-\d{4}$', '')),
            suburb_id
        ),
        sold, live and listing_type = 'sale', live and listing_type = 'rent', sold or live,
        case when (sold or live) and not is_hidden then sold_price end,
        case when sold or live then days_on_market end,
        greatest(
            listings.changed_on,
            case when sold_date <= (select year_ago from period)
                then (sold_date + interval '12 months')::date end
        )
    from (
        select coalesce(link.page_id, listings.id) as id, sellers.page_id, rank, agency_id,
            agent_ids, suburb, state, suburb_id, listing_type, sold_price, sold_date,
            days_on_market, changed_on, status = 'live' and trading as live,
            hides_prices or hides_price or (source = 'domain' and sold_price is null)
                or (link.page_id in (select * from hidden_sales)) is true as is_hidden,
            (status = 'sold' and listing_type = 'sale' and sold_date > (select year_ago from period)
                and listings.id not in (select id from excluded_sales)
                and sold_date <= (select last_day from period)) is true as sold
        from listings join sellers on sellers.id = agency_id
        left join links as link on (link.kind, link.id) = ('listing', listings.id)
        where coalesce(channel, 'residential') = 'residential'
            and (scope is null or agency_id = any(scope))
        -- Or `sold` and `live` would be worked out again wherever they are used.
        offset 0
    ) as listings
    left join suburbs on suburbs.id = suburb_id;
end;

-- Whom each listing counts for, once. An agent keeps their sales when they move, but not their stock.
create function credits_from(kind text, scope text[]) returns table (
    owner text, lead boolean, id text, suburb text, state text, suburb_id text, sold boolean,
    for_sale boolean, for_rent boolean, counts boolean, price bigint, days_on_market int,
    changed_on date
) stable language sql begin atomic
    select distinct on (owner collate "C", id collate "C") owner, lead, id, suburb, state, suburb_id,
        sold, for_sale, for_rent, counts, price, days_on_market, changed_on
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
    order by owner collate "C", id collate "C", sold desc, counts desc, lead desc, precedence, price,
        agency_record_id collate "C";
end;

-- An average of fewer than three says little, and is left null.
create function figures_from(kind text, scope text[]) returns table (
    owner text, sales bigint, lead_sales bigint, joint_sales bigint,
    priced_sales bigint, total_value numeric, mean_price numeric, median_price numeric,
    median_days_on_market numeric, current_listings bigint, current_rentals bigint,
    changed_on date
) stable language sql begin atomic
    select owner,
        count(*) filter (where sold),
        count(*) filter (where sold and lead),
        count(*) filter (where sold and not lead),
        count(price),
        sum(price),
        case when count(price) >= 3 then round(avg(price)) end,
        case when count(price) >= 3
            then round(percentile_cont(0.5) within group (order by price)::numeric) end,
        case when count(days_on_market) >= 3
            then round(percentile_cont(0.5) within group (order by days_on_market)::numeric) end,
        count(*) filter (where for_sale),
        count(*) filter (where for_rent),
        max(changed_on)
    from credits_from(kind, scope) group by owner;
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
