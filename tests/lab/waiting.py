import asyncio

from tests.integration.rigs import PATIENCE_S


async def until(condition):
    async with asyncio.timeout(PATIENCE_S):
        while not condition():
            await asyncio.sleep(0.005)
