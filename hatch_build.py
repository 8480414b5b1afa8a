"""Installs the site's search library with ARI, as the package `ari_assets`.

Its makers publish it only on npm. npm checks it against the hash in package-lock.json.
"""

import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_ASSETS = {
    "@leeoniya/ufuzzy/dist/uFuzzy.mjs": "ari_assets/ufuzzy.js",
    "@leeoniya/ufuzzy/LICENSE": "ari_assets/ufuzzy-licence.txt",
}
_INSTALL = ("ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund")


class Assets(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # Not in the checkout, where it would remove the tests' packages.
        self._folder = Path(tempfile.mkdtemp(prefix="ari-assets-"))
        if not (npm := shutil.which("npm")):
            self.app.display_warning("npm is missing, so the site's search will not forgive typos.")
            return
        for name in ("package.json", "package-lock.json"):
            shutil.copy(Path(self.root, name), self._folder)
        subprocess.run([npm, *_INSTALL], cwd=self._folder, check=True)
        for source, target in _ASSETS.items():
            build_data["force_include"][str(self._folder / "node_modules" / source)] = target

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self._folder)
