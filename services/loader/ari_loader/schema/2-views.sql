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

-- The built-in list only stands in until one is imported.
create view wanted_suburbs as
select * from suburbs
where origin <> 'built-in' or searched_at is not null
    or not exists (select from suburbs where origin = 'imported');

-- Every search that once gave this agency has stopped giving it, as happens when it is archived.
create function is_delisted(agency bigint) returns boolean stable language sql
return (select coalesce(not bool_or(is_current), false) from links where agency_id = agency);

-- A reader sets ari.max_age_days for its session. Age runs to the log's newest event, and
-- not to the clock, so that one log always gives one export.
create view dates as
select (newest_fact_at at time zone 'UTC')::date as today,
    coalesce(
        newest_event_at - make_interval(
            days => nullif(nullif(current_setting('ari.max_age_days', true), '')::int, 0)
        ),
        '-infinity'
    ) as oldest_allowed
from checkpoint;

create view published_agencies as
select agencies.*, coalesce(figures_at >= oldest_allowed, false) as has_figures
from agencies, dates
where status = 'open' and (seeded or fetched_at >= oldest_allowed) and not is_delisted(id);

create view published_agents as
select agents.*, agency.has_figures
from agents join published_agencies as agency on agency.id = agency_id, dates
where agents.status = 'listed' and agents.seeded = agency.seeded
    and (agents.seeded or agents.fetched_at >= oldest_allowed);

create view published_links as
select suburb_id, agency_id, coalesce(is_primary, office_suburb_id = suburb_id, false) as is_primary
from links join published_agencies on id = agency_id
where is_current;

create view published_suburbs as
select * from suburbs where id in (select suburb_id from published_links);

-- How much of each suburb's harvest is done. An agency that has closed needs no more calls.
create view suburb_progress as
select suburbs.id, searched_at is not null as searched,
    count(agency_id) as agencies,
    count(agency_id) filter (where status <> 'closed' and (fetched_at is null or seeded))
        as rosters_missing,
    count(agency_id) filter (where status = 'open' and not dossier ? 'listings_at')
        as listings_missing
from suburbs
left join links on suburb_id = suburbs.id and is_current
left join agencies on agencies.id = agency_id
group by suburbs.id;

-- Residential sales of the last 12 months, and what is on the market now. Sydney is a day ahead
-- of UTC for part of each day, so a sale may be dated tomorrow.
create view counted_listings as
select listings.id, agency_id, agent_ids, suburb, state, postcode,
    coalesce(
        (select id from suburbs where id = suburb_id),
        (select id from suburbs where id = regexp_replace(suburb_id, '-\d{4}$', '')),
        suburb_id
    ) as suburb_id,
    listings.status = 'sold' as sold,
    listings.status = 'live' and listing_type = 'sale' as for_sale,
    listings.status = 'live' and listing_type = 'rent' as for_rent,
    case when not profile ? 'hides_prices' then sold_price end as price,
    days_on_market
from listings join agencies on agencies.id = agency_id, dates
where agencies.status in ('open', 'closed') and figures_at >= oldest_allowed
    and coalesce(channel, 'residential') = 'residential'
    and case listings.status
        when 'sold' then listing_type = 'sale'
            and sold_date > today - interval '12 months' and sold_date <= today + 1
        when 'live' then agencies.status = 'open' and not is_delisted(agency_id)
    end;

-- Whom each listing counts for. An agent keeps their sales when they move, but not their stock.
create view credits as
select 'agency' as kind, agency_id::text as owner, true as lead, listing.*
from counted_listings as listing
union all
(
    select distinct on (listing.id, agents.id) 'agent', agents.id::text, position = 1, listing.*
    from counted_listings as listing
    cross join unnest(agent_ids) with ordinality as contact (id, position)
    join agents on agents.id = contact.id
    where case when sold then not profile ? 'hides_sales'
        else agents.agency_id = listing.agency_id end
    order by listing.id, agents.id, position, price nulls first
)
union all
(
    select distinct on (id) 'suburb', suburb_id, true, listing.*
    from counted_listings as listing
    order by id, price nulls first, agency_id
);

-- An average of fewer than three says little, and is left null.
create view figures as
select kind, owner,
    count(*) filter (where sold) as sales,
    count(*) filter (where sold and lead) as lead_sales,
    count(*) filter (where sold and not lead) as joint_sales,
    count(price) as priced_sales,
    sum(price) as total_value,
    case when count(price) >= 3 then round(avg(price)) end as mean_price,
    case when count(price) >= 3
        then round(percentile_cont(0.5) within group (order by price)::numeric) end as median_price,
    case when count(days_on_market) >= 3
        then round(percentile_cont(0.5) within group (order by days_on_market)::numeric) end
        as median_days_on_market,
    count(*) filter (where for_sale) as current_listings,
    count(*) filter (where for_rent) as current_rentals
from credits group by kind, owner;

create view local_figures as
select kind, owner, suburb_id, min(suburb) as suburb, min(state) as state,
    count(*) filter (where sold) as sales,
    count(*) filter (where sold and lead) as lead_sales,
    sum(price) as total_value,
    count(*) filter (where for_sale) as current_listings,
    count(*) filter (where for_rent) as current_rentals
from credits where kind <> 'suburb' and suburb_id is not null
group by kind, owner, suburb_id;
