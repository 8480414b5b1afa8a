"""How to create, launch and greet Postgres."""

import os
import secrets
import socket
import struct
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

from ari.embedded._account import Account
from ari.embedded._files import scratch_for, tail, write_private
from ari.embedded._programs import Program, find_nss_wrapper, find_postgres
from ari.embedded._server import HOST, Server
from ari_common.errors import AriError

# The superuser gets no password, so nobody can log in as it.
_INITDB = (
    "--username=postgres",
    "--auth-host=scram-sha-256",
    "--auth-local=reject",
    "--encoding=UTF8",
    "--locale=C",
)
_SETTINGS = {
    "listen_addresses": HOST,
    "unix_socket_directories": "",
    "max_connections": 100,
    "timezone": "UTC",
    "log_timezone": "UTC",
}
# Run in template1, which the new database copies. Single-user mode takes one statement a line.
_ROLES = """\
CREATE ROLE ari LOGIN PASSWORD '{writer}'
CREATE ROLE ari_reader LOGIN PASSWORD '{reader}'
REVOKE CREATE ON SCHEMA public FROM PUBLIC
GRANT CREATE ON SCHEMA public TO ari
REVOKE EXECUTE ON FUNCTION lo_creat, lo_create, lo_from_bytea FROM PUBLIC
CREATE DATABASE ari OWNER ari
REVOKE ALL ON DATABASE ari, postgres, template1 FROM PUBLIC
GRANT CONNECT ON DATABASE ari TO ari_reader
"""
_HELLO = b"\0\3\0\0user\0ari\0\0"  # Protocol 3.0's start-up message.
_CANNOT_CONNECT_NOW = b"C57P03\0"


@dataclass(frozen=True, repr=False)
class DatabaseUrls:
    writer: str
    reader: str


class Postgres(Server):
    name = "postgres"
    program = "postgres"
    cure = (
        "Put that right, or delete the folder that holds this log and run `ari rebuild`: "
        "the tables are only a projection of the event log."
    )

    @property
    def account(self) -> Account:
        return Account.unprivileged()

    @property
    def data(self) -> Path:
        return self.folder / "data"

    def urls(self, port: int) -> DatabaseUrls:
        writer, reader = (self.folder / "passwords").read_text().split()
        return DatabaseUrls(
            writer=f"postgresql://ari:{writer}@{HOST}:{port}/ari",
            reader=f"postgresql://ari_reader:{reader}@{HOST}:{port}/ari",
        )

    def launch(self, port: int, log: BinaryIO) -> subprocess.Popen[bytes]:
        program = find_postgres(self.account, self.say)
        if self.data.exists() and (flaw := self._flaw(program)):
            self.say(f"Recreating the database, which {flaw}; the event log will refill it")
            with scratch_for(self.data) as rubbish:
                self.data.rename(rubbish / "data")
        if not self.data.exists():
            self._create(program)
        # Nothing of ours is running, but Postgres would trust a reused or copied pid.
        (self.data / "postmaster.pid").unlink(missing_ok=True)
        # The cluster's name shows on the command line of every worker too.
        settings = _SETTINGS | {"port": port, "cluster_name": self.label}
        options = [f"--{name}={value}" for name, value in settings.items()]
        with self._handed_over(self.data) as (path, fds):
            return self.account.spawn(program.path, "-D", path, *options, stdout=log, pass_fds=fds)

    def answers(self, port: int) -> bool:
        # The pid file shows that the port is this server's; the reply, that it is not recovering.
        if b"\nready" not in (self.data / "postmaster.pid").read_bytes():
            return False
        with socket.create_connection((HOST, port), timeout=1) as connection:
            connection.sendall(struct.pack("!i", 4 + len(_HELLO)) + _HELLO)
            reply = connection.recv(4096)
        return bool(reply) and _CANNOT_CONNECT_NOW not in reply

    def _flaw(self, program: Program) -> str | None:
        stamp = self.data / "PG_VERSION"
        if not (stamp.exists() and (self.folder / "passwords").exists()):
            return "has lost files"
        if (made_by := stamp.read_text().strip()) != str(program.version[0]):
            return f"was made by Postgres {made_by}, not {program.version[0]}"
        return None

    def _create(self, program: Program) -> None:
        self.say("Creating the database (once)")
        writer, reader = secrets.token_hex(16), secrets.token_hex(16)
        write_private(self.folder / "passwords", f"{writer}\n{reader}\n")
        with scratch_for(self.data) as draft:
            try:
                self._initialise(program, draft, _ROLES.format(writer=writer, reader=reader))
            except subprocess.CalledProcessError as error:
                raise AriError(
                    f"Could not create a database in {self.folder}:\n{tail(error.output)}\n"
                    "Put that right, or set ARI_DATABASE_URL to a server of your own."
                ) from None
            draft.rename(self.data)

    def _initialise(self, program: Program, folder: Path, sql: str) -> None:
        # A failed statement is not echoed, because it may hold a password.
        strictly = ("--exit_on_error=on", "--log_min_error_statement=panic")
        with self._handed_over(folder) as (path, fds), self._named() as env:
            run = partial(self.account.run, pass_fds=fds, env=env)
            run(program.path.with_name("initdb"), "-D", path, *_INITDB)
            run(program.path, "--single", "-D", path, *strictly, "template1", feed=sql)

    @contextmanager
    def _named(self) -> Iterator[dict[str, str]]:
        """An environment in which the account has a name, without which initdb will not run."""
        if not self.account.nameless:
            yield {}
            return
        library = find_nss_wrapper(self.account, self.say)
        with tempfile.NamedTemporaryFile(buffering=0) as passwd:
            passwd.write(f"ari:x:{self.account.uid}:{self.account.gid}::/:/bin/sh\n".encode())
            os.fchmod(passwd.fileno(), 0o644)
            yield {
                "LD_LIBRARY_PATH": str(library.parent),  # LD_PRELOAD would split it at a space.
                "LD_PRELOAD": library.name,
                "NSS_WRAPPER_PASSWD": passwd.name,
                "NSS_WRAPPER_GROUP": os.devnull,
            }

    @contextmanager
    def _handed_over(self, folder: Path) -> Iterator[tuple[str, list[int]]]:
        """A path by which Postgres can reach a folder, and the descriptors it must inherit.

        A borrowed account may not pass through the folders above. A path through an open
        descriptor skips them, and opens up nothing but this one folder.
        """
        self.account.take(folder)
        if not (self.account.borrowed and Path("/proc/self/fd").is_dir()):
            yield str(folder), []
            return
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        try:
            yield f"/proc/self/fd/{descriptor}", [descriptor]
        finally:
            os.close(descriptor)
