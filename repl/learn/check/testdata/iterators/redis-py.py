import os
import sys

import redis

client = redis.Redis.from_url(os.environ["REDIS_URL"], protocol=int(sys.argv[1]))
for key in client.scan_iter(match=os.environ["SCAN_PATTERN"]):
    sys.stdout.buffer.write(key + b"\n")
