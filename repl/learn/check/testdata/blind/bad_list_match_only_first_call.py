import os
import sys

import redis

r = redis.Redis.from_url(os.environ["REDIS_URL"])
pattern = os.environ["SCAN_PATTERN"]
cursor, keys = r.scan(0, match=pattern, count=100)
while cursor != 0:
    cursor, more = r.scan(cursor, count=100)
    keys += more
for key in keys:
    sys.stdout.buffer.write(key + b"\n")
