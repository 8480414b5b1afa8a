"""A Postgres that holds nothing but what the shipped roles.sql gives it."""

import signal
import tempfile
from contextlib import contextmanager
from pathlib import Path

import asyncpg

from ari.embedded._account import Account
from ari.embedded._programs import find_postgres
from tests.deploy.manifests import ROOT
from tests.support.waiting import eventually

ROLES = ROOT / "deploy/k8s/postgres/roles.sql"


class Postgres:
    def __init__(self, folder, address):
        self._account = Account.unprivileged()
        self._programs = find_postgres(self._account, print).path.parent
        self._folder = folder
        self._address = address
        self._process = None

    async def create(self, passwords, *, hosted=False):
        """Out of the network's reach, as in the image. A hosted server lends no superuser."""
        self._account.take(self._folder)
        options = ("--username=postgres", "--auth-host=scram-sha-256", "--auth-local=trust", "-N")
        self._account.run(self._programs / "initdb", "-D", self._folder / "data", *options)
        await self.start(listening=False)
        if hosted:
            self._psql("postgres", "create role tenant login createrole createdb")
        self._psql("tenant" if hosted else "postgres", ROLES.read_text(), passwords)
        self.stop()

    async def start(self, listening=True):
        with (self._folder / "log").open("a") as log:
            self._process = self._account.spawn(
                *(self._programs / "postgres", "-D", self._folder / "data", "-k", self._folder),
                *("-h", self._address if listening else ""),
                stdout=log,
            )
        await eventually(self._answers)

    def stop(self):
        if self._process:
            self._process.send_signal(signal.SIGINT)
            self._process.wait()

    async def _answers(self):
        assert self._process.poll() is None, (self._folder / "log").read_text()
        try:
            connection = await asyncpg.connect(host=str(self._folder), port=5432, user="postgres")
        except (OSError, asyncpg.CannotConnectNowError):
            return False
        await connection.close()
        return True

    def _psql(self, user, sql, env=None):
        psql = (self._programs / "psql", "-h", self._folder, "-U", user, "postgres")
        self._account.run(*psql, feed=sql, env=env)


@contextmanager
def postgres_at(address):
    # Not under pytest's folder, which root's Postgres, being another user, cannot enter.
    with tempfile.TemporaryDirectory(prefix="ari-") as folder:
        server = Postgres(Path(folder), address)
        try:
            yield server
        finally:
            server.stop()
