import asyncio
import inspect


async def eventually(condition, seconds=60):
    """Polls a function, plain or async, until it gives something true, and returns that."""
    async with asyncio.timeout(seconds):
        while True:
            result = condition()
            asks_a_server = inspect.isawaitable(result)
            if result := await result if asks_a_server else result:
                return result
            await asyncio.sleep(0.1 if asks_a_server else 0.02)
