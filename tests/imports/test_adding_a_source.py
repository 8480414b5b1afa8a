import re
from pathlib import Path

from ari_processor.importing.readers import READERS
from tests.imports.samples import page_of

GUIDE = (Path(__file__).parents[2] / "docs/how-to/add-a-source.md").read_text()


async def test_the_guide_s_reader_makes_pages(rig, load, monkeypatch):
    blocks, source = dict(re.findall(r"```(\w+)\n(.*?)```", GUIDE, re.DOTALL)), {}
    exec(blocks["python"], source)
    monkeypatch.setitem(READERS, "register", source["READERS"]["register"])

    report = await load("register", [blocks["text"].strip(), "nonsense"], source="register")

    assert report.skipped.count == 1
    assert page_of(rig, "agents", "Ines Okafor")["attributions"][0]["licence"] == "CC BY 4.0"
