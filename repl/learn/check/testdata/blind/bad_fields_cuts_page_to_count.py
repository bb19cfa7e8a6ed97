import os
import sys

import redis

r = redis.Redis.from_url(os.environ["REDIS_URL"])
pattern = os.environ["SCAN_PATTERN"]
PAGE = 20
cursor = 0
while True:
    cursor, page = r.hscan(os.environ["SCAN_KEY"], cursor, match=pattern, count=PAGE)
    for field in list(page)[:PAGE]:
        sys.stdout.buffer.write(field + b"\n")
    if cursor == 0:
        break
