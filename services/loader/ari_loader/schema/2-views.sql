create view api_errors as
select token, run, key, at, endpoint, status, attempt, reason as message,
    state in ('retry', 'pending') as will_retry
from calls where verdict <> 'ok' or state in ('failed', 'abandoned');

-- A run that never recorded its end is alive for as long as it has a session here.
create view run_states as
select id, seq, command, services, settings, started_at, ended_at, reason,
    coalesce(status, case
        when exists (select from pg_stat_activity where application_name = 'ari ' || id)
        then 'running' else 'crashed'
    end) as status
from runs;

-- The built-in list, or the suburbs that records name, only stand in until a list is imported.
create view wanted_suburbs as
select * from suburbs
where origin in ('imported', 'seed') or searched_at is not null
    or not exists (select from suburbs where origin = 'imported');

-- Every search that once gave this agency has stopped giving it, as happens when it is archived.
create view delisted as
select agency_id from found_areas as old
where not is_current
    and not exists (select from found_areas where agency_id = old.agency_id and is_current);

create function is_delisted(agency text) returns boolean stable language sql
return exists (select from delisted where agency_id = agency);

-- A reader sets ari.max_age_days and ari.sales_until for its session. Time runs to the log's
-- newest event, and not to the clock, so that one log always gives one export.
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

-- Only what came from Domain grows too old. A seed may have Domain's listings.
create view published_agencies as
select agencies.*, has_figures, has_figures and domain_id is not null as knows_stock,
    case when has_figures and source = 'seed' then array[source, 'domain'] else array[source] end
        as sources
from agencies, dates, lateral (
    select figures_at is not null and (domain_id is null or figures_at >= oldest_allowed)
) as figures (has_figures)
where status = 'open' and (source <> 'domain' or fetched_at >= oldest_allowed)
    and id not in (select * from delisted);

create view published_agents as
select agents.*, agency.knows_stock, agency.sources,
    agency.has_figures and (is_named_in_sales or not has_unnamed_sales) as has_figures
from agents join published_agencies as agency on agency.id = agency_id, dates
where agents.status = 'listed' and agents.source = agency.source
    and (agents.source <> 'domain' or agents.fetched_at >= oldest_allowed);

create view areas as
select suburb_id, agency_id, is_primary, true as lists_team, 0 as sales, is_current, changed_on
from found_areas
union all
select suburb_id, agency_id, is_primary, lists_team, sales, is_current, changed_on
from imported_areas;

-- An agency also works wherever one of its agents does.
create view published_areas as
select suburb_id, agency_id, bool_or(lists_team) as lists_team, max(sales) as sales,
    bool_or(coalesce(is_primary, office_suburb_id = suburb_id, false)) as is_primary
from (
    select suburb_id, agency_id, is_primary, lists_team, sales from areas where is_current
    union all
    select unnest(suburb_ids), agency_id, false, false, 0 from agents
    where suburb_ids <> '{}' and status = 'listed'
) as claimed
join published_agencies on id = agency_id
group by suburb_id, agency_id;

create view published_suburbs as
select * from suburbs where id in (select suburb_id from published_areas);

-- How much of each suburb's harvest is done. An agency that has closed needs no more calls.
create view suburb_progress as
select suburbs.id, searched_at is not null as searched,
    count(agency_id) as agencies,
    count(agency_id) filter (where status <> 'closed' and fetched_at is null)
        as rosters_missing,
    count(agency_id) filter (where status = 'open' and not entity ? 'listings_at')
        as listings_missing
from suburbs
left join found_areas on suburb_id = suburbs.id and is_current
left join agencies on agencies.id = agency_id
group by suburbs.id;

-- The functions below look only at the listings of `scope`'s agencies, or of all if it is null.
-- That is how a few pages are made without reading every listing.

-- `sold`: a residential sale of the period. Sydney is a day ahead of UTC for part of each day, so
-- a sale may be dated tomorrow. A listing that no longer counts is here for `changed_on`.
create function judged_listings(scope text[]) returns table (
    id text, agency_id text, agent_ids text[], suburb text, state text, postcode text,
    suburb_id text, sold boolean, for_sale boolean, for_rent boolean, counts boolean,
    price bigint, days_on_market int, changed_on date
) stable language sql begin atomic
    with period as materialized (
        select oldest_allowed, period_start - 1 as year_ago,
            period_end + (not period_is_fixed)::int as last_day
        from dates
    ), sellers as materialized (
        select id, profile ? 'hides_prices' as hides_prices,
            status = 'open' and id not in (select * from delisted) as trading
        from agencies, period
        where status in ('open', 'closed') and (domain_id is null or figures_at >= oldest_allowed)
            and (scope is null or id = any(scope))
    )
    select listings.id, agency_id, agent_ids, suburb, listings.state, listings.postcode,
        coalesce(
            suburbs.id,
            (select id from suburbs where id = regexp_replace(suburb_id, '-\d{4}$', '')),
            suburb_id
        ),
        sold, live and listing_type = 'sale', live and listing_type = 'rent', sold or live,
        case when (sold or live) and not hides_prices then sold_price end,
        case when sold or live then days_on_market end,
        greatest(
            listings.changed_on,
            case when sold_date <= (select year_ago from period)
                then (sold_date + interval '12 months')::date end
        )
    from (
        select listings.*, hides_prices, status = 'live' and trading as live,
            (status = 'sold' and listing_type = 'sale' and sold_date > (select year_ago from period)
                and sold_date <= (select last_day from period)) is true as sold
        from listings join sellers on sellers.id = agency_id
        where coalesce(channel, 'residential') = 'residential'
            and (scope is null or agency_id = any(scope))
        -- Or `sold` and `live` would be worked out again wherever they are used.
        offset 0
    ) as listings
    left join suburbs on suburbs.id = suburb_id;
end;

-- Whom each listing counts for. An agent keeps their sales when they move, but not their stock.
create function credits_from(kind text, scope text[]) returns table (
    owner text, lead boolean, id text, suburb text, state text, suburb_id text, sold boolean,
    for_sale boolean, for_rent boolean, counts boolean, price bigint, days_on_market int,
    changed_on date
) stable language sql begin atomic
    select agency_id, true, id, suburb, state, suburb_id,
        sold, for_sale, for_rent, counts, price, days_on_market, changed_on
    from judged_listings(scope) where kind = 'agency'
    union all
    (
        select distinct on (contact, listing.id)
            contact, contact = agent_ids[1], listing.id, suburb, state, suburb_id,
            sold, for_sale, for_rent, counts, price, days_on_market, changed_on
        from (select *, unnest(agent_ids) as contact from judged_listings(scope)) as listing
        join (select id, agency_id, profile ? 'hides_sales' as hides_sales from agents offset 0)
            as agents on agents.id = contact
        where kind = 'agent' and case when sold then not hides_sales
            else not counts or agents.agency_id = listing.agency_id end
        order by contact, listing.id, counts desc, contact = agent_ids[1] desc, price nulls first,
            listing.agency_id
    )
    union all
    (
        select distinct on (id, suburb_id) suburb_id, true, id, suburb, state, suburb_id,
            sold, for_sale, for_rent, counts, price, days_on_market, changed_on
        from judged_listings(scope) where kind = 'suburb'
        order by id, suburb_id, counts desc, price nulls first, agency_id
    );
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

-- When the list of an agency's agents last changed. An erased agent's row names no agency, but
-- their tombstone does, or their id is still on its roster.
create view team_changes as
select agency_id, max(card_changed_on) as changed_on
from (
    select agency_id, card_changed_on from agents where agency_id is not null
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
group by agency_id;
