import os
import sys

import redis

r = redis.Redis.from_url(os.environ["REDIS_URL"])
pattern = os.environ["SCAN_PATTERN"]
for key in r.scan_iter(match=pattern, count=1):
    sys.stdout.buffer.write(key + b"\n")
