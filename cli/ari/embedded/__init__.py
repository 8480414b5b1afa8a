"""A real nats-server and a real Postgres under ARI's home, shared by the commands that use them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from ari.embedded._files import has_room
from ari.embedded._nats import Nats
from ari.embedded._postgres import DatabaseUrls, Postgres
from ari.embedded._programs import Say
from ari.embedded._server import Server

__all__ = ["DatabaseUrls", "has_room", "nats", "pid", "postgres", "restart"]

Name = Literal["nats", "postgres"]
_SERVERS: dict[Name, type[Server]] = {"nats": Nats, "postgres": Postgres}


def _quietly(notice: str) -> None:
    pass


@contextmanager
def nats(home: Path, say: Say = _quietly) -> Iterator[str]:
    """Keep the home's nats-server running, and give its URL."""
    server = Nats(home, say)
    with server.shared() as port:
        yield server.url(port)


@contextmanager
def postgres(home: Path, say: Say = _quietly) -> Iterator[DatabaseUrls]:
    """Keep the home's Postgres running, and give a URL for each of its roles."""
    server = Postgres(home, say)
    with server.shared() as port:
        yield server.urls(port)


def pid(home: Path, name: Name) -> int | None:
    """The server's process id, if it is running."""
    process = _SERVERS[name](home, _quietly).running()
    return process.pid if process else None


def restart(home: Path, name: Name, *, kill: bool = False) -> None:
    """Stop the server, or kill -9 it, under its users' feet, and start it on the same port."""
    _SERVERS[name](home, _quietly).restart(kill=kill)
