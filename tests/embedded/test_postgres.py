"""What the database is like, and what its roles may do."""

import asyncpg
import pytest

from ari import embedded
from ari_common.errors import AriError
from tests.embedded.helpers import sql, use, write


@pytest.fixture(scope="module")
def urls(tmp_path_factory):
    with embedded.postgres(tmp_path_factory.mktemp("roles")) as urls:
        write(urls.writer)
        yield urls


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("SHOW server_encoding", "UTF8"),
        ("SHOW timezone", "UTC"),
        ("SHOW max_connections", "100"),
        ("SHOW listen_addresses", "127.0.0.1"),
        ("SHOW fsync", "on"),
        ("SHOW is_superuser", "off"),
        ("SELECT datcollate::text FROM pg_database WHERE datname = 'ari'", "C"),
        ("SELECT datdba::regrole::text FROM pg_database WHERE datname = 'ari'", "ari"),
    ],
)
def test_settings(urls, query, answer):
    assert sql(urls.writer, query) == answer


@pytest.mark.parametrize(
    "statement",
    [
        "CREATE TABLE mine (id int)",
        "CREATE TEMPORARY TABLE mine (id int)",
        "CREATE SCHEMA mine",
        "INSERT INTO items VALUES (1)",
        "SELECT lo_create(0)",
    ],
)
def test_the_reader_cannot_write(urls, statement):
    with pytest.raises(asyncpg.InsufficientPrivilegeError):
        sql(urls.reader, statement)


def test_the_reader_reads_what_it_is_granted(urls):
    sql(urls.writer, "GRANT SELECT ON items TO ari_reader")
    assert sql(urls.reader, "SELECT count(*) FROM items") == 1


@pytest.mark.parametrize("role", ["ari", "postgres"])
def test_a_wrong_password_is_refused(urls, role):
    with pytest.raises(asyncpg.InvalidPasswordError):
        sql(f"postgresql://{role}:wrong@{urls.writer.partition('@')[2]}", "SELECT 1")


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda folder: (folder / "data/PG_VERSION").write_text("9.6\n"), "made by Postgres 9.6"),
        (lambda folder: (folder / "passwords").unlink(), "lost files"),
    ],
)
def test_an_unusable_database_is_recreated_with_a_notice(home, damage, reason):
    damage(home / "postgres")
    notices = []
    with use("postgres", home, notices.append) as url:
        assert write(url) == 1
    assert reason in notices[0]
    assert [path.name for path in home.glob("postgres/data*")] == ["data"]


def test_a_failed_start_quotes_the_log(home):
    (home / "postgres/data/postgresql.conf").write_text("no_such_setting = 1\n")
    with pytest.raises(AriError, match="no_such_setting"), use("postgres", home):
        pass
