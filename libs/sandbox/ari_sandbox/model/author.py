"""What the stand-in says. It is no model: it reads the facts in a prompt and fills in sentences."""

import json
import re
from dataclasses import dataclass

from slugify import slugify

from ari_sandbox.replies import Json


@dataclass(frozen=True)
class WebPage:
    """A search result, and the `claim` that the stand-in draws from its `quote`."""

    url: str
    title: str
    quote: str
    claim: str


def facts_in(prompt: str) -> Json:
    found = re.search(r"<facts>(\{.*\})</facts>", prompt, re.DOTALL)
    facts: Json = json.loads(found[1]) if found else {}
    return facts


def faithful_summary(facts: Json) -> str:
    name, places = facts.get("name", "This page"), " or ".join(facts.get("suburbs", [])[:2])
    if "agency_count" in facts:
        opening = f"Owners in {name} can compare the offices listed here before they choose."
    elif "agency" in facts:
        opening = f"{name} of {facts['agency']} may suit owners in {places or 'the area'}."
    else:
        opening = f"{name} may suit owners in {places or 'the area'} who want a local office."
    if not (sales := facts.get("sales")):
        return f"{opening} There is little to go on yet, so ask for references."
    record = f"This directory recorded {sales} sale{'s' * (sales > 1)} in the past 12 months"
    if price := facts.get("median_price"):
        record += f", at a median published price of ${price:,}"
    return f"{opening}\n\n{record}. That may not be all of them, so ask for the full list."


def profile_page(facts: Json) -> list[WebPage]:
    name, agency = facts.get("name", ""), facts.get("agency", "")
    years = 3 + sum(name.encode()) % 20
    quote = f"{name} has {years} years of experience in real estate."
    url = f"https://{slugify(agency)}.example/team/{slugify(name)}"
    return [WebPage(url, f"{name} | {agency}", quote, f"years_experience: {years}")]
