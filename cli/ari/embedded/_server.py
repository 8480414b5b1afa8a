"""One server's life: started by its first user, shared, and stopped by its last.

Two file locks do the counting, so that a user who dies is counted out by the kernel. Every user
holds `users.lock` shared. Arriving and leaving happen one at a time, under `gate.lock`.
"""

import fcntl
import hashlib
import random
import signal
import socket
import subprocess
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, ClassVar

import msgspec
import psutil

from ari.embedded._account import Account
from ari.embedded._files import locked, open_private, tail, write_private
from ari.embedded._programs import Say
from ari_common.errors import AriError

HOST = "127.0.0.1"
# Below the ports that systems lend to outgoing connections, so ours tends to stay free.
_PORTS = range(20_000, 32_768)
_START_SECONDS = 120  # Recovery after a crash grows with the data.
_STOP_SECONDS = 30


class Record(msgspec.Struct, frozen=True):
    """Where the server last listened. It has a pid only from being ready until being stopped."""

    folder: bytes = b""
    port: int = 0
    pid: int | None = None


class Server(ABC):
    name: ClassVar[str]
    program: ClassVar[str]
    cure: ClassVar[str]

    def __init__(self, home: Path, say: Say) -> None:
        self.home = home.resolve()
        self.folder = self.home / self.name
        self.log = self.folder / "server.log"
        self.say = say

    @property
    def account(self) -> Account:
        return Account.own()

    @abstractmethod
    def launch(self, port: int, log: BinaryIO) -> subprocess.Popen[bytes]:
        """Set up what is missing and spawn the server, with `label` on its command line."""

    @abstractmethod
    def answers(self, port: int) -> bool:
        """Whether this very server is ready for clients. May raise `OSError` for no."""

    def needs_restart(self) -> bool:
        """Whether it is running, but will do no more work until it is started again."""
        return False

    @cached_property
    def label(self) -> str:
        """Marks the processes that work on this folder. A copy of the folder has another."""
        stat = self.folder.stat()
        return "ari-" + hashlib.sha256(f"{stat.st_dev}:{stat.st_ino}".encode()).hexdigest()[:16]

    @contextmanager
    def shared(self) -> Iterator[int]:
        """Be one of the server's users, and give its port."""
        with ExitStack() as stack:
            try:
                self._make_folder()
                users = stack.enter_context(open_private(self.folder / "users.lock"))
                port = self._arrive(users, stack)
            except OSError as error:
                raise AriError(
                    f"Cannot run {self.program} in {self.folder}: {error}. "
                    "Put that right, or set ARI_HOME to another folder."
                ) from error
            yield port

    def restart(self, *, kill: bool) -> None:
        with self.shared(), locked(self.folder / "gate.lock"):
            self._stop(self.running(), signal.SIGKILL if kill else signal.SIGINT)
            self._start()

    def running(self) -> psutil.Process | None:
        """The recorded process, if it is still this folder's server."""
        if (pid := self._recall().pid) is None:
            return None
        with suppress(psutil.Error):
            if self._owns(process := psutil.Process(pid)):
                return process
        return None

    def _make_folder(self) -> None:
        self.home.mkdir(0o700, parents=True, exist_ok=True)
        self.folder.mkdir(0o700, exist_ok=True)
        # Root would leave files behind that lock the owner out.
        if Account.own().uid == 0 and (owner := self.folder.stat().st_uid) != 0:
            raise AriError(
                f"{self.folder} belongs to user {owner}. "
                "Run ari as that user, or set ARI_HOME to another folder."
            )

    def _arrive(self, users: BinaryIO, on_exit: ExitStack) -> int:
        with locked(self.folder / "gate.lock"):
            if not self._recall().port and not _alone(users):
                raise AriError(
                    f"{self.home} was moved or damaged while another ari command was using it. "
                    "Stop that command and try again."
                )
            on_exit.callback(self._leave, users)
            fcntl.flock(users, fcntl.LOCK_SH)
            return self._join() or self._start()

    def _leave(self, users: BinaryIO) -> None:
        with ExitStack() as gate:
            with suppress(FileNotFoundError):  # The home may have gone while we used it.
                gate.enter_context(locked(self.folder / "gate.lock"))
            if _alone(users):
                self._stop(self.running(), signal.SIGINT)

    def _join(self) -> int | None:
        if self.running() and self.needs_restart():
            self.say(f"Restarting {self.program}, which could not write to {self.folder}")
            return None
        port = self._recall().port
        return port if self._comes_up(port, alive=lambda: self.running() is not None) else None

    def _start(self) -> int:
        self._end_strays()
        port = self._recall().port
        # A server that was killed a moment ago may not have let go of its port yet.
        if not port or not _eventually(lambda: _is_free(port), seconds=0.25):
            port = _free_port()
        for _ in range(3):
            if self._start_on(port):
                return port
            if _is_free(port):
                break
            port = _free_port()  # Someone took it between our look and the server's bind.
        raise self._failure("did not start")

    def _start_on(self, port: int) -> bool:
        self._remember(port, pid=None)
        with suppress(FileNotFoundError):
            self.log.replace(self.folder / "previous.log")
        with open_private(self.log) as log:
            child = self.launch(port, log)
        # Whoever ends up stopping it, only its parent can reap it.
        threading.Thread(target=child.wait, daemon=True).start()
        if ready := self._comes_up(port, alive=lambda: child.returncode is None):
            self._remember(port, pid=child.pid)
        return ready

    def _comes_up(self, port: int, alive: Callable[[], bool]) -> bool:
        deadline = time.monotonic() + _START_SECONDS
        while alive():
            with suppress(OSError):
                if self.answers(port):
                    return True
            if time.monotonic() > deadline:
                raise self._failure(f"did not answer within {_START_SECONDS} s")
            time.sleep(0.005)
        return False

    def _stop(self, process: psutil.Process | None, how: signal.Signals) -> None:
        if process:
            # First, so that nobody adopts a server on its way out if we are killed here.
            self._remember(self._recall().port, pid=None)
            _end([process], how, _STOP_SECONDS)
        self._end_strays()

    def _end_strays(self) -> None:
        """End what a crash left: a server half started or half stopped, or its workers."""
        while strays := [process for process in psutil.process_iter() if self._owns(process)]:
            # Asked first, Postgres gives back its shared memory.
            if not (_end(strays, signal.SIGINT, 1) or _end(strays, signal.SIGKILL, _STOP_SECONDS)):
                raise self._failure(f"(pid {strays[0].pid}) cannot be stopped")

    def _owns(self, process: psutil.Process) -> bool:
        """A pid proves nothing, since pids are reused. Program, user and label together do."""
        try:
            return (
                process.name() == self.program
                and process.uids().real == self.account.uid
                and self.label in " ".join(process.cmdline())
            )
        except psutil.Error:
            return False

    def _recall(self) -> Record:
        """The record, unless it came here with a folder that was copied or moved."""
        with suppress(FileNotFoundError, msgspec.DecodeError):
            record = msgspec.json.decode((self.folder / "server.json").read_bytes(), type=Record)
            if record.folder == bytes(self.folder):
                return record
        return Record()

    def _remember(self, port: int, pid: int | None) -> None:
        record = Record(bytes(self.folder), port, pid)
        write_private(self.folder / "server.json", msgspec.json.encode(record).decode())

    def _failure(self, what: str) -> AriError:
        ending = tail(self.log.read_bytes() if self.log.exists() else b"")
        return AriError(f"{self.program} {what}. {self.log} ends:\n{ending}\n{self.cure}")


def _alone(users: BinaryIO) -> bool:
    """Give up our share of the lock, and tell whether anyone else has one. Needs the gate."""
    try:
        fcntl.flock(users, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    finally:
        fcntl.flock(users, fcntl.LOCK_UN)
    return True


def _end(processes: list[psutil.Process], how: signal.Signals, seconds: float) -> bool:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(how)
    return _eventually(lambda: all(map(_has_ended, processes)), seconds)


def _has_ended(process: psutil.Process) -> bool:
    try:
        # An orphan stays a zombie for good in a container whose first process reaps nothing.
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def _eventually(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.005)
    return True


def _is_free(port: int) -> bool:
    try:
        socket.create_server((HOST, port)).close()
    except OSError:
        return False
    return True


def _free_port() -> int:
    # Not the shared generator: processes that seed it alike would all choose the same port.
    for port in random.SystemRandom().sample(_PORTS, 100):
        if _is_free(port):
            return port
    raise AriError(f"Found no port to listen on at {HOST}. Check that loopback is up.")
