-- States that more than one report shows.

-- At depth full, the listed agents whose own profiles have not been fetched. A reader sets ari.depth.
create view missing_profiles as
select suburb_id, count(*) as agents_missing
from harvested_areas join agent_records as agent using (agency_id)
where current_setting('ari.depth', true) = 'full' and agent.is_current
    and source = 'domain' and not entity -> 'statements' ? 'agent'
group by suburb_id;

-- A harvest's `progress` is the share of its parcels that are done. A backfill knows only the
-- permits of the days that it has covered, so those days count as far as their permits are read.
create view permit_job_states as
select job, county, kind, started_at, finished_at,
    case
        when finished_at is not null then case when sum(failed) > 0 then 'failed' else 'finished' end
        when bool_or(is_denied) filter (where has_more) then 'blocked'
        when count(paused) filter (where has_more) > 0 then 'paused'
        else 'active'
    end as state,
    coalesce(case kind
        when 'harvest' then sum(done) / nullif(sum(eligible), 0)
        else sum(days_covered * coalesce(done::numeric / nullif(eligible, 0), 1))
            / nullif(sum(days) filter (where portal is not null), 0)
    end, 0)::float as progress,
    sum(eligible)::bigint as eligible, sum(done)::bigint as done, sum(permits)::bigint as permits,
    sum(failed)::bigint as failed, sum(blocked)::bigint as blocked,
    sum(unrouted + unsupported)::bigint as uncovered,
    make_interval(secs => max(seconds_left)) as time_left,
    min(paused) filter (where has_more) as paused
from permit_job_status
left join (select name as portal, health ->> 'denial' is not null as is_denied from budgets) as portals
    using (portal)
cross join lateral (select waiting + blocked > 0 or days_covered < days) as left_to_do (has_more)
group by job, county, kind, started_at, finished_at;
