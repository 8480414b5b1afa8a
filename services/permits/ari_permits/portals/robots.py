"""Each site's robots.txt, remembered for a day."""

import time
from urllib.parse import urljoin

from protego import Protego

KEEP_SECONDS = 24 * 3600


def robots_url(url: str) -> str:
    return urljoin(url, "/robots.txt")


class Robots:
    def __init__(self, user_agent: str) -> None:
        # Rules name a product. The rest of the header could match a rule meant for another.
        self._product = user_agent.partition("/")[0]
        self._sites: dict[str, tuple[float, Protego]] = {}

    def knows(self, url: str) -> bool:
        site = self._sites.get(robots_url(url))
        return site is not None and time.monotonic() < site[0]

    def learn(self, url: str, text: str) -> None:
        self._sites[robots_url(url)] = (time.monotonic() + KEEP_SECONDS, Protego.parse(text))

    def allows(self, url: str) -> bool:
        """A refusal ends the rules' day, so that a resumed portal is asked afresh."""
        _, rules = self._sites[robots_url(url)]
        if not (allowed := rules.can_fetch(url, self._product)):
            self._sites[robots_url(url)] = (0, rules)
        return allowed

    def crawl_delay(self, url: str) -> float | None:
        site = self._sites.get(robots_url(url))
        return site[1].crawl_delay(self._product) if site else None
