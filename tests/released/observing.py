"""What a user can see of a release: its interface, and all that it makes of a stored log."""

import json
import shutil
import tarfile
from typing import get_args

import click

from ari.main import ari
from ari_common.model.commands.registry import COMMANDS
from ari_common.runtime.settings.loading import TYPES, variable
from ari_monitor import metrics, pages, problems
from ari_processor.backups import rewriting
from ari_sources.permits import headings as permit_headings
from ari_sources.spreadsheets import headings

BASE_URL = "https://agents.example"
PERMIT_TABLES = (
    "permits",
    "permit_contractors",
    "permit_inspections",
    "permit_fees",
    "permit_related_records",
    "parcel_permits",
    "permit_job_status",
)


def every_command(group=ari, path=("ari",)):
    for name in group.list_commands(click.Context(group)):
        command = group.get_command(click.Context(group), name)
        yield " ".join((*path, name)), command
        if isinstance(command, click.Group):
            yield from every_command(command, (*path, name))


def interface():
    """Lists are written as objects, so that a later release may add to them."""
    return {
        "commands": {name: _parameters(command) for name, command in every_command()},
        "settings": dict.fromkeys(map(variable, TYPES), True),
        "subjects": {
            f"ari.commands.{name}": dict.fromkeys(kind.__struct_fields__, True)
            for name, kind in COMMANDS.items()
        },
        "columns": {
            "agents": dict.fromkeys(headings.AGENTS, True),
            "sales": dict.fromkeys(headings.SALES, True),
            "permits": dict.fromkeys(permit_headings.COLUMNS, True),
        },
        "metrics": {
            name: dict.fromkeys(labels, True) for name, (labels, _) in metrics.METRICS.items()
        },
        "alerts": dict.fromkeys(get_args(problems.Kind), True),
        "dashboard": dict.fromkeys(pages.LISTS, True),
    }


def _parameters(command):
    arguments = [param for param in command.params if isinstance(param, click.Argument)]
    options = [param for param in command.params if isinstance(param, click.Option)]
    return {
        "required_arguments": sum(argument.required for argument in arguments),
        "flags": {flag: {"takes_value": not o.is_flag} for o in options for flag in o.opts},
    }


async def install_log(rig, backup):
    """Puts the log in place exactly as it was, as an upgrade finds it."""
    settings = rig.settings()
    settings.home.mkdir(exist_ok=True)
    shutil.copy(backup, rewriting.staged_path(settings))
    async with rig.session() as context:
        await rewriting.install_staged(context.log, settings, lambda *_: None)


def unpack_home(rig, archive):
    """Leaves the rig to run its own servers there, as a default install does."""
    with tarfile.open(archive) as home:
        home.extractall(rig.settings().home)
    for name in ("ARI_NATS_URL", "ARI_DATABASE_URL", "ARI_DATABASE_READ_URL"):
        del rig.env[name]


def exported(rig):
    return {
        name: json.loads(data) if name.endswith(".json") else data.decode()
        for name, data in sorted(rig.files().items())
    }


async def permit_tables(rig):
    return {
        name: [row["t"] for row in await rig.query(_ROWS.format(name))] for name in PERMIT_TABLES
    }


_ROWS = 'select to_jsonb(t) as t from {} t order by t::text collate "C"'


async def reports(rig):
    """The fields of each report. Those of a preview's `facts` are the templates' variables."""
    agent, agency, suburb = (rig.read(name)[0]["id"] for name in ("agents", "agencies", "suburbs"))
    lines = [
        "status",
        "plan",
        "runs",
        "content",
        "work list",
        "override list",
        "permits status",
        "sources",
        "edits",
        "duplicates",
        "sales list",
        "suburbs list",
        "content review",
        f"find {agent}",
        f"explain agent {agent}",
        f"explain agency {agency}",
        f"content preview agent {agent}",
        f"content preview agency {agency}",
        f"content preview suburb {suburb}",
    ]
    return {line: _fields((await rig.cli(*line.split(), "--json")).json) for line in lines}


def _fields(value):
    if isinstance(value, list):
        return {name: inner for item in value for name, inner in _fields(item).items()}
    if isinstance(value, dict):
        return {name: _fields(inner) for name, inner in value.items()}
    return {}


def losses(then, now, path=""):
    """Whatever `then` held that `now` does not. Objects may have gained fields."""
    if isinstance(then, dict) and isinstance(now, dict):
        for name, value in then.items():
            if name in now:
                yield from losses(value, now[name], f"{path}/{name}")
            else:
                yield f"{path}/{name} is missing"
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for position, pair in enumerate(zip(then, now, strict=True)):
            yield from losses(*pair, f"{path}/{position}")
    elif then != now:
        yield f"{path} was {then!r} and is {now!r}"
