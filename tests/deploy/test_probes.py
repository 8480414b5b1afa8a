"""When `/healthz` asks for a restart."""

import time
from types import SimpleNamespace

import pytest

from ari.health import STUCK_AFTER_SECONDS, Health


@pytest.mark.parametrize(
    ("seconds", "is_ready", "is_failing", "fatal_problems"),
    [
        (0, True, False, []),
        (0, False, True, []),
        (STUCK_AFTER_SECONDS + 1, True, False, ["loader is stuck"]),
        (STUCK_AFTER_SECONDS + 1, False, True, ["loader is stuck"]),
        (STUCK_AFTER_SECONDS + 1, False, False, []),
    ],
)
async def test_a_long_step_is_an_illness_unless_the_loop_is_getting_ready(
    seconds, is_ready, is_failing, fatal_problems
):
    loop = SimpleNamespace(
        name="loader",
        stepped_at=time.monotonic() - seconds,
        is_ready=is_ready,
        is_failing=is_failing,
    )

    assert await Health(loops=[loop]).fatal_problems() == fatal_problems
