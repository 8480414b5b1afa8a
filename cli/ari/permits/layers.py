"""Shows what a probe found in an open-data layer."""

import json
import re

from ari import output
from ari.permits.status import duration
from ari_common.model.events.permits import Survey
from ari_common.text import counted
from ari_permits.samples import Layer
from ari_sources.permits.headings import COLUMNS

# YAML reads these as something other than text.
_NOT_PLAIN = re.compile(r"(?i:y|n|yes|no|on|off|true|false|null)|\d.*|.*\W.*|")


def describe_layer(layer: Layer) -> None:
    if not (survey := layer.survey):
        return
    dates = f", dated {survey.oldest} to {survey.newest}" if survey.newest else ""
    output.say(f"{layer.portal}: {counted(survey.rows, 'row')}{dates}", "bold")
    output.say(f"Put this in the catalog, under the portal {layer.key}:\n")
    for line in as_yaml(survey):
        output.say(f"    {line}")
    output.say()
    if survey.contacts:
        output.say(f"Read as owners, applicants and contractors: {', '.join(survey.contacts)}")
    output.say(f"Not mapped: {', '.join(survey.unmapped) or 'none'}")
    for warning in _warnings(layer, survey):
        output.say(warning, "yellow")
    output.say(
        f"A whole backfill takes about {counted(survey.requests, 'request')} "
        f"and {duration(layer.seconds or 0)}.\n"
    )


def as_yaml(survey: Survey) -> list[str]:
    lines = ["options:", "  fields:"]
    for field in (field for field in COLUMNS if field in survey.fields):
        column = survey.fields[field]
        line = f"    {field}: {json.dumps(column) if _NOT_PLAIN.fullmatch(column) else column}"
        notes = ["A guess." if field in survey.guessed else "", survey.examples.get(field, "")]
        lines.append(f"{line:40} # {' '.join(notes).strip()}" if any(notes) else line)
    return lines


def _warnings(layer: Layer, survey: Survey) -> list[str]:
    said = [f"The catalog's mapping cannot be used: {problem}." for problem in survey.problems]
    if "number" not in survey.fields:
        said.append("Add `number`, with the column that holds the permit's number.")
    if not survey.fields.get("parcel"):
        said.append("No column is mapped to `parcel`. To harvest, add one or `search_by: address`.")
    if not survey.by_date:
        said.append("It has no date to search by, so a backfill reads all of it.")
    elif not survey.newest:
        said.append("Its newest date is unknown: it has no dated row, or cannot be sorted.")
    if layer.stale:
        said.append(f"The feed looks stale: it has nothing after {survey.newest}.")
    return said
