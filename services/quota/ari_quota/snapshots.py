"""quota's state in the object store, so that a start need not read the whole log."""

import zlib

import msgspec
import structlog

from ari_common.runtime.blobs import Blobs, Damaged
from ari_common.runtime.code_version import code_version
from ari_common.runtime.log import Log
from ari_quota.backlog import State

logger = structlog.get_logger()

NAME = "snapshots/quota"
VERSION = code_version(__package__, "ari_common")


class Snapshot(msgspec.Struct):
    version: str
    log_id: str
    state: State


async def save(log: Log, state: State) -> None:
    await Blobs(log).put(NAME, msgspec.json.encode(Snapshot(VERSION, log.id, state)))


async def load(log: Log) -> State:
    """A snapshot only saves time, so any doubt about it means starting from nothing."""
    try:
        data = await Blobs(log).get(NAME)
        snapshot = msgspec.json.decode(data, type=Snapshot) if data else None
    except (ValueError, zlib.error, Damaged) as error:
        logger.warning("snapshot ignored", problem=repr(error))
        return State()
    if not snapshot or (snapshot.version, snapshot.log_id) != (VERSION, log.id):
        return State()
    return snapshot.state if snapshot.state.position <= await log.last_seq() else State()
