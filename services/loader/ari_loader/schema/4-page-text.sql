-- A page's pin is the newest on any of its records.
create view page_pins as
select distinct on (1) coalesce(kind || '-' || page_id, page) as page, pinned
from pins left join links on kind = split_part(page, '-', 1) and id = split_part(page, '-', 2)
order by 1, received desc;

create view page_rejections as
select coalesce(kind || '-' || page_id, page) as page, digest
from rejections left join links on kind = split_part(page, '-', 1) and id = split_part(page, '-', 2);
