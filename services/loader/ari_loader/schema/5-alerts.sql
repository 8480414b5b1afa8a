create table alerts (
    id text primary key,
    seq bigint not null,
    kind text not null,
    title text not null,
    text text not null,
    at timestamptz not null
);

-- `status` is sending, sent or failed. `reason` is that of the last failure, until it is sent.
create table deliveries (
    alert text,
    channel text,
    status text not null,
    attempts int not null,
    at timestamptz not null,
    reason text,
    primary key (alert, channel)
);

-- Running totals, so that a scrape need not count every call ever made.
create table call_totals (
    budget text,
    kind text,
    outcome text,
    calls bigint not null,
    cost bigint not null,
    primary key (budget, kind, outcome)
);

create index on calls (budget, at);
