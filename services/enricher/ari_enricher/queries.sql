-- name: inputs
-- The last change to what is to be written, or to what batches have taken or given back.
select greatest(seq, (
    select max(seq) from work_items
    where (kind = 'batch' and not is_open) or kind = 'batch_results'
        and (held or state = 'failed' or bookmark is not null)
)) from content_inputs

-- name: awaited
-- Pages whose facts are about to change. $1: whether listings are harvested at all.
with awaited_agencies as (
    select target as id from open_work where kind in ('agency', 'listings')
    union
    select id from agencies
    where $1 and status = 'open' and source = 'domain' and not is_left_out(account_type)
        and not exists (select from work_items where kind = 'listings' and target = agencies.id)
)
select 'agency-' || id as page from awaited_agencies
union select 'agent-' || target from open_work where kind = 'agent'
union select 'suburb-' || page_id from open_work join suburbs on suburbs.id = target
where kind in ('locate', 'search', 'listing_search')
union select 'suburb-' || page_id from found_areas join suburbs on id = suburb_id
where is_current and agency_id in (
    select id from awaited_agencies union all select args ->> 'agency' from open_work where kind = 'agent'
)

-- name: values
select 'agency-' || agency_id as page, max(value) as value from found_areas group by agency_id
union all
select 'suburb-' || page_id, max(value) from found_areas join suburbs on id = suburb_id group by page_id

-- name: text_statuses
-- Text that is held or rejected has been paid for too, so it is not asked for again.
select page, pinned is not null as pinned,
    texts.token as written_by,
    writing ->> 'facts_fingerprint' as facts_fingerprint,
    writing ->> 'prompt_version' as prompt_version,
    coalesce(rewrites.seq, 0) as rewrite_ordered,
    identity as researched_as,
    coalesce(clicks, 0) as clicks,
    coalesce(impressions, 0) as impressions,
    batched.basis as batched_on,
    coalesce(batched.batch in (select batch from open_batches), false) as is_in_batch
from unnest($1::text[]) as page
left join (
    select distinct on (page) * from (
        select page, token, writing from texts where page = any($1)
        union all select page, token, writing from held_texts where page = any($1)
    ) as written order by page, token desc
) as texts using (page)
left join page_pins using (page)
left join rewrites using (page)
left join research using (page)
left join traffic using (page)
left join batched_pages as batched using (page)

-- name: work
select key, state, args, cost, priority, held, updated_at, greatest(began, revision) as position
from work_items where key = any($1)

-- name: open_work
select key, args ->> 'basis' as basis from open_work where kind in ('text', 'research')

-- name: above_the_cap
select kind, target as id, service, budget, priority, args,
    greatest(began, revision) + 1 as revision, 0 as cost
from open_work join budgets on name = budget
where budget = $1 and kind = any($2) and cost > nullif((limits ->> 'money')::bigint, 0)
order by key

-- name: open_batches
select array(select batch from open_batches order by batch)

-- name: batch_ids
select array(select batch from model_batches)

-- name: batch
select token, pages, reserved, day_end, model, prices from model_batches where batch = $1

-- name: batched
select page, basis from batched_pages where page = any($1)

-- name: reason_to_skip
-- What may have happened to page $1 since it was planned. $2: its agent, $3: its agency.
select case
    when ($2::text is not null and not exists (select from published_agents where id = $2))
        or ($3::text is not null and not exists (select from published_agencies where id = $3))
        then 'the page is not published'
    when $4 and exists (select from page_pins where page = $1 and pinned is not null)
        then 'the text is pinned'
    when exists (
        select from open_work
        where (kind, target) in (('agency', $3), ('listings', $3), ('agent', $2))
    ) then 'its facts are about to change'
end

-- name: rejections
select rejection, count(*) from model_replies where rejection is not null
group by rejection order by count(*) desc, rejection

-- name: texts_written
select count(*) filter (where not held) as written, count(*) filter (where held) as held
from model_replies where starts_with(work, 'text:') and rejection is null

-- name: usage
select count(*) as replies,
    coalesce(sum(input_tokens), 0)::bigint as input_tokens,
    coalesce(sum(output_tokens), 0)::bigint as output_tokens,
    coalesce(sum(searches), 0)::bigint as searches,
    (select coalesce(sum(cost), 0)::bigint from calls where budget = 'model') - (
        select coalesce(sum(unspent), 0)::bigint
        from collected_batches join model_batches using (batch) join calls using (token)
    ) as cost
from model_replies

-- name: budget
select to_jsonb(budgets) from budgets where name = 'model'
