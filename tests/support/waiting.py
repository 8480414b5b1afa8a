import asyncio
import inspect


async def eventually(condition, seconds=60):
    """Polls a function, plain or async, until it gives something true, and returns that."""
    async with asyncio.timeout(seconds):
        while True:
            result = condition()
            if result := await result if inspect.isawaitable(result) else result:
                return result
            await asyncio.sleep(0.02)
