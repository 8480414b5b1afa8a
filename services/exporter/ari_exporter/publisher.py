"""The steps of an export, for whoever holds the folder's lock."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from ari_common import pages
from ari_common.errors import AriError
from ari_common.memos import Memos
from ari_common.model.format import Manifest
from ari_common.pages.directory import LISTINGS
from ari_common.runtime.service import Context
from ari_common.runtime.settings.export import ExportSettings
from ari_exporter import delivery, guard, provenance, releases
from ari_exporter.drafts import Draft
from ari_exporter.edition import Edition
from ari_exporter.making import Maker
from ari_exporter.permits.files import PermitFiles, keep_permit_files
from ari_exporter.threads import Caller, in_thread
from ari_exporter.versions import lineage_of, version_of
from ari_exporter.watching import Watcher
from ari_exporter.withdrawals import LastRelease
from ari_exporter.writer import Contents, write_directory

# It matches no version, so the next export goes back to the tables.
_STAMP_AFTER_WITHDRAWALS = "patched"


class Publisher:
    def __init__(self, context: Context, root: Path, watcher: Watcher) -> None:
        self._context, self._root = context, root
        self._maker = Maker(Memos(root / releases.MEMOS), watcher, Caller().stop_if_cancelled)

    async def release(self, *, even_if_current: bool, force: bool) -> None:
        context, root, maker = self._context, self._root, self._maker
        settings, last = context.settings, releases.current(root)
        async with context.database.snapshot() as connection:
            version = await version_of(connection, settings)
            if last and last.stamp == version.stamp and not even_if_current:
                # For after a crash between a swap and its pruning.
                await in_thread(releases.prune, root, version.lineage)
                return
            await guard.require_compared(connection)
            edition = await Edition.read(connection, context.settings, maker)
            made = await provenance.fresh(context, connection)
            if last and not force:
                comparison = guard.Comparison(context, connection, last, edition.selection)
                made = await comparison.checked(made)
            permits = PermitFiles(connection, settings.export, maker)
            draft = Draft(root, *version, made)
            await in_thread(
                _write, draft, maker, edition, permits.write, settings.export, even_if_current
            )

    async def honour_withdrawals(self) -> None:
        """Whatever stops an export, it must not keep an erased or hidden page in public."""
        root = self._root
        async with self._context.database.snapshot() as connection:
            lineage = await lineage_of(connection)
            withdrawn = await provenance.withdrawn_pages(connection)
        # What is older goes first, which also makes room.
        await in_thread(releases.prune, root, lineage)
        if (last := releases.current(root)) is None or last.lineage != lineage:
            self._forget_people()
        if last is None:
            return
        contents = await in_thread(LastRelease, last, withdrawn)
        if any(contents.held.values()):
            # The settings may be the very reason for the failure, and pages keep their addresses.
            before = last.provenance
            settings = before.page_settings() or self._context.settings.export
            settings = structs.replace(settings, base_url=last.manifest.base_url)
            made = structs.replace(before, withdrawn=sorted(withdrawn.union(before.withdrawn)))
            draft = Draft(root, lineage, _STAMP_AFTER_WITHDRAWALS, made)
            self._forget_people()
            maker = replace(self._maker, memos=Memos())
            await in_thread(_write, draft, maker, contents, keep_permit_files, settings, False)
        try:
            await self.deliver()
        except AriError as error:
            self._maker.watcher.warn(str(error))

    async def deliver(self) -> Manifest:
        release = releases.current(self._root)
        assert release
        await delivery.deliver(self._root, release, self._context.settings, self._maker)
        return release.manifest

    def _forget_people(self) -> None:
        try:
            self._maker.memos.forget(*pages.SECTIONS, LISTINGS)
        except OSError as error:
            self._maker.watcher.warn(f"A memo that may name an erased person stays: {error}.")


def _write(
    draft: Draft,
    maker: Maker,
    contents: Contents,
    write_permits: Callable[[Draft], None],
    settings: ExportSettings,
    checking: bool,
) -> None:
    """A draft that is not published is removed."""
    try:
        draft.begin(checking=checking)
        write_permits(draft)
        draft.complete(write_directory(draft, maker, contents, settings))
        draft.swap_in()
    finally:
        draft.remove()
