-- Where each agency works, and so which suburbs have a page.

create view areas as
select coalesce(suburbs.page_id, suburb_id) as suburb_id, agency_id as record_id,
    coalesce(links.page_id, agency_id) as agency_id, is_primary, lists_team, sales, is_current,
    claimed.changed_on
from (
    select suburb_id, agency_id, is_primary, true as lists_team, 0 as sales, is_current, changed_on
    from found_areas
    union all
    select suburb_id, agency_id, is_primary, lists_team, sales, is_current, changed_on
    from imported_areas
) as claimed
left join suburbs on suburbs.id = suburb_id
left join links on (kind, links.id) = ('agency', agency_id);

-- An agency also works wherever one of its agents does.
create view published_areas as
select suburb_id, page_id as agency_id, bool_or(lists_team and is_current) as lists_team,
    max(sales) as sales,
    bool_or(is_current and coalesce(
        is_primary, (select page_id from suburbs where id = office_suburb_id) = suburb_id, false
    )) as is_primary
from (
    select suburb_id, record_id, is_primary, lists_team, sales from areas where is_current
    union all
    select page_id, agency_id, false, false, 0
    from agents cross join unnest(suburb_ids) as served (id) join suburbs on suburbs.id = served.id
    where suburb_ids <> '{}' and status = 'listed'
) as claimed
join agency_records on id = record_id and (is_current or (is_trading and sales > 0))
where suburb_id not in (select id from suburb_pages where removed_at is not null)
group by suburb_id, page_id;

-- Sales that name no agency make a market too.
create view published_suburbs as
select * from described_suburbs where id in (
    select suburb_id from published_areas
    union all
    select suburb_id from areas where record_id = '' and is_current
        and suburb_id not in (select id from suburb_pages where removed_at is not null)
);
