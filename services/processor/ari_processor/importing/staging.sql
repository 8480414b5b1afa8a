-- name: create
pragma journal_mode = off;
pragma synchronous = off;
-- A row that is not a sale has only its id. `agency` and `agents` are numbers of variants.
create table staged (id text, agency integer, agents blob, listing blob, file text, line integer);
create table agencies (number integer primary key, id text);
create table known (agency text, id text, checksum integer, history blob, primary key (agency, id)) without rowid;

-- name: stage
insert into staged values (?, ?, ?, ?, ?, ?)

-- name: among
select distinct id from staged where id in (select value from json_each(?))

-- name: identify
insert into agencies values (?, ?)

-- name: know
insert into known values (?, ?, ?, ?)

-- name: given
select agencies.id, staged.id, checksum, agents, listing, history, file, line
from staged join agencies on number = staged.agency
left join known on known.agency = agencies.id and known.id = staged.id
order by 1, 2, staged.rowid

-- name: retired
-- What an import says of a listing replaces all that its source said before.
select agency, id from known where checksum is not null and (? or id in (select id from staged))
except
select agencies.id, staged.id from staged join agencies on number = staged.agency
where exists (select 1 from known)
order by 1, 2
