import json
import shutil

from ari.backups import rewriting
from ari_loader.rebuild import rebuild


async def tables_from(backup, rig):
    """Replays the log in a backup, exactly as it stands, and gives every table's rows."""
    await rig.servers.wipe()
    settings = rig.settings()
    settings.home.mkdir(exist_ok=True)
    shutil.copy(backup, rewriting.staged_path(settings))
    async with rig.session() as context:
        await rewriting.install_staged(context.log, settings, lambda *_: None)
    async with rig.session() as context:
        await rebuild(context.log, settings)
    names = await rig.query("select tablename from pg_tables where schemaname = 'ari' order by 1")
    return {
        name: [
            row["t"] for row in await rig.query(f"select to_jsonb(t) - 'version' t from {name} t")
        ]
        for name in (row["tablename"] for row in names)
    }


def in_order(rows, columns):
    return sorted(json.dumps({name: row[name] for name in columns}, sort_keys=True) for row in rows)
