-- One unsure pair for any two pages, unless neither is current. `first` and `second` describe the
-- records, and `agree` and `differ` have their values. Only the `most` that are asked for are compared.
create function duplicates(most bigint, skip bigint) returns table (
    kind text, first jsonb, second jsonb, reasons text[], doubts text[], agree jsonb, differ jsonb
) stable language sql set work_mem = '64MB' begin atomic
with pairs as (
    select kind, first, second, reasons, doubts from judgements where relation = 'unsure'
), ends as (
    select kind, unnest(array[first, second]) as id from pairs
), records as (
    select 'agency' as kind, id, source, name, profile ->> 'suburb' as detail,
        standing <> 'retired' as is_current, profile as fields
    from agencies where id in (select id from ends where kind = 'agency')
    union all
    select 'agent', id, case when status = 'erased' then 'erased' else source end,
        coalesce(name, 'Someone who was erased'), agency, status <> 'erased' and standing <> 'retired',
        profile || jsonb_build_object('agency', agency)
    from agents
    left join (select id as last_agency_id, name as agency from agencies) as office using (last_agency_id)
    where id in (select id from ends where kind = 'agent')
    union all
    select 'listing', id, source, concat_ws(', ', address, suburb), last_sold_on::text,
        status in ('live', 'sold'),
        jsonb_build_object(
            'address', address, 'suburb', suburb, 'date', last_sold_on, 'price', sold_price,
            'type', property_type, 'agency', (select name from agencies where id = agency_id)
        )
    from listings where id in (select id from ends where kind = 'listing')
), described as materialized (
    select kind, id, coalesce(page_id, id) as page_id, source, name, detail, is_current, fields
    from records left join links using (kind, id)
), best as (
    select distinct on (pairs.kind, least(one.page_id, other.page_id), greatest(one.page_id, other.page_id))
        pairs.*, one.name || one.id || other.id as position
    from pairs join described as one using (kind) join described as other using (kind)
    where one.id = first and other.id = second and (one.is_current or other.is_current)
    order by pairs.kind, least(one.page_id, other.page_id), greatest(one.page_id, other.page_id),
        cardinality(reasons) desc, one.is_current and other.is_current desc, one.id, other.id
), chosen as (
    select * from best order by replace(kind, 'listing', 'sale'), position limit most offset skip
)
select replace(kind, 'listing', 'sale'),
    jsonb_build_object('id', one.id, 'source', one.source, 'name', one.name, 'detail', one.detail),
    jsonb_build_object('id', other.id, 'source', other.source, 'name', other.name, 'detail', other.detail),
    reasons, doubts, coalesce(agree, '{}'), coalesce(differ, '{}')
from chosen join described as one using (kind) join described as other using (kind)
cross join lateral (
    select jsonb_object_agg(key, value) filter (where value = theirs) as agree,
        jsonb_object_agg(key, jsonb_build_array(value, theirs)) filter (where value <> theirs) as differ
    from (select key, value, other.fields -> key as theirs from jsonb_each(one.fields)) as fields
    where key not in ('profile_text', 'description')
        and jsonb_typeof(value) not in ('boolean', 'null') and theirs <> 'null'
) as compared
where one.id = first and other.id = second
order by 1, position;
end;
