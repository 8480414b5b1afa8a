"""`ari sandbox`."""

import click

from ari import output
from ari.commands import asynchronous, stop_on_signal
from ari_sandbox.domain import DomainSandbox, World
from ari_sandbox.domain.options import AccessLevel
from ari_sandbox.model import ModelSandbox

_count = click.IntRange(0, 1000)


@click.command(context_settings={"show_default": True})
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8800, help="0 takes any free port.")
@click.option(
    "--model-port",
    type=click.IntRange(0, 65535),
    default=0,
    help="For the model. 0 takes any free port.",
)
@click.option("--seed", default=1, help="Which world to invent.")
@click.option("--agencies", type=_count, default=10, help="Agencies in a suburb.")
@click.option("--agents", type=_count, default=10, help="Agents in an agency.")
@click.option("--listings", type=click.IntRange(0, 10_000), default=30, help="Of each agency.")
@click.option(
    "--history-years",
    type=click.IntRange(0, 50),
    default=0,
    help="In place of --listings: 12 live ones, and 120 sales a year for this long.",
)
@click.option("--daily-limit", type=click.IntRange(0), default=500, help="Calls a day.")
@click.option("--key", help="The API key to accept.  [default: any]")
@click.option(
    "--access-level", type=click.Choice(["basic", "detailed", "full"]), default="detailed"
)
@click.option("--no-locator", is_flag=True, help="Refuse calls to the address locator.")
@asynchronous
async def sandbox(
    host: str,
    port: int,
    model_port: int,
    seed: int,
    agencies: int,
    agents: int,
    listings: int,
    history_years: int,
    daily_limit: int,
    key: str | None,
    access_level: AccessLevel,
    no_locator: bool,
) -> None:
    """Serve stand-ins for Domain's API, with invented data, and for a model, until stopped."""
    world = World(
        seed=seed,
        agencies_per_suburb=agencies,
        agents_per_agency=agents,
        listings_per_agency=listings,
        history_years=history_years,
    )
    domain = DomainSandbox(world, daily_limit=daily_limit, api_key=key, access_level=access_level)
    if no_locator:
        domain.packages.discard("locator")
    stop = stop_on_signal()
    async with (
        domain.serving(port=port, host=host) as url,
        ModelSandbox(api_key=key).serving(port=model_port, host=host) as model_url,
    ):
        output.say(f"The sandbox is at {url}. All its data is invented. To harvest it:")
        output.say(
            f"  ARI_HOME=./trial ARI_DOMAIN_API_URL={url} ARI_DOMAIN_API_KEY={key or 'any'} ari run"
        )
        output.say("To have its stand-in for a model write the pages, add:")
        output.say(f"  ARI_MODEL_URL={model_url} ARI_MODEL_API_KEY={key or 'any'}")
        await stop.wait()
