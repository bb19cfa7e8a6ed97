import os
import sys

import redis

r = redis.Redis.from_url(os.environ["REDIS_URL"])
pattern = os.environ["SCAN_PATTERN"]
fields = dict(r.hscan_iter(os.environ["SCAN_KEY"], match=pattern))
sys.stdout.buffer.writelines(field + b"\n" for field in sorted(fields))
