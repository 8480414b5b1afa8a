"""`ari.toml` as a backup holds it: without secrets, or what ties it to one machine's servers."""

from pathlib import Path
from typing import Any, get_args

import tomli_w

from ari_common.runtime.settings.loading import TYPES, as_written, settings_file
from ari_common.secrets import Secret, redact

# With the bucket, a trial restore could replace the live site.
_OF_THIS_MACHINE = ("home", "nats_", "export_bucket")
_LEFT_OUT = "# Left out of the backup: "


def portable(home: Path) -> str | None:
    """Comments go too, since an old key may be in one."""
    if (path := settings_file(home)) is None:
        return None
    written = as_written(path)
    left_out = [name for name, value in written.items() if _must_stay(name, value)]
    kept = tomli_w.dumps({name: value for name, value in written.items() if name not in left_out})
    return f"{_LEFT_OUT}{', '.join(left_out)}\n{kept}" if left_out else kept


def put_back(saved: str, home: Path) -> str | None:
    """Never over settings that are in use. Returns what the operator should know."""
    if in_use := settings_file(home):
        differs = f"Kept {in_use}, which differs from the ari.toml in the backup."
        return None if portable(home) == saved else differs
    draft = home / ".ari.toml.part"
    draft.touch(mode=0o600)
    draft.write_text(saved, encoding="utf-8")
    path = draft.replace(home / "ari.toml")
    names = saved.partition("\n")[0].partition(_LEFT_OUT)[2]
    return f"Restored {path}." + f" Set these again: {names}." * bool(names)


def _must_stay(name: str, value: Any) -> bool:
    holds_a_secret = Secret in get_args(TYPES[name]) or redact(str(value)) != str(value)
    return holds_a_secret or name.startswith(_OF_THIS_MACHINE)
