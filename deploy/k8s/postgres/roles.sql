-- ARI's database and its two roles. Run it once with psql, as a user who may create both, with
-- WRITER_PASSWORD and READER_PASSWORD in the environment.
\set ON_ERROR_STOP on
\set writer `printenv WRITER_PASSWORD`
\set reader `printenv READER_PASSWORD`

create role ari login password :'writer';
create role ari_reader login password :'reader';

-- A hosted server's administrator is no superuser, and must be in a role to give it a database.
grant ari to current_user;
create database ari owner ari template template0 encoding 'UTF8' locale 'C';

-- loader grants SELECT to ari_reader on each schema that it builds.
revoke all on database ari from public;
grant connect on database ari to ari_reader;

\connect ari
revoke create on schema public from public;
