-- Which records are current. Only those make a page.

-- Agents and agencies whose every sale waits for review, or was rejected. That brings no page.
create function only_in_doubted_sales() returns table (id text)
stable rows 10 language plpgsql set search_path = ari as $$ begin
    return query select m.id from listings, unnest(agent_ids || agency_id) as party
    join mentions as m on m.id = party where doubts <> '{}' and m.listings = 0;
end $$;

-- Only what came from Domain grows too old. A seed may have Domain's listings. A record that is
-- closed still `is_trading` if its office is listed under another name.
create view agency_records as
select agencies.*, page.id as page_id, link.id is not null as is_linked, has_figures,
    has_figures and (domain_id is not null or has_feed) as knows_stock,
    case when has_figures and source = 'seed' then array[source, 'domain'] else array[source] end
        as sources,
    is_current, is_page_withheld,
    is_current or (status = 'closed' and domain_id is null and not is_page_withheld and page.id in (
        select page_id from links join agencies as successor using (id)
        where kind = 'agency' and successor.status = 'open' and successor.standing = 'listed'
    )) as is_trading
from agencies
left join links as link on (link.kind, link.id) = ('agency', agencies.id)
cross join dates
cross join lateral (select coalesce(link.page_id, agencies.id)) as page (id)
cross join lateral (
    select figures_at is not null and (domain_id is null or figures_at >= oldest_allowed)
        and not is_left_out(account_type)
) as figures (has_figures)
cross join lateral (
    select is_withheld or page.id in (select page_id from withheld_pages where kind = 'agency')
) as withheld (is_page_withheld)
cross join lateral (
    select status = 'open' and (source <> 'domain' or fetched_at >= oldest_allowed)
        and not is_left_out(account_type) and not is_page_withheld
        and agencies.id not in (select * from delisted)
        and agencies.id not in (select id from set_aside)
        and (standing <> 'mentioned' or agencies.id not in (select id collate "C" from only_in_doubted_sales()))
) as state (is_current);

create view agent_records as
select agents.*, page.id as page_id, link.id is not null as is_linked,
    agency.page_id as agency_page_id, agency.knows_stock, agency.sources,
    agency.has_figures and (is_named_in_sales or not has_unnamed_sales) as has_figures,
    agents.status = 'listed' and agency.is_trading and agents.source = agency.source
        and agents.id not in (select id from set_aside)
        and (agents.standing <> 'mentioned' or agents.id not in (select id collate "C" from only_in_doubted_sales()))
        and (agents.source <> 'domain' or agents.fetched_at >= oldest_allowed) as is_current
from agents
join agency_records as agency on agency.id = agency_id
left join links as link on (link.kind, link.id) = ('agent', agents.id)
cross join dates
cross join lateral (select coalesce(link.page_id, agents.id)) as page (id)
where page.id not in (select page_id from withheld_pages where kind = 'agent');
