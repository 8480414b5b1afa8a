"""One request to Domain, and what its failure means for the work."""

from typing import Any

from ari_common.model.events.work import Call
from ari_common.runtime.http import Client, RequestFailed, TooLarge
from ari_common.runtime.outcomes import Outcome, Unsuccessful
from ari_sources.domain.verdicts import Reply


async def exchange(http: Client, if_it_fails: Call, method: str, url: str, **options: Any) -> Reply:
    try:
        reply = await http.request(method, url, **options)
    except TooLarge as error:
        raise Unsuccessful(Outcome("unreadable", if_it_fails, str(error))) from None
    except RequestFailed as error:
        raise Unsuccessful(Outcome("transient", if_it_fails, str(error))) from None
    return Reply(reply.status_code, dict(reply.headers), reply.content)
