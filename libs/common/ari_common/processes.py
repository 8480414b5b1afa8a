"""Work for several cores. Run as a module, it is one of the processes that do it.

Not multiprocessing, whose workers outlive a parent that is killed. These end with their pipe.
"""

import gc
import pickle
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")

# -P keeps a stray csv.py in the current folder from being imported.
_WORKER = (sys.executable, "-P", "-m", __name__)


def side_by_side(tasks: Iterable[Callable[[], T]], processes: int) -> Generator[T, None, None]:
    """The results in order. Close it to stop. With under two processes, this one does the work."""
    if processes < 2:
        yield from (task() for task in tasks)
        return
    idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
    begun: deque[Future[T]] = deque()
    with ExitStack() as stack:
        # Entered first, so that it is left once the processes that it waits for have gone.
        senders = stack.enter_context(ThreadPoolExecutor(processes))
        for _ in range(processes):
            idle.put(worker := _start())
            stack.callback(_end, worker)
        for task in tasks:
            begun.append(senders.submit(_hand_over, task, idle))
            if len(begun) > 2 * processes:
                yield begun.popleft().result()
        while begun:
            yield begun.popleft().result()


def _start() -> subprocess.Popen[bytes]:
    # In a group of its own, so that Ctrl-C reaches only the command.
    return subprocess.Popen(_WORKER, stdin=subprocess.PIPE, stdout=subprocess.PIPE, process_group=0)


def _end(worker: subprocess.Popen[bytes]) -> None:
    with suppress(BrokenPipeError), worker:
        worker.kill()


def _hand_over(task: Callable[[], T], idle: SimpleQueue[subprocess.Popen[bytes]]) -> T:
    worker = idle.get()
    assert worker.stdin
    assert worker.stdout
    try:
        pickle.dump(task, worker.stdin)
        worker.stdin.flush()
        answer: T | Exception = pickle.load(worker.stdout)
    except (BrokenPipeError, EOFError, pickle.UnpicklingError):
        raise ChildProcessError("a process has stopped, perhaps for want of memory") from None
    finally:
        idle.put(worker)
    if isinstance(answer, Exception):
        raise answer
    return answer


def _answer(task: Callable[[], Any]) -> Any:
    try:
        return task()
    except Exception as error:
        return error


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    gc.set_threshold(50_000)
    with suppress(EOFError, pickle.UnpicklingError):  # The command has ended, or was killed.
        while True:
            sys.stdout.buffer.write(pickle.dumps(_answer(pickle.load(sys.stdin.buffer))))
            sys.stdout.flush()


if __name__ == "__main__":
    main()
