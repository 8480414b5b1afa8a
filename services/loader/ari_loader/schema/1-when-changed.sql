-- When each row last changed in a way that a page shows, which is where `lastmod` comes from.
-- A fetch that repeats what was known moves none of these. A digest is of what was shown, and a
-- card is the part of an agent or agency that other pages show.
alter table agencies add digest bigint, add changed_on date,
    add card_digest bigint, add card_changed_on date;
alter table agents add digest bigint, add changed_on date,
    add card_digest bigint, add card_changed_on date;
alter table listings add digest bigint, add changed_on date;
alter table suburbs add changed_on date;
alter table found_areas add changed_on date;

-- The exporter looks for these every second.
create index on agents (status) where status in ('erased', 'hidden');
