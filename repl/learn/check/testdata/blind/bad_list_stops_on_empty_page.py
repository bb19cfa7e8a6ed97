import os
import sys

import redis

r = redis.Redis.from_url(os.environ["REDIS_URL"])
pattern = os.environ["SCAN_PATTERN"]
cursor = 0
while True:
    cursor, keys = r.scan(cursor, match=pattern, count=100)
    for key in keys:
        sys.stdout.buffer.write(key + b"\n")
    if cursor == 0 or not keys:
        break
