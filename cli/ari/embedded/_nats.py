"""How to configure, launch and greet nats-server."""

import secrets
import socket
import subprocess
from typing import BinaryIO

from ari.embedded._files import write_private
from ari.embedded._programs import find_nats
from ari.embedded._server import HOST, Server

# The store's path is relative so that no home's name needs quoting, and so that an orphan whose
# home was moved or deleted cannot write into a new home of the same name.
_CONFIG = """\
listen: "{host}:{port}"
authorization {{
  user: ari
  password: "{password}"
  timeout: 10
}}
jetstream {{
  store_dir: data
  {sync}
}}
"""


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
        sync = "sync_interval: always" if program.version >= (2, 10) else ""
        config = _CONFIG.format(host=HOST, port=port, password=self._password(), sync=sync)
        write_private(self.folder / "server.conf", config)
        return self.account.spawn(
            program.path, "-c", "server.conf", "--name", self.label, cwd=self.folder, stdout=log
        )

    def answers(self, port: int) -> bool:
        # The greeting names the server, and comes only once JetStream has recovered its streams.
        with socket.create_connection((HOST, port), timeout=1) as connection:
            return self.label.encode() in connection.recv(4096)

    def _password(self) -> str:
        return (self.folder / "password").read_text().strip()
