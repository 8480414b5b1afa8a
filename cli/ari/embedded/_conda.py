"""A script that installs conda-forge's Postgres in SCRATCH/ready, to be renamed to DESTINATION."""

import asyncio
import os
import sys
from pathlib import Path

import rattler


async def install(scratch: Path, destination: Path) -> None:
    records = await rattler.solve(
        ["conda-forge"],
        ["postgresql >=15,<19"],
        gateway=rattler.Gateway(cache_dir=scratch / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        records,
        target_prefix=scratch / "ready",
        alternative_target_prefix=destination,
        cache_dir=scratch / "packages",
        execute_link_scripts=False,
        show_progress=False,
    )


if __name__ == "__main__":
    try:
        asyncio.run(install(Path(sys.argv[1]), Path(sys.argv[2])))
    except Exception as error:
        sys.exit(str(error))
    # Rattler's threads can crash the interpreter while it shuts down.
    os._exit(0)
