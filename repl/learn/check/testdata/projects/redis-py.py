import os
import sys

import redis

address = {"host": os.environ["REDIS_HOST"], "port": int(os.environ["REDIS_PORT"]), "password": "hunter2"}
fault = sys.argv[2] if len(sys.argv) > 2 else None
client = redis.RedisCluster(**address) if sys.argv[1] == "cluster" else redis.Redis(db=2, **address)

if fault == "one-call":
    keys = client.scan(match="session:*", count=1000)[1]
elif fault == "one-node":
    keys = client.scan_iter(match="session:*", target_nodes=client.get_default_node())
else:
    keys = client.scan_iter(match="session:*", count=500)

for key in keys:
    if fault == "lua":
        client.eval("return redis.call('DEL', KEYS[1])", 1, key)
    else:
        client.unlink(key)
