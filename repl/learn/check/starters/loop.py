# Your task: print each key that matches SCAN_PATTERN, one a line.
# This loop works on a laptop, and has one bug. Find it and fix it:
#
#     pip install redis
#     scansh --check list python3 loop.py

import os
import sys

import redis

client: redis.Redis = redis.Redis.from_url(os.environ["REDIS_URL"])
pattern: str = os.environ["SCAN_PATTERN"]

cursor: int = 0
while True:
    cursor, keys = client.scan(cursor, match=pattern, count=100)
    for key in keys:
        sys.stdout.buffer.write(key + b"\n")  # A name is any bytes.
    if cursor == 0 or not keys:
        break
