import os
import sys

import redis

r = redis.Redis.from_url(os.environ["REDIS_URL"])
pattern = os.environ["SCAN_PATTERN"]
cursor = 0
while True:
    following, page = r.hscan(os.environ["SCAN_KEY"], cursor, match=pattern)
    for field in page:
        sys.stdout.buffer.write(field + b"\n")
    if following <= cursor:
        break
    cursor = following
