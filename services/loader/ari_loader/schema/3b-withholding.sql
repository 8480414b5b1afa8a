-- What an erasure, a hide or a blank keeps out, of its own page and of any that may be the same.

-- Records that the linker has found to be out of date, or to fit several people.
create view set_aside as
select first as id, second as because_of from judgements
where kind = 'set aside' and relation = 'related';

-- In parts that indexes serve, since there may be a great many pairs and few pages are asked about.
create view unsure_pages as
with pairs (kind, id, other, reasons) as not materialized (
    select kind, first, second, reasons from judgements where relation = 'unsure'
    union all
    select kind, second, first, reasons from judgements where relation = 'unsure'
)
select kind, page_id,
    coalesce((select page_id from links where (kind, id) = (pair.kind, other)), other) as other_id,
    reasons && '{one mobile,one email}' as by_contact
from (
    select kind, id as page_id, other, reasons from pairs
    where not exists (select from links where (kind, id) = (pairs.kind, pairs.id))
    union all
    select kind, page_id, other, reasons from links join pairs using (kind, id)
) as pair;

-- What the record `owner` withholds holds for its page, and for each page that may be the same, by
-- a contact even at one remove. "J. Lee" may have had an order as John's, and then come to fit Jane
-- too. Such an order holds through John's own records.
create view withholding as
with records (kind, id, source, is_withheld, blanked, orders) as (
    select 'agency', id, source, is_withheld, blanked, null from agencies
    where is_withheld or blanked <> '{}'
    union all
    select 'agent', id, source, status in ('erased', 'hidden'), blanked,
        jsonb_build_array(entity -> 'hidden_order', overrides)
    from agents where status in ('erased', 'hidden') or blanked <> '{}'
), own as (
    select kind, coalesce(page_id, id) as page_id, id as owner, source, is_withheld, blanked,
        id in (select id from set_aside) and orders in (
            select orders from records where id not in (select id from set_aside)
        ) as is_copy
    from records left join links using (kind, id)
), doubted as (
    select kind, other_id as page_id, owner, source, is_withheld, blanked, by_contact, page_id as own_id
    from own join unsure_pages as pair using (kind, page_id)
    where is_copy is not true
        and pair.kind in ('agency', 'agent') and pair.page_id = any(array(select page_id from own))
)
select kind, page_id, owner, source, is_withheld, blanked, false as is_doubted from own
union all
select kind, page_id, owner, source, is_withheld, blanked, true from doubted
union all
select kind, other_id, owner, source, is_withheld, blanked, true
from doubted join unsure_pages as pair using (kind, page_id)
where doubted.by_contact and other_id <> own_id and pair.kind in ('agency', 'agent')
    and pair.page_id = any(array(select page_id from doubted where by_contact));

-- This and others here are functions so that a session plans each once, and not at each of the dozens
-- of places where a page's query comes to use it.
create function withheld_pages() returns table (kind text, page_id text)
stable rows 10 language plpgsql set search_path = ari
set enable_nestloop = on set max_parallel_workers_per_gather = 0 as $$ begin
    return query select w.kind, w.page_id from withholding as w where is_withheld;
end $$;

create view withheld_pages as select kind, page_id collate "C" as page_id from withheld_pages();

create view withheld_records as
select kind, coalesce(id, page_id) as id, page_id, owner, source, is_withheld, blanked, is_doubted
from withholding left join links using (kind, page_id);

-- What would give a blanked contact away in any other field, however it is spaced.
create function pattern_of(field text, value text) returns text immutable language sql
return nullif(case
    when field in ('phone', 'mobile') then array_to_string(string_to_array(
        right(regexp_replace(regexp_replace(value, '(ext|x).*', '', 'i'), '\D', '', 'g'), 8), null
    ), '\D{0,3}')
    when field in ('email', 'website', 'street_address') or field like '%\_url' then regexp_replace(
        regexp_replace(value, '^https?://(www\.)?|/$', '', 'g'), '([^[:alnum:]])', '\\\1', 'g'
    )
end, '');

-- Each value that a blanked field has had on any record of its page. An agent's mobile is not their
-- office's either.
create view blanked_values as
with fields as (
    select kind, page_id, owner, blank.source, is_doubted, field, said,
        case when not is_doubted then coalesce(agents.profile, agencies.profile) ->> field end as value,
        agents.agency_id
    from withheld_records as blank cross join jsonb_each(blank.blanked) as fields (field, said)
    left join agents on kind = 'agent' and agents.id = blank.id
    left join agencies on kind = 'agency' and agencies.id = blank.id
), patterns as (
    select fields.*, pattern_of(field, each_value) as pattern
    from fields, unnest(array(select jsonb_array_elements_text(said)) || value) as each_value
)
select kind, page_id, owner, source, case when is_doubted then field end as field, pattern
from patterns
union
select 'agency', coalesce(links.page_id, agency_id), owner, source, null, pattern
from patterns left join links on (links.kind, id) = ('agency', agency_id) where field = 'mobile';

-- A page's own blanked fields are among its corrections.
create function blanks() returns table (kind text, page_id text, field text, pattern text)
stable rows 10 language plpgsql set search_path = ari
set enable_nestloop = on set max_parallel_workers_per_gather = 0 as $$ begin
    return query select b.kind, b.page_id, b.field, b.pattern from blanked_values as b;
end $$;

create view blanks as
select kind, page_id collate "C" as page_id, array_remove(array_agg(field), null) as fields,
    string_agg(distinct pattern, '|') as pattern
from blanks() group by 1, 2;

create function without(profile jsonb, fields text[], pattern text) returns jsonb
immutable language sql
return (
    select jsonb_object_agg(key, value) from jsonb_each(profile)
    where key in ('name', 'first_name', 'last_name')
        or (key = any(fields) or value #>> '{}' ~* pattern) is not true
);
