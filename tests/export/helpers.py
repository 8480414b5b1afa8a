import json
import shutil

from ari_common.model.events.content import AgentTextPinned, PinnedText, TextPinned
from ari_common.model.events.directory import AgentCorrected

BASE_URL = "https://agents.example"


def corrected(rig, agent, **fields):
    return AgentCorrected(at=rig.clock(), received=rig.clock(), agent=agent.id, fields=fields)


def generated(rig, kind, id, text="As a model wrote it."):
    said = {"at": rig.clock(), "received": rig.clock(), "pinned": PinnedText(text, "generated")}
    if kind == "agent":
        return AgentTextPinned(**said, agent=id)
    return TextPinned(**said, page=f"{kind}-{id}")


def pages(rig):
    """By path, such as `agents/jo-smith-12`."""
    return {
        name.removesuffix(".json"): json.loads(data)
        for name, data in rig.files().items()
        if "/" in name and not name.startswith("schema/")
    }


def files_under(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def mentions(files, agent):
    name = agent.last_name.lower()
    return [path for path, data in files.items() if name in path or name.encode() in data.lower()]


async def from_scratch(rig):
    """What an export into an empty folder gives."""
    folder = rig.folder / "empty"
    shutil.rmtree(folder, ignore_errors=True)
    await rig.export(export_dir=folder)
    return files_under(folder / "current")


def assert_no_dangling_links(rig):
    published = pages(rig)
    slugs = {page["slug"] for page in published.values()} | {None}

    def linked(value):
        if isinstance(value, dict):
            yield from (value[key] for key in ("slug", "agency_slug") if key in value)
            value = list(value.values())
        for part in value if isinstance(value, list) else []:
            yield from linked(part)

    assert set(linked(list(published.values()))) <= slugs
    assert {entry["path"][1:] for entry in rig.read("search")} == published.keys()
    assert {redirect["to"][1:] for redirect in rig.read("redirects")} <= published.keys()
