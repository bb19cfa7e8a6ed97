import os

import redis

r = redis.Redis.from_url(os.environ["REDIS_URL"])
pattern = os.environ["SCAN_PATTERN"]
cursor = 0
while True:
    cursor, keys = r.scan(cursor, match=pattern, count=100)
    with r.pipeline() as pipe:
        for key in keys:
            pipe.delete(key)
        pipe.execute()
    if cursor == 0:
        break
