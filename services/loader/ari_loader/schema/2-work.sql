-- Services and reports read work through these views, so that its table and its keys may change.
-- `target` is the agency, agent, suburb or page that the work is for.

create index on work (kind, split_part(key, ':', 2));

create view work_items as
select key, kind, split_part(key, ':', 2) as target, service, budget, args, priority, cost,
    state, held, attempts, retry_at, updated_at, reason, revision, began, cursor, bookmark, seq,
    state in ('pending', 'in_progress', 'retry') as is_open
from work;

create view open_work as select * from work_items where is_open;

-- It costs nothing until an operator retries or releases it.
create view parked_work as select * from work_items where held or state in ('failed', 'abandoned');
