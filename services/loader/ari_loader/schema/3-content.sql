-- Page text. A `page` is a key such as 'agency-12'.

create table texts (
    page text primary key,
    token bigint not null,
    written_on date not null,
    writing jsonb not null
);

-- A pin that was taken out keeps its row, so that an older order cannot put it back.
create table pins (page text primary key, received timestamptz not null, pinned jsonb);

create table rewrites (page text primary key, seq bigint not null);

create table research (
    page text primary key,
    token bigint not null,
    identity text not null,
    findings jsonb not null
);

create table traffic (
    page text primary key,
    imported_at timestamptz not null,
    clicks bigint not null,
    impressions bigint not null
);

create table model_replies (
    token bigint primary key,
    at timestamptz not null,
    work text not null,
    model text not null,
    input_tokens bigint,
    output_tokens bigint,
    searches bigint not null,
    cost bigint not null,
    rejection text
);

-- The last event that could change what is to be written. Writing it is not one.
create table content_inputs (seq bigint not null);
insert into content_inputs values (0);
