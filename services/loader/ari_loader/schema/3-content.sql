-- Page text. A `page` is a key such as 'agency-12'.

create table texts (
    page text primary key,
    token bigint not null,
    written_on date not null,
    writing jsonb not null
);

-- A page's newest held text. It is settled once `texts` has this token or a later one.
create table held_texts (
    page text primary key,
    token bigint not null,
    writing jsonb not null,
    unsupported jsonb not null
);

create table rejections (
    page text,
    digest text,
    at timestamptz not null,
    primary key (page, digest)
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
    token bigint not null,
    at timestamptz not null,
    work text not null,
    model text not null,
    input_tokens bigint,
    output_tokens bigint,
    searches bigint not null,
    cost bigint not null,
    rejection text,
    held boolean not null,
    primary key (token, work)
);

create table model_batches (
    batch text primary key,
    token bigint not null,
    pages jsonb not null,
    reserved bigint not null,
    day_end timestamptz not null,
    model text,
    prices jsonb
);

create table collected_batches (batch text primary key, unspent bigint not null);

-- One whose results cannot be read is given up, or its pages would wait for ever.
create view open_batches as
select batch from model_batches
where batch not in (select batch from collected_batches)
    and not exists (
        select from work_items
        where kind = 'batch_results' and target = batch and (held or state = 'failed')
    );

-- The basis on which each page was last put in a batch.
create table batched_pages (
    page text primary key,
    token bigint not null,
    batch text not null,
    basis text not null
);

-- The last event that could change what is to be written. Writing it is not one.
create table content_inputs (seq bigint not null);
insert into content_inputs values (0);
