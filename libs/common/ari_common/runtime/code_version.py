"""Tells one version of some code from another, so that what it derived is made again."""

import hashlib
from importlib import resources
from pathlib import Path


def code_version(*packages: str) -> str:
    digest = hashlib.sha256()
    for package in packages:
        for path in sorted(Path(str(resources.files(package))).rglob("*")):
            if path.is_file() and path.suffix != ".pyc":
                digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
