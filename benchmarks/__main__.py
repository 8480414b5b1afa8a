"""`python -m benchmarks [NAME]...` prints the table in docs/performance.md."""

import asyncio
import importlib
import sys

from ari_common.runtime.telemetry import configure_logging

NAMES = (
    "coverage",
    "imports",
    "linking",
    "labelled",
    "worlds",
    "publishing",
    "scale",
    "search",
    "permits",
    "open_data",
)

configure_logging("error")
print("| Measure | Result | Target |\n|---|---|---|")
for name in sys.argv[1:] or NAMES:
    asyncio.run(importlib.import_module(f"benchmarks.{name}").main())
