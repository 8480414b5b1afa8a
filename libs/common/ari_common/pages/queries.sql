-- name: page_id
select coalesce((select page_id from links where kind = $1 and id = $2), $2)

-- name: records_of_page
select coalesce(array_agg(id order by id), array[$2]) from links
where kind = $1 and page_id = (select page_id from links where kind = $1 and id = $2)

-- name: stored
select page, texts.token, texts.writing, written_on, to_jsonb(held) as held, pinned, identity,
    findings, coalesce(digests, '{}') as rejected
from unnest($1::text[]) as page
left join (select * from texts where page = any($1)) as texts using (page)
left join (select * from held_texts where page = any($1)) as held using (page)
left join (select * from page_pins where page = any($1)) as pins using (page)
left join (select * from research where page = any($1)) as research using (page)
left join (
    select page, array_agg(digest order by digest) as digests
    from page_rejections where page = any($1) group by page
) as rejections using (page)

-- name: pages_with_any_stored
select array(
    select page from texts union select page from held_texts union select page from page_pins
    union select page from research union select page from page_rejections
)
