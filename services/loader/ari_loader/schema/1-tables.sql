create table checkpoint (
    log_id text not null,
    version text not null,
    seq bigint not null default 0,
    -- The last events that changed the directory, and the list of suburbs.
    directory_seq bigint not null default 0,
    suburbs_seq bigint not null default 0,
    newest_fact_at timestamptz,
    newest_event_at timestamptz
);

-- Never the message itself, which may be about a person. It is still in the log.
create table quarantine (seq bigint primary key, subject text not null, reason text not null);

-- Work and its cost

create table work (
    key text primary key,
    kind text not null,
    service text not null,
    budget text not null,
    args jsonb not null,
    priority float not null,
    cost bigint not null,
    revision bigint not null,
    updated_at timestamptz not null,
    state text not null,
    attempts int not null,
    retry_at timestamptz,
    reason text,
    began bigint not null,
    cursor jsonb,
    bookmark jsonb,
    held boolean not null,
    seq bigint not null,
    cause text,
    trace text
);
create index on work (kind, state);

create table budgets (
    name text primary key,
    limits jsonb not null,
    seq bigint not null,
    window_end timestamptz not null,
    spent bigint not null,
    money bigint not null,
    near_reset bigint not null,
    reported bigint,
    unreported bigint not null,
    leases jsonb not null,
    settled_by_second jsonb not null,
    last_issued_at timestamptz not null,
    health jsonb not null
);

create table overrides (
    id bigint primary key,
    target text not null,
    priority bigint not null,
    accepted_at timestamptz not null,
    estimated_calls bigint not null,
    estimated_finish timestamptz,
    expires_at timestamptz,
    status text not null,
    ended_at timestamptz,
    calls bigint not null,
    failures bigint not null,
    keys text[] not null,
    trace text
);

-- One row for each claimed token. `state` is that of its work afterwards.
create table calls (
    token bigint primary key,
    run text not null,
    key text not null,
    kind text not null,
    budget text not null,
    at timestamptz not null,
    sent boolean not null,
    state text not null,
    endpoint text,
    status int,
    verdict text,
    attempt int,
    reason text,
    cost bigint not null
);
create index on calls (run);
create index on calls (key) where verdict = 'doubted';

create table runs (
    id text primary key,
    seq bigint not null,
    command text not null,
    services text[] not null,
    settings jsonb not null,
    started_at timestamptz not null,
    ended_at timestamptz,
    status text,
    reason text
);

create table answers (
    seq bigint primary key,
    received timestamptz not null,
    name text not null,
    accepted boolean not null,
    message text not null,
    candidates text[] not null,
    at timestamptz not null,
    command bigint not null,
    event jsonb not null
);

create table explanations (
    received timestamptz primary key,
    agent_id text,
    reason text,
    requester text
);

-- The directory

-- A row for each name, state and postcode that a source gave. Records and searches refer to these.
-- `records` counts the offices and sales that give it so, and `named_by` has their sources.
-- `published_since` is the event at which it first stood for a page.
create table suburbs (
    id text primary key,
    name text not null,
    name_key text not null,
    state text not null,
    postcode text,
    domain_id bigint,
    population bigint,
    search_volume bigint,
    median_price bigint,
    latitude float,
    longitude float,
    origin text not null,
    searched_at timestamptz,
    locator_refused_at timestamptz,
    removed_at timestamptz,
    listed_at timestamptz,
    page_id text not null,
    records bigint not null,
    sale_records bigint not null,
    named_by text[] not null,
    published_since bigint
);
create index on suburbs (name_key);
create index on suburbs (page_id);
create index on suburbs (locator_refused_at) where locator_refused_at is not null;

-- The rows that are one suburb, taken together. `harvest_id` is the one to search Domain for.
create table suburb_pages (
    id text primary key,
    harvest_id text not null,
    name text not null,
    name_key text not null,
    state text not null,
    postcode text,
    domain_id bigint,
    population bigint,
    search_volume bigint,
    median_price bigint,
    latitude float,
    longitude float,
    origin text not null,
    searched_at timestamptz,
    removed_at timestamptz,
    changed_on date
);
create index on suburb_pages (name_key);

-- `place` is a suburb's id without its postcode.
create table census (
    place text primary key,
    source text not null,
    figures jsonb,
    changed_on date not null
);

-- An area is a suburb where an agency works. These are the ones that the harvest follows: each
-- was found by the search in `route`, or named in a seed. One that `is_removed` was current until
-- its suburb was removed.
create table found_areas (
    suburb_id text,
    agency_id text collate "C",
    is_primary boolean,
    is_current boolean not null,
    is_removed boolean not null,
    route text not null,
    token bigint not null,
    value float,
    primary key (suburb_id, agency_id)
);
create index on found_areas (agency_id);

-- Those that follow from imported records. Without `lists_team`, it is only known to sell there.
create table imported_areas (
    agency_id text collate "C",
    suburb_id text,
    is_primary boolean not null,
    lists_team boolean not null,
    sales bigint not null,
    is_current boolean not null,
    changed_on date not null,
    primary key (agency_id, suburb_id)
) with (fillfactor = 50);

-- In agencies and agents, `entity` is all that was said and the other columns follow from it.
-- `last_change` is the event in which a file last said something new of it. It ranks the records
-- of a page, which must not take turns at each refresh, repetition or correction.
-- `standing` is listed, mentioned or retired, whether or not it is hidden. `blanked` has the values
-- of each blanked field. `keys`, `home` and `spell` find the records to compare.
-- A row with a `domain_id` is one that Domain can be asked about, as a seed is.
create table agencies (
    id text collate "C" primary key,
    domain_id bigint,
    source text not null,
    status text not null,
    name text,
    slug text,
    former_slugs text[] not null,
    profile jsonb not null,
    overrides jsonb not null,
    since bigint not null,
    last_event bigint not null,
    last_change bigint not null,
    standing text not null,
    listed_from timestamptz,
    imported_at timestamptz,
    blanked jsonb not null,
    suburb_ids text[] not null,
    office_suburb_id text,
    place text,
    contacts text[] not null,
    keys int[] not null,
    roster_size int not null,
    account_type text,
    fetched_at timestamptz,
    updated_on date,
    figures_at timestamptz,
    has_unnamed_sales boolean not null,
    has_feed boolean not null,
    is_withheld boolean not null,
    entity jsonb not null
);

create table agents (
    id text collate "C" primary key,
    domain_id bigint,
    source text not null,
    status text not null,
    name text,
    slug text,
    former_slugs text[] not null,
    profile jsonb not null,
    overrides jsonb not null,
    since bigint not null,
    last_event bigint not null,
    last_change bigint not null,
    standing text not null,
    listed_from timestamptz,
    imported_at timestamptz,
    blanked jsonb not null,
    suburb_ids text[] not null,
    agency_id text collate "C",
    last_agency_id text collate "C",
    last_named timestamptz,
    contacts text[] not null,
    keys int[] not null,
    listed_at text[] collate "C" not null,
    history jsonb not null,
    fetched_at timestamptz,
    updated_on date,
    is_named_in_sales boolean not null,
    entity jsonb not null
);
-- The rows are wide, and with these columns published agents are counted from the index alone.
create index on agents (agency_id) include (id, status, source, fetched_at);
-- And with these, teams and the holders of keys are found.
create index on agents (last_agency_id) include (id, keys, since);
create index on agents (id) where suburb_ids <> '{}';
create index on agents (since) where status = 'erased';
create index on agents (last_event);
create index on agents (id) where blanked <> '{}';

-- A listing that two agencies share has a row for each, and one that names none has the agency ''.
-- A sale with `doubts` has the status held or rejected. One that its source took back `is_retired`.
create table listings (
    agency_id text collate "C",
    id text collate "C",
    source text not null,
    token bigint not null default 0,
    is_retired boolean not null default false,
    suburb_id text,
    status text not null,
    listing_type text,
    channel text,
    agent_ids text[] collate "C" not null default '{}',
    property_type text,
    address text,
    suburb text,
    state text,
    postcode text,
    bedrooms float,
    bathrooms float,
    carspaces float,
    land_area_sqm float,
    list_price bigint,
    sold_price bigint,
    listed_date date,
    sold_date date,
    hides_price boolean not null default false,
    conjunction_ids text[] not null default '{}',
    hidden_home int[] not null default '{}',
    is_joint boolean not null default false,
    doubts text[] not null default '{}',
    days_on_market int,
    history text,
    heard_on date,
    last_sold_on date,
    withholds boolean not null,
    last_event bigint not null,
    home int,
    other_home int,
    door int,
    spell int,
    primary key (agency_id, id)
);

-- All are small, since a large index would slow every import. Thousands share each `last_event`.
create index on listings (last_event);
create index on listings (other_home) where other_home is not null;
create index on listings (id) where doubts <> '{}';

-- Sales that one file has given for several agencies.
create table contested_sales (id text collate "C" primary key);

-- How many current listings name each imported agent or agency, and the last sale that ever did.
-- Each week changes much of this and of the other totals, which is quickest with room in each page.
create table mentions (
    id text collate "C" primary key,
    listings bigint not null,
    last_sale date,
    last_event bigint not null
) with (fillfactor = 50);

-- Current listings from files. `price_levels` sums `price_level`, in thousandths.
create table suburb_totals (
    source text,
    agency_id text collate "C",
    suburb_id text,
    listings bigint not null,
    sales bigint not null,
    priced bigint not null,
    price_levels bigint not null,
    primary key (source, agency_id, suburb_id)
) with (fillfactor = 50);

-- By the id of each report. One that is put back keeps its row, so that an older order cannot win.
create table sale_exclusions (
    id text collate "C" primary key,
    received timestamptz not null,
    excluded boolean not null
);

-- Links

-- An operator's were `received`.
create table judgements (
    kind text,
    first text collate "C",
    second text collate "C",
    relation text not null,
    reasons text[] not null,
    doubts text[] not null,
    sources text[] not null,
    seq bigint not null,
    received timestamptz,
    primary key (kind, first, second)
);
create index on judgements (kind, second);
create index on judgements (kind) where relation in ('unsure', 'related');

-- Only records that share a page are here. `oldest_id` is the page's id before Domain joined it.
create table links (
    kind text,
    id text collate "C",
    page_id text collate "C" not null,
    oldest_id text collate "C" not null,
    primary key (kind, id)
);
create index on links (kind, page_id);

-- The last event that the rules must look at, and the last that they have. A person's events count
-- by `agents.last_event` instead, since an erasure deletes them and no table may remember them.
create table linking (
    changed_seq bigint not null default 0,
    imported_seq bigint not null default 0,
    compared_seq bigint not null default 0,
    basis text not null default ''
);
insert into linking default values;

-- How far the log has been swept for the erased, any deletions under way, and how many records have
-- lost older versions.
create table sweeping (swept_seq bigint not null, found_seq bigint not null, trimmed int not null);
insert into sweeping values (0, 0, 0);

-- Imports

-- Sources that have been imported. Domain is not among them.
create table sources (
    name text primary key,
    credit jsonb not null,
    is_open_data boolean not null,
    imported_at timestamptz not null
);

create table imports (
    id text primary key,
    seq bigint not null,
    at timestamptz not null,
    source text not null,
    kind text not null,
    credit jsonb,
    records jsonb not null,
    is_forced boolean not null
);

create table undos (
    import_id text primary key,
    seq bigint not null,
    at timestamptz not null,
    source text not null
);

-- Each time that a file was read. With no `import_id` it changed nothing.
create table files_read (
    seq bigint,
    at timestamptz not null,
    import_id text,
    source text not null,
    kind text not null,
    is_watched boolean not null,
    path text,
    digest text not null,
    rows bigint not null,
    skipped bigint not null,
    notes bigint not null,
    problems text[] not null,
    refusal text,
    primary key (path, seq)
);

-- The events of imports that have not finished, as they are in the log. A party is an agency or
-- an agent.
create table pending_records (
    seq bigint primary key,
    import_id text not null,
    at timestamptz not null,
    subject text not null,
    data bytea not null,
    is_party boolean not null,
    is_listings boolean not null
);
alter table pending_records alter data set storage external;
