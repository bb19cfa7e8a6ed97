import os

import redis

r = redis.Redis.from_url(os.environ["REDIS_URL"])
pattern = os.environ["SCAN_PATTERN"]
while True:
    cursor, keys = r.scan(0, match=pattern, count=100)
    if keys:
        r.delete(*keys)
    if cursor == 0:
        break
