"""`make docs` writes the tables of docs/reference from the code.

A table stands between `<!-- generated: NAME ARGUMENTS -->` and `<!-- end -->`. A column headed
Meaning is written by hand in the page, and is kept.
"""

import inspect
import json
import re
from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from types import NoneType, SimpleNamespace, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import click
import msgspec
from msgspec.structs import fields

from ari.main import COMMANDS, ari
from ari_common.model import format
from ari_common.model.events.decoding import EVENT_TYPES
from ari_common.runtime.settings import Settings
from ari_common.runtime.settings.loading import TYPES, variable

FOLDER = Path(__file__).parents[1] / "docs" / "reference"
REGION = re.compile(r"(<!-- generated: (.*?) -->\n)(.*?)(<!-- end -->)", re.DOTALL)
TYPE_NAMES = {str: "string", int: "integer", float: "number", bool: "boolean", dict: "object"}

Rows = Iterator[list[str]]


def commands(heading: str) -> Rows:
    yield ["Command", "Does", "Options"]
    for name in COMMANDS[heading]:
        yield from _command_rows(ari, name, "ari")


def _command_rows(group: click.Group, name: str, path: str) -> Rows:
    command, path = group.get_command(click.Context(group), name), f"{path} {name}"
    context, is_group = click.Context(command), isinstance(command, click.Group)
    if not is_group or command.invoke_without_command:
        arguments = [piece for p in command.params for piece in p.get_usage_pieces(context)]
        options = [_option(p, context) for p in command.params if isinstance(p, click.Option)]
        yield [f"`{' '.join([path, *arguments]).strip()}`", command.help, "<br>".join(options)]
    for member in command.list_commands(context) if is_group else []:
        yield from _command_rows(command, member, path)


def _option(option: click.Option, context: click.Context) -> str:
    usage, text = option.get_help_record(context)
    return "`--json`" if usage == "--json" else f"`{usage}` {text}"


def settings(*prefixes: str) -> Rows:
    yield ["Variable", "Default", "Meaning"]
    for name in (name for name in TYPES if name.startswith(prefixes)):
        path = [name] if name in Settings.__struct_fields__ else name.split("_", 1)
        value = None if name == "home" else reduce(getattr, path, Settings())
        shown = value if isinstance(value, str) else json.dumps(msgspec.to_builtins(value))
        yield [f"`{variable(name)}`", "" if value in (None, "", (), {}) else f"`{shown}`"]


def events(*modules: str) -> Rows:
    yield ["Type", "Subject", "Fields", "Meaning"]
    for module in modules:
        kinds = (kind for kind in EVENT_TYPES if kind.__module__.endswith(f".{module}"))
        for kind in sorted(kinds, key=lambda kind: inspect.getsourcelines(kind)[1]):
            names = [name for name in kind.__struct_fields__ if name != "at"]
            subject = kind.subject.fget(SimpleNamespace(**{name: name.upper() for name in names}))
            listed = ", ".join(f"`{name}`" for name in names)
            yield [f"`{kind.__name__}`", f"`{subject.removeprefix('ari.events.')}`", listed]


def objects() -> Rows:
    yield ["Object", "Fields"]
    for kind in vars(format).values():
        if inspect.isclass(kind) and kind.__module__ == format.__name__:
            [base] = kind.__bases__
            own = [
                f"`{field.encode_name}`: {_type_name(field.type)}"
                for field in fields(kind)
                if field.name not in base.__struct_fields__
            ]
            inherited = [f"Those of {base.__name__}"] if base.__struct_fields__ else []
            yield [kind.__name__, "<br>".join(inherited + own)]


def _type_name(kind: Any) -> str:
    origin, members = get_origin(kind) or kind, get_args(kind)
    if origin in (Union, UnionType):
        return " or ".join(map(_type_name, members))
    if origin is Literal:
        return " or ".join(f'"{member}"' for member in members)
    if origin is list:
        return f"list of {_type_name(members[0])}"
    return "null" if kind is NoneType else TYPE_NAMES.get(origin, origin.__name__)


TABLES = {table.__name__: table for table in (commands, settings, events, objects)}


def refreshed(page: str) -> str:
    old_rows = (re.split(r"(?<!\\)\|", line) for line in page.splitlines() if line.startswith("|"))
    meanings = {cells[1].strip(): cells[-2].replace("\\|", "|") for cells in old_rows}

    def table(region: re.Match[str]) -> str:
        name, *arguments = region[2].split()
        header, *rows = TABLES[name](*arguments)
        if header[-1] == "Meaning":
            rows = [[*row, meanings.get(row[0], "")] for row in rows]
        lines = map(_line, [header, ["---"] * len(header), *rows])
        return region[1] + "".join(lines) + region[4]

    return REGION.sub(table, page)


def _line(cells: list[str]) -> str:
    return "| " + " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in cells) + " |\n"


if __name__ == "__main__":
    for path in FOLDER.glob("*.md"):
        path.write_text(refreshed(path.read_text()))
