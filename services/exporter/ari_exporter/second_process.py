"""One function, called in a process of its own, in the order of the calls.

ProcessPoolExecutor would do, but on Debian 12's Python it hangs for ever if its process dies while
being sent a long argument.
"""

import asyncio
import gc
import multiprocessing
import signal
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Generic, TypeVar, cast

from ari_common.errors import AriError
from ari_exporter.threads import in_thread

A = TypeVar("A")
T = TypeVar("T")


class SecondProcess(Generic[A, T]):
    """Each process alone holds its end of the pipe, so it learns at once of the other's death."""

    def __init__(self, function: Callable[[A], T]) -> None:
        # Not forked, or it would share the folder's lock and the connections.
        processes = multiprocessing.get_context("spawn")
        self._pipe, theirs = processes.Pipe()
        self._process = processes.Process(target=_serve, args=(theirs,))
        with theirs:
            self._process.start()
        self._sender, self._receiver = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        # Not as an argument of the start, which hangs if the process dies while reading a long one.
        self._installing = self._sender.submit(self._pipe.send, function)

    async def __call__(self, argument: A) -> T:
        loop = asyncio.get_running_loop()
        try:
            *_, result = await asyncio.gather(
                loop.run_in_executor(self._sender, self._send, argument),
                loop.run_in_executor(self._receiver, self._pipe.recv),
            )
        except (EOFError, OSError):
            raise AriError(
                "The export's second process was killed. The last export stands."
            ) from None
        if isinstance(result, Exception):
            raise result
        return cast(T, result)

    async def aclose(self) -> None:
        self._process.kill()
        await in_thread(self._clear_up)

    def _send(self, argument: A) -> None:
        self._installing.result()
        self._pipe.send(argument)

    def _clear_up(self) -> None:
        self._process.join()
        self._sender.shutdown()
        self._receiver.shutdown()
        self._pipe.close()


def _serve(pipe: Connection) -> None:
    # Ctrl-C reaches both processes, and it is for the first to end this one.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, OSError):
        function = pipe.recv()
        gc.freeze()
        while True:
            argument = pipe.recv()
            try:
                result = function(argument)
            except Exception as error:
                result = error
            pipe.send(result)
