-- name: create
create table origin (basis text not null, seq integer not null);
insert into origin values ('', 0);
-- `entry` and `search` are the page's lines in its index and in search.json.
create table pages (
    section text, id text, slug text, md5 text, agency text, lastmod text, indexable integer,
    attributed integer, entry blob, search blob, former_slugs text, tier text,
    primary key (section, id)
);
create table other_files (path text primary key, md5 text);
create view files as
select section || '/' || slug || '.json' as path, md5 from pages
union all select path, md5 from other_files;

-- name: add_page
insert or replace into pages values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)

-- name: forget_indexes
delete from pages where section = 'states';
delete from other_files where path not glob 'parcels[./]*';

-- name: addresses
select slug, lastmod from pages where section = ? and indexable order by slug

-- name: renamed
select section, slug, former_slugs from pages where former_slugs <> ''
