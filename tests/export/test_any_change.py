"""Any run of small steps gives the bytes of a build from nothing, in the export and the site."""

import os
import shutil

import pytest

from ari.catching_up import link_records
from ari_common.model.commands import content, core
from ari_exporter.export import export
from ari_exporter.site.keeping import MARK
from tests.export.helpers import BASE_URL, files_under
from tests.imports.conftest import load  # noqa: F401
from tests.imports.every_kind import SUFFIXES, Town
from tests.imports.test_undo import options_for

SEQUENCES = int(os.environ.get("CHANGE_SEQUENCES", "1"))
FIRST_SEED = int(os.environ.get("CHANGE_SEED", "0"))
FIRST_FILES = ("agents", "sales", "permits")
LATER_FILES = ("agents", "sales", "listings", "places", "permits", "suburbs", "census")
SETTINGS = {
    "export_base_url": [BASE_URL, f"{BASE_URL}/find", ""],
    "export_suburbs": ["Thornbury,Preston", "Thornbury,Coburg", ""],
    "export_min_tier": ["fallback", "seeded"],
    "export_listing_figures": [False, True],
    "sales_until": ["2030-02-10", "2031-02-08"],
    "source_order": ["partner", "own"],
    "site_title": ["Agents", "Sellers"],
}


async def orders(rig, random):
    """One of each kind, about whoever is there. Some may be rejected."""

    async def any_of(query):
        ids = [row["id"] for row in await rig.query(f"{query} order by id")]
        return tuple(random.sample(ids, 2))

    agents = await any_of("select id from agents where status <> 'erased'")
    agencies, sales = [await any_of(f"select id from {name}") for name in ("agencies", "listings")]
    words = f"Word{random.randrange(100)}"
    return [
        core.Correct(agent=agents[0], fields={"job_position": words}),
        core.Correct(agent=agents[0], fields={"last_name": random.choice(["Renn", "Ames"])}),
        core.Correct(agent=agents[0], fields={random.choice(["mobile", "phone"]): ""}),
        core.Correct(agent=agents[0], fields={"hides_sales": "true"}),
        core.Correct(agency=agencies[0], fields={"name": f"{words} Realty"}),
        core.Correct(agency=agencies[0], fields={"phone": f"03 5550 42{words[-1]}0"}),
        core.Correct(agency=agencies[0], fields={"hides_prices": "true"}),
        core.Hide(**random.choice([{"agent": agents[0]}, {"agency": agencies[0]}])),
        core.Erase(agent=agents[0]),
        core.Merge(kind="agent", ids=agents),
        core.Merge(kind="agency", ids=agencies),
        core.Merge(kind="sale", ids=sales),
        core.Split(kind="agent", id=agents[0]),
        core.Exclude(sale=sales[0]),
        content.Pin(agent=agents[0], text=words),
    ]


async def published(rig, **settings):
    async with rig.session(**settings) as context:
        await link_records(context)
        await export(context)
    site = files_under(context.settings.site.dir)
    del site[MARK]
    return files_under(context.settings.exports / "current") | {
        f"site: {path}": data for path, data in site.items()
    }


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + SEQUENCES))
async def test_each_step_gives_what_a_build_from_nothing_does(rig, load, seed):  # noqa: F811
    town, anew, seen = Town(seed), rig.folder / "anew", set()
    random = town.random
    rig.set(site_dir=rig.folder / "site", export_max_loss=1)

    async def bring(kind):
        rig.next_day()
        town.change()
        (path := rig.folder / f"{kind}{SUFFIXES[kind]}").write_bytes(town.file(kind))
        await load(kind, path, **options_for(kind, town))

    for kind in FIRST_FILES:
        await bring(kind)
    steps = [*random.sample(range(15), 8), *random.sample(LATER_FILES, 3)]
    steps += random.sample(sorted(SETTINGS), 3)
    random.shuffle(steps)
    for number, step in enumerate(steps, 1):
        if step in SETTINGS:
            rig.set(**{step: random.choice(SETTINGS[step])})
        elif step in LATER_FILES:
            await bring(step)
        else:
            await rig.order((await orders(rig, random))[step])

        kept = await published(rig)
        shutil.rmtree(anew, ignore_errors=True)
        fresh = await published(rig, export_dir=anew / "export", site_dir=anew / "site")
        assert sorted({path for path, _ in kept.items() ^ fresh.items()}) == [], steps[:number]
        seen.add(kept["manifest.json"])

    assert len(seen) > len(steps) / 3
