-- name: stored
select page, writing, written_on, pinned, identity, findings
from (select * from texts where page = any($1)) as texts
full join (select * from pins where page = any($1)) as pins using (page)
full join (select * from research where page = any($1)) as research using (page)
