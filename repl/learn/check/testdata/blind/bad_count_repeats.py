import os

import redis

r = redis.Redis.from_url(os.environ["REDIS_URL"])
pattern = os.environ["SCAN_PATTERN"]
print(sum(1 for _ in r.scan_iter(match=pattern, count=500)))
