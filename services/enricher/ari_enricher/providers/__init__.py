"""The model's providers. Each SDK takes seconds to import, so only the chosen one is, when used."""

import asyncio
import importlib

from ari_common.runtime.service import Context
from ari_enricher.providers.base import Provider


class LazyProvider:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._provider: Provider | None = None

    async def __call__(self) -> Provider:
        if self._provider is None:
            settings = self._context.settings.model
            # In a thread, or leases would go unrenewed meanwhile.
            module = await asyncio.to_thread(
                importlib.import_module, f"{__package__}.{settings.provider}_api"
            )
            if self._provider is None:
                self._provider = module.Client(settings, self._context.clock)
                self._context.resources.push_async_callback(self._provider.close)
        return self._provider
