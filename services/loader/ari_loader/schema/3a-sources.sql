-- The dates and the order of sources by which all that follows is judged.

-- A reader sets ari.max_age_days, ari.sales_until and ari.source_order for its session. Time runs
-- to the log's newest event, and not to the clock, so that one log always gives one export.
create view dates as
select today, period_end, (period_end - interval '12 months')::date + 1 as period_start,
    sales_until is not null as period_is_fixed,
    coalesce(
        newest_event_at - make_interval(
            days => nullif(nullif(current_setting('ari.max_age_days', true), '')::int, 0)
        ),
        '-infinity'
    ) as oldest_allowed
from checkpoint,
    lateral (select (newest_fact_at at time zone 'UTC')::date) as t (today),
    lateral (select nullif(current_setting('ari.sales_until', true), '')::date) as s (sales_until),
    lateral (select coalesce(sales_until, today)) as p (period_end);

-- The lowest comes first: those that the setting names, then Domain, own data and open data.
create view source_ranks as
select name as source, coalesce(
    array_position(string_to_array(current_setting('ari.source_order', true), ','), name), 1000 + rank
) as rank
from (
    select 'domain', 0 union all select 'seed', 1
    union all select name, 1 + is_open_data::int from sources where name <> 'seed'
) as usual (name, rank);
