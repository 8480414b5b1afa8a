-- name: create
-- For SQLite. Indexes keep the order, since a sort would fill /tmp, which is often memory.
pragma journal_mode = off;
pragma synchronous = off;
pragma cache_size = -16000;
create table searched (
    county, bare, key, name, searched_on, searched_in, primary key (county, key)
) without rowid;
create index by_bare on searched (county, bare);
create table placed (section, county, key, day, id, entry);
create index by_place on placed (section, county, key, day desc, id);
create table sightings (
    county, line, unit, city, zip, portal, parcel,
    primary key (county, line, unit, city, zip, portal, parcel)
) without rowid;
create table licences (portal, licence, word);
create index by_licence on licences (portal, licence, word);
create table jobs (slug, day, id, job);
create index by_slug on jobs (slug, day desc, id);
create table terms (term, line, primary key (term, line)) without rowid;

-- name: searched_as
select key from searched indexed by by_bare where county = ? and bare = ?

-- name: sightings
select * from sightings order by county, line, unit, city, zip, portal, parcel

-- name: move
update placed set section = ?, county = ?, key = ? where section = ? and county = ? and key = ?

-- name: usual_words
with counted as (select portal, licence, word, count(*) as n from licences group by 1, 2, 3)
select portal, licence, word from (
    select *, count(*) over shared as words, row_number() over (shared order by n desc, word) as rank
    from counted window shared as (partition by portal, licence)
) where rank = 1 and words between 2 and ?

-- name: searched
select 'parcels', county, key, name, searched_on, searched_in from searched order by county, key

-- name: placed
select section, county, key, entry, null, null from placed
order by section, county, key, day desc, id

-- name: jobs
select slug, job from jobs order by slug, day desc, id

-- name: terms
select term, line from terms order by term, line
