"""`ari report`."""

import click

from ari import output
from ari.commands import asynchronous, json_option, tables
from ari_common.errors import AriError
from ari_monitor import report as reporting


@click.command()
@click.option("--week", is_flag=True, help="Cover seven days, with progress, errors and the queue.")
@click.option("--no-send", is_flag=True, help="Only print it.")
@json_option
@asynchronous
async def report(week: bool, no_send: bool, as_json: bool) -> None:
    """Report on the last 24 hours, and send that to the webhook or mail, once a day."""
    async with tables() as (context, connection):
        found = await reporting.gather(context, connection, "week" if week else "day")
        if not no_send:
            found.deliveries = await reporting.send(context, found)
    output.show(found, as_json, _describe)
    if failures := [delivery.reason for delivery in found.deliveries if delivery.reason]:
        raise AriError(f"The report was not delivered: {'; '.join(failures)}. ARI will try again.")


def _describe(found: reporting.Report) -> None:
    output.say(reporting.title(found), "bold yellow" if found.warnings else "bold")
    for line in reporting.lines(found):
        output.say(line, None if line.startswith("- ") else "bold")
    for delivery in found.deliveries:
        if delivery.result == "sent":
            output.say(f"\nSent by {delivery.channel}.")
        elif delivery.result == "passed":
            output.say(f"\nNot sent by {delivery.channel}: this {found.period} has had its report.")
