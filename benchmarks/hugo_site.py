"""The command with which Hugo builds pages like ARI's from an export. Its project is in hugo/."""

import shutil
from pathlib import Path

_PROJECT = Path(__file__).with_name("hugo")


def command(export: Path, work: Path) -> list[str]:
    """Prepares the empty folder `work`. The command builds the site into `work / "public"`."""
    if not (hugo := shutil.which("hugo")):
        raise FileNotFoundError("There is no `hugo` on the PATH. Install Hugo 0.162 or later.")
    if not (export / "manifest.json").is_file():
        raise FileNotFoundError(f"{export} is not an export: it has no manifest.json.")
    shutil.copytree(_PROJECT, work, dirs_exist_ok=True)
    (work / "export").symlink_to(export.resolve(), target_is_directory=True)
    return [hugo, "build", "--source", str(work.resolve()), "--noBuildLock"]
