"""Makes an S3-compatible bucket hold what a release holds, and its site if that is wanted."""

import hashlib
import re
from base64 import b64encode
from collections.abc import Collection, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from ari_common.errors import AriError
from ari_common.inventory import a_few
from ari_common.model.format import PAGES
from ari_common.model.losses import is_large_share
from ari_common.model.permits.format import NAMES
from ari_common.runtime.settings.export import ExportSettings
from ari_common.text import counted
from ari_exporter import checksums
from ari_exporter.files import content_type
from ari_exporter.releases import Release

_MANIFEST = "manifest.json"
_OUR_NAMES = {*PAGES, *NAMES, "schema", "search", "redirects", "manifest", "sitemap"}
# An empty object whose name ends in the id of a log. A name needs no permission to read objects.
_MADE_FROM = ".ari-log-"
# Another, which says that the site's pages there are ARI's. They go if the site is no longer sent.
_HAS_SITE = ".ari-site"
_SITE_PAGE = re.compile(rf"((?:{'|'.join((*PAGES, *NAMES))})/[\w-]+)/index\.html")
# As the old address of a page does, which has no JSON beside it.
_ENDS_IN_AN_ID = re.compile(r"-(\d+|r?[0-9a-f]{12,14})$")
_UPLOADS_AT_ONCE = 16
# The most that one request may delete.
_AT_A_TIME = 1000


class Refused(Exception):
    """Nothing in the bucket has been changed."""


class Files(NamedTuple):
    """`checksums` are MD5s, by the path within the folder."""

    folder: Path
    checksums: Mapping[str, str]


# In place of a site that could not be made. Only the pages that have gone are taken out of it.
AS_IT_IS = Files(Path(), {})


class Plan(NamedTuple):
    """In this order, so that no index in the bucket ever names a page that is not there."""

    pages: list[str]
    indexes: list[str]
    deletions: list[str]
    manifest: list[str]


def plan(files: Iterable[tuple[str, str]], stored: Mapping[str, str]) -> Plan:
    """Both have paths and MD5s. What the export could not have put there is left alone."""
    extra, changed = set(stored), []
    for path, md5 in files:
        extra.discard(path)
        if stored.get(path) != md5:
            changed.append(path)
    return Plan(
        pages=[path for path in changed if "/" in path],
        indexes=[path for path in changed if "/" not in path and path != _MANIFEST],
        deletions=sorted(p for p in extra if _is_ours(p) or _is_of_our_site(p, stored)),
        manifest=[path for path in changed if path == _MANIFEST],
    )


def objection(steps: Plan, stored: Collection[str], log: str, max_loss: float) -> str | None:
    """To the first upload from a folder, which has had no earlier release to be compared with."""
    if any(path.startswith(_MADE_FROM) and path != _MADE_FROM + log for path in stored):
        return "it was filled from another log, which may know of people who were erased or hidden"
    touched = {*steps.pages, *steps.indexes, *steps.deletions, *steps.manifest}
    theirs = touched.intersection(stored)
    if _MADE_FROM + log in stored:
        theirs = {path for path in theirs if not (_is_ours(path) or _HAS_SITE in stored)}
    if theirs:
        return f"it would lose what ARI did not put there: {a_few(theirs)}"
    lost, published = (sum(map(_is_page, paths)) for paths in (steps.deletions, stored))
    if is_large_share(lost, published, max_loss):
        return f"it would lose {lost:,} of its {counted(published, 'page')}"
    return None


def _is_of_our_site(path: str, stored: Collection[str]) -> bool:
    if _HAS_SITE not in stored or not (page := _SITE_PAGE.fullmatch(path)):
        return _HAS_SITE in stored and path in ("index.html", "_redirects")
    return f"{page[1]}.json" in stored or bool(_ENDS_IN_AN_ID.search(page[1]))


def _is_page(path: str) -> bool:
    return path.partition("/")[0] in PAGES and _is_ours(path)


def _is_ours(path: str) -> bool:
    if path.startswith("sitemap"):
        ours = tuple(f"sitemap-{section}-" for section in (*PAGES, *NAMES))
        return path == "sitemap.xml" or path.startswith(ours)
    return path.endswith(".json") and path.removesuffix(".json").split("/")[0] in _OUR_NAMES


def upload(
    release: Release, site: Files | None, settings: ExportSettings, max_loss: float | None
) -> None:
    """Compares with the bucket itself, so it mends whatever an earlier failure left.

    `max_loss` is None for a folder that is known to feed this bucket.
    """
    try:
        import boto3  # type: ignore[import-untyped]
        from botocore.config import Config  # type: ignore[import-untyped]
        from botocore.exceptions import BotoCoreError, ClientError  # type: ignore[import-untyped]
    except ImportError:
        raise AriError(
            "ARI_EXPORT_BUCKET needs boto3, which the extra `ari[s3]` installs"
        ) from None
    config = Config(
        max_pool_connections=_UPLOADS_AT_ONCE,
        connect_timeout=10,
        retries={"mode": "standard"},
        # Many S3-compatible stores refuse the newer checksums.
        request_checksum_calculation="when_required",
    )
    url, endpoint = settings.bucket or "", settings.bucket_endpoint
    try:
        client = boto3.session.Session().client("s3", endpoint_url=endpoint, config=config)
        client.meta.events.register("before-call.s3.DeleteObjects", _add_content_md5)
        _Bucket(client, url).mirror(release, site, max_loss)
    except (BotoCoreError, ClientError) as error:
        raise AriError(f"the upload to {url} failed: {error}") from None


def _add_content_md5(params: dict[str, Any], **_: Any) -> None:
    """boto3 sends only a CRC32 with a deletion, and some stores refuse one that has no MD5."""
    md5 = hashlib.md5(params["body"], usedforsecurity=False)
    params["headers"]["Content-MD5"] = b64encode(md5.digest()).decode()


class _Bucket:
    def __init__(self, client: Any, url: str) -> None:
        self._client = client
        self._name, _, folder = url.removeprefix("s3://").partition("/")
        self._prefix = f"{folder.strip('/')}/".lstrip("/")

    def mirror(self, release: Release, site: Files | None, max_loss: float | None) -> None:
        stored, log = self._stored(), release.provenance.log
        sources = [*filter(None, [site]), Files(release.path, checksums.of(release.path))]
        wanted = {path: source for source in sources for path in source.checksums}
        steps = plan(((path, wanted[path].checksums[path]) for path in sorted(wanted)), stored)
        if site is AS_IT_IS:
            staying = {"index.html", *(f"{p.removesuffix('.json')}/index.html" for p in wanted)}
            steps = steps._replace(deletions=[p for p in steps.deletions if p not in staying])
        if max_loss is not None and (problem := objection(steps, stored, log, max_loss)):
            raise Refused(problem)
        for mark in {_MADE_FROM + log, *[_HAS_SITE] * bool(site and site.checksums)}.difference(
            stored
        ):
            self._client.put_object(Bucket=self._name, Key=self._prefix + mark, Body=b"")
        self._delete([p for p in stored if p.startswith(_MADE_FROM) and p != _MADE_FROM + log])
        self._put(wanted, steps.pages)
        self._put(wanted, steps.indexes)
        self._delete(steps.deletions)
        self._delete([_HAS_SITE] if _HAS_SITE in stored and not site else [])
        self._put(wanted, steps.manifest)

    def _stored(self) -> dict[str, str]:
        lister = self._client.get_paginator("list_objects_v2")
        return {
            found["Key"].removeprefix(self._prefix): found["ETag"].strip('"')
            for page in lister.paginate(Bucket=self._name, Prefix=self._prefix)
            for found in page.get("Contents", [])
        }

    def _put(self, sources: Mapping[str, Files], paths: list[str]) -> None:
        def put(path: str) -> None:
            with (sources[path].folder / path).open("rb") as body:
                key, kind = self._prefix + path, content_type(path)
                self._client.put_object(Bucket=self._name, Key=key, Body=body, ContentType=kind)

        with ThreadPoolExecutor(_UPLOADS_AT_ONCE) as pool:
            for some in _batches(paths):
                list(pool.map(put, some))

    def _delete(self, paths: list[str]) -> None:
        for some in _batches(paths):
            keys = {"Objects": [{"Key": self._prefix + path} for path in some], "Quiet": True}
            reply = self._client.delete_objects(Bucket=self._name, Delete=keys)
            if refused := reply.get("Errors"):
                # Not the keys, which may name someone who has been erased.
                raise AriError(f"the bucket would not delete old pages: {refused[0].get('Code')}")


def _batches(paths: list[str]) -> list[list[str]]:
    return [paths[start : start + _AT_A_TIME] for start in range(0, len(paths), _AT_A_TIME)]
