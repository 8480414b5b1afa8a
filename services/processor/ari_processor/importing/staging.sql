-- name: create
pragma journal_mode = off;
pragma synchronous = off;
-- A row that is not a sale has only its id. `agency` and `agents` are numbers of variants.
create table staged (
    id text, agency integer, agents blob, listing blob, file text, line integer,
    hides_price integer, hides_address integer
);
create table agencies (number integer primary key, id text);
create table known (
    agency text, id text, checksum integer, history blob, hides_price integer, hides_address integer,
    agent_ids text, primary key (agency, id)
) without rowid;
create table credited (id text primary key, agent_ids text) without rowid;
create table hidden_price (id text primary key) without rowid;
create table hidden_address (id text primary key) without rowid;

-- name: stage
insert into staged values (?, ?, ?, ?, ?, ?, ?, ?)

-- name: among
select distinct id from staged where id in (select value from json_each(?))

-- name: identify
insert into agencies values (?, ?)

-- name: know
insert into known values (?, ?, ?, ?, ?, ?, ?)

-- name: hide
-- What the source hid before and no row now shows, and what any row hides, under any agency.
-- A sale that has moved to another agency leaves a retired row behind, which no longer speaks for it.
insert or ignore into hidden_{thing} select id from known where hides_{thing};
delete from hidden_{thing} where id in (
    select id from known where checksum is not null and id in hidden_{thing}
    group by id having not max(hides_{thing})
    union all
    select id from staged where not hides_{thing} and id in hidden_{thing}
);
insert or ignore into hidden_{thing} select id from staged where hides_{thing};

-- name: keep_credits
-- A row that names no agent does not say that there was none.
insert or ignore into credited select id, agent_ids from known
where checksum is not null and agent_ids <> '[]'
    and id in (select id from staged where cast(agents as text) = '[]')

-- name: given
select agencies.id, staged.id, checksum, agents, listing, history, file, line,
    staged.id in hidden_price, staged.id in hidden_address, credited.agent_ids
from staged join agencies on number = staged.agency
left join credited on credited.id = staged.id
left join known on known.agency = agencies.id and known.id = staged.id
order by 1, 2, staged.rowid

-- name: retired
-- What an import says of a listing replaces all that its source said before.
select agency, id from known where checksum is not null and (? or id in (select id from staged))
except
select agencies.id, staged.id from staged join agencies on number = staged.agency
where exists (select 1 from known)
order by 1, 2
