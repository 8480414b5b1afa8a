-- One unsure pair for any two pages, unless neither is current. `first` and `second` describe the
-- records, and `agree` and `differ` have their values.
create view duplicates as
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
    from agents, lateral (select (select name from agencies where id = last_agency_id)) as a (agency)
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
    select kind, id, coalesce(page_id, id) as page_id, name, is_current,
        jsonb_strip_nulls(fields) as fields,
        jsonb_build_object('id', id, 'source', source, 'name', name, 'detail', detail) as record
    from records left join links using (kind, id)
)
select distinct on (
    pairs.kind, least(one.page_id, other.page_id), greatest(one.page_id, other.page_id)
) replace(kind, 'listing', 'sale') as kind, one.record as first, other.record as second, reasons,
    doubts, coalesce(agree, '{}') as agree, coalesce(differ, '{}') as differ,
    one.name || one.id || other.id as position
from pairs
join described as one using (kind)
join described as other using (kind)
cross join lateral (
    select jsonb_object_agg(key, ours.value) filter (where ours.value = theirs.value) as agree,
        jsonb_object_agg(key, jsonb_build_array(ours.value, theirs.value))
            filter (where ours.value <> theirs.value) as differ
    from jsonb_each(one.fields) as ours join jsonb_each(other.fields) as theirs using (key)
    where key not in ('profile_text', 'description') and jsonb_typeof(ours.value) <> 'boolean'
) as compared
where one.id = first and other.id = second and (one.is_current or other.is_current)
order by pairs.kind, least(one.page_id, other.page_id), greatest(one.page_id, other.page_id),
    cardinality(reasons) desc, one.is_current and other.is_current desc, one.id, other.id;
