"""What to tell the operator when the machine runs out of room or of memory."""

import errno
import os

_NO_ROOM = "A write failed, because the disk is full. Free some space, and try again."
_TOO_LARGE = (
    "A write failed, because of a limit on a file's size. Raise `ulimit -f`, and try again."
)
_REFUSED = "The disk refused a read or a write. Check that it has room, and try again."
_NO_MEMORY = "ARI ran out of memory. Give it more, or give it less to do at once."

# By their words, since each library wraps the system's error in a type of its own.
_SIGNS = {
    os.strerror(errno.ENOSPC): _NO_ROOM,
    os.strerror(errno.EDQUOT): _NO_ROOM,
    "database or disk is full": _NO_ROOM,
    os.strerror(errno.EFBIG): _TOO_LARGE,
    "disk I/O error": _REFUSED,
    os.strerror(errno.ENOMEM): _NO_MEMORY,
    "MemoryError": _NO_MEMORY,
    "OutOfMemory": _NO_MEMORY,
    "can't start new thread": _NO_MEMORY,
    "failed to map segment": _NO_MEMORY,
}


def exhaustion(error: BaseException) -> str | None:
    """None if neither it nor what led to it is such an error."""
    said = f"{type(error).__name__}: {error}"
    if advice := next((advice for sign, advice in _SIGNS.items() if sign in said), None):
        file = getattr(error, "filename", None)
        return f"{file}: {advice}" if file else advice
    causes = (*getattr(error, "exceptions", ()), error.__cause__ or error.__context__)
    return next(filter(None, map(exhaustion, filter(None, causes))), None)
