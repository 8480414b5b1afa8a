"""Running out of room or of memory gives one line, whichever library meets it."""

import errno
import gc
import os
import sqlite3

import pytest

from ari import main

FULL = OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), "out/a.csv")


def caused(error, cause):
    error.__cause__ = cause
    return error


@pytest.fixture
def fail_with(monkeypatch):
    def fail_with(error):
        def command(**_):
            raise error

        monkeypatch.setattr(main, "ari", command)
        monkeypatch.setattr(gc, "set_threshold", lambda _: None)
        main.main()

    return fail_with


@pytest.mark.parametrize(
    ("error", "said"),
    [
        (FULL, "out/a.csv: A write failed, because the disk is full"),
        (sqlite3.OperationalError("database or disk is full"), "the disk is full"),
        (RuntimeError(f"in Rust: {os.strerror(errno.EFBIG)} (os error 27)"), "ulimit -f"),
        (caused(ValueError("closed"), FULL), "the disk is full"),
        (ExceptionGroup("tasks", [KeyError(), MemoryError()]), "out of memory"),
    ],
)
def test_it_is_one_line(fail_with, capsys, error, said):
    with pytest.raises(SystemExit, match="1"):
        fail_with(error)

    [line] = capsys.readouterr().err.splitlines()
    assert said in line


def test_a_bug_keeps_its_traceback(fail_with):
    with pytest.raises(KeyError):
        fail_with(KeyError("slug"))
