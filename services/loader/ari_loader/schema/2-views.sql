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

-- The population in an operator's list comes before the Census's, and the built-in one after it.
create view described_suburbs as
select id, harvest_id, name, name_key, state, postcode, domain_id, search_volume, median_price,
    latitude, longitude, origin, searched_at, removed_at, figures as census,
    source as census_source,
    coalesce(
        case when origin = 'imported' then population end, (figures ->> 'population')::bigint,
        population
    ) as population,
    greatest(suburb_pages.changed_on, census.changed_on) as changed_on
from suburb_pages left join census on place = name_key || '-' || lower(state);

-- A reader sets ari.states for its session.
create function is_harvested(state text) returns boolean stable language sql
return state = any(string_to_array(
    nullif(current_setting('ari.states', true), ''), ','
)) is not false;

-- The built-in list, or the suburbs that records name, only stand in until a list is imported.
-- A page is searched for under one of its rows, and under any other that has been before.
create view wanted_suburbs as
select own.id, page_id, page.name, page.state, own.postcode, page.population, page.search_volume,
    page.median_price, census, own.searched_at,
    case when own.id = harvest_id then page.domain_id else own.domain_id end as domain_id
from suburbs as own join described_suburbs as page on page.id = page_id
where own.removed_at is null and is_harvested(page.state) and (
    own.searched_at is not null or own.id = harvest_id and (
        page.origin in ('imported', 'seed')
        or not exists (select from suburbs where origin = 'imported')
    )
);

-- The agencies that are current in any row of each suburb's page.
create view harvested_areas as
select distinct own.id as suburb_id, agency_id
from suburbs as own
join suburbs as other using (page_id)
join found_areas on found_areas.suburb_id = other.id and is_current;

-- Domain's records name no suburb for a page, but they can tell the postcode of one that lacks it.
create view domain_postcodes as
select page.id, mode() within group (order by right(suburb_id, 4)) as postcode
from (
    select suburb_id from listings where source = 'domain'
    union all
    select office_suburb_id from agencies where source = 'domain'
) as given
join suburb_pages as page on page.postcode is null and page.id = left(suburb_id, -5)
where right(suburb_id, 4) ~ '^\d+$' and exists (select from suburb_pages where postcode is null)
group by page.id;

-- Agencies that were found only in states that are not harvested.
create view out_of_state_agencies as
select agency_id from found_areas join suburbs on id = suburb_id
where is_current and current_setting('ari.states', true) <> ''
group by agency_id having not bool_or(is_harvested(state));

-- Every search that once gave this agency has stopped giving it, as happens when it is archived.
create view delisted as
select agency_id from found_areas as old
where not is_current
    and not exists (select from found_areas where agency_id = old.agency_id and is_current);

create function is_delisted(agency text) returns boolean stable language sql
return exists (select from delisted where agency_id = agency);

-- Whether the settings leave out this type of Domain account. Any other record has no type.
create function is_left_out(account_type text) returns boolean stable language sql
return (account_type <> all(string_to_array(
    coalesce(current_setting('ari.domain_account_types', true), 'residential,none'), ','
))) is true;

-- How much of each suburb's harvest is done. An agency that has closed needs no more calls.
create view suburb_progress as
select suburbs.id, page.searched_at is not null as searched,
    count(agency_id) as agencies,
    count(agency_id) filter (where status <> 'closed' and fetched_at is null)
        as rosters_missing,
    count(agency_id) filter (where status = 'open' and not entity ? 'listings_at'
        and not is_left_out(account_type)) as listings_missing
from suburbs
join suburb_pages as page on page.id = page_id
left join harvested_areas on suburb_id = suburbs.id
left join agencies on agencies.id = agency_id
group by suburbs.id, page.id;

-- What has changed `since` the records were last compared. Raise the number in `basis` when the
-- rules change. Domain's ids are never joined by a rule, so alone they have nothing to compare.
-- Nothing may be published while `has_strangers`: an import may have brought someone withheld.
create view awaited_linking as
select newest as through, s.since, wanted as basis, s.since < imported_seq as has_strangers
from linking, checkpoint, concat('3 ', log_id, (select ' ' || max(seq) from undos)) as wanted,
    lateral (select case when basis = wanted then compared_seq else 0 end) as s (since),
    greatest(changed_seq, (select max(last_event) from agents)) as newest
where newest > since and (
    exists (select from agencies where domain_id is null)
    or exists (select from mentions where id = '')
    or exists (select from agents where status = 'erased')
);

-- The events by which the operator agreed that a source of the directory should lose records.
create view agreed_losses as
select imports.source, coalesce(undos.seq, imports.seq) as seq
from imports left join undos on import_id = id
where credit is not null and (is_forced or undos.seq is not null);

-- How each file stood when it was last read, by an import that finished or that changed nothing.
create view latest_files as
select distinct on (path, source, kind) * from files_read
where import_id is null or import_id in (select id from imports)
order by path, source, kind, seq desc;

-- Of the values that can be doubted. An undo may bring back others, which nobody has believed.
create function sale_digest(id text, day date, price bigint, suburb text) returns text
stable language sql
return left(md5(jsonb_build_array(id, day, price, suburb)::text), 12);

-- With any report that has been linked to one of them since the order.
create view excluded_sales as
select id, received from sale_exclusions where excluded
union
select other.id, received from sale_exclusions
join links as own on (own.kind, own.id) = ('listing', sale_exclusions.id)
join links as other on (other.kind, other.page_id) = ('listing', own.page_id)
where excluded;
