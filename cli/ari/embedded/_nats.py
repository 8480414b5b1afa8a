"""How to configure, launch and greet nats-server."""

import secrets
import socket
import subprocess
from typing import BinaryIO

from ari.embedded._files import has_room, write_private
from ari.embedded._programs import find_nats
from ari.embedded._server import HOST, Server

# The store's path is relative so that no home's name needs quoting, and so that an orphan whose
# home was moved or deleted cannot write into a new home of the same name.
# The store's only limit is the disk. Left to itself, the server takes a share of the space that
# was free when it started, and counts what it already holds against that.
_CONFIG = """\
listen: "{host}:{port}"
authorization {{
  user: ari
  password: "{password}"
  timeout: 10
}}
jetstream {{
  store_dir: data
  sync_interval: always
  max_file_store: 1PB
}}
"""
_FAILED_WRITE = b"JetStream failed to store a msg"


class Nats(Server):
    name = "nats"
    program = "nats-server"
    cure = "Put that right, or set ARI_NATS_URL to a server of your own."

    def url(self, port: int) -> str:
        return f"nats://ari:{self._password()}@{HOST}:{port}"

    def launch(self, port: int, log: BinaryIO) -> subprocess.Popen[bytes]:
        program = find_nats(self.say)
        if not (self.folder / "password").exists():
            write_private(self.folder / "password", secrets.token_hex(16))
        config = _CONFIG.format(host=HOST, port=port, password=self._password())
        write_private(self.folder / "server.conf", config)
        return self.account.spawn(
            program.path, "-c", "server.conf", "--name", self.label, cwd=self.folder, stdout=log
        )

    def answers(self, port: int) -> bool:
        # The greeting names the server, and comes only once JetStream has recovered its streams.
        with socket.create_connection((HOST, port), timeout=1) as connection:
            return self.label.encode() in connection.recv(4096)

    def needs_restart(self) -> bool:
        """After one failed write it leaves every later one unanswered, and says so only here."""
        with self.log.open("rb") as log:
            log.seek(max(self.log.stat().st_size - 4000, 0))
            return _FAILED_WRITE in log.read() and has_room(self.folder)

    def _password(self) -> str:
        return (self.folder / "password").read_text().strip()
