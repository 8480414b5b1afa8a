"""What the log keeps about an import's files. It holds no cell, since one may name a person."""

import re
from collections.abc import Collection
from datetime import datetime
from itertools import islice
from pathlib import Path

from ari_common import text
from ari_common.model.events.imports import FileRead, FilesRead
from ari_common.model.events.work import Json
from ari_processor.importing.comparison import in_parts
from ari_processor.importing.staging import Part, Staged
from ari_sources.files.header import HEADINGS_ARE

_MOST_PROBLEMS = 10
_FILES_AN_EVENT = 100
# A file with no header gives its first row for one.
_HEADINGS = re.compile(rf"{HEADINGS_ARE}.*\.(?= Say which| If they)|{HEADINGS_ARE}.*", re.DOTALL)
# From a line's first quote to its last, since a file's name may have one: "Sales '24.csv".
_QUOTED = re.compile(r"""(?<!\w)b?['"].*['"](?!\w)""")


def files_read(staged: Staged, refused_before: Collection[str], now: datetime) -> list[FilesRead]:
    """A command that changes nothing is remembered only for a refusal, or the end of one."""
    report, request = staged.report, staged.request
    files = [_of_part(part) for part in staged.parts]
    if not (report.id or request.is_watched):
        files = [file for file in files if file.path in refused_before]
    for file, digest in zip(report.refused, staged.refused_digests, strict=True):
        cause = without_values(file.cause)
        files.append(FileRead(stored_path(Path(file.name)), digest, refusal=cause))
    about: Json = {"at": now, "source": staged.label, "kind": request.kind}
    gone = [] if request.is_watched else [p for p in refused_before if not Path(p).exists()]
    return [
        *(FilesRead(**about, gone=part) for part in in_parts(gone, _FILES_AN_EVENT)),
        *(
            FilesRead(**about, import_id=report.id, files=part, is_watched=request.is_watched)
            for part in in_parts(files, _FILES_AN_EVENT)
        ),
    ]


def without_values(problem: str) -> str:
    return text.reason(_QUOTED.sub("\N{HORIZONTAL ELLIPSIS}", _HEADINGS.sub("", problem)))


def _of_part(part: Part) -> FileRead:
    problems = list(map(without_values, islice(part.problems, _MOST_PROBLEMS)))
    counts = part.rows, len(part.bad), part.notes.count
    return FileRead(stored_path(part.path), part.digest, *counts, problems)


def stored_path(path: Path) -> str:
    """As text that Postgres can hold, whatever bytes the name has."""
    return str(path.resolve()).encode(errors="replace").decode()
