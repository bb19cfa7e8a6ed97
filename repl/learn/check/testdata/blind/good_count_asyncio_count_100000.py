import asyncio
import os

from redis.asyncio import Redis


async def main() -> None:
    async with Redis.from_url(os.environ["REDIS_URL"], protocol=3) as r:
        keys = {key async for key in r.scan_iter(match=os.environ["SCAN_PATTERN"], count=100000)}
    print(len(keys))


asyncio.run(main())
