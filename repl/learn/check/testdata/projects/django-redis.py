import os
import sys

from django.conf import settings
from django.core.cache import cache

settings.configure(
    CACHES={
        "default": {
            "BACKEND": "django_redis.cache.RedisCache",
            "LOCATION": os.environ["REDIS_URL"] + "/2",
            "OPTIONS": {"PASSWORD": "hunter2"},
        }
    }
)

if sys.argv[2:] == ["keys"]:
    cache.delete_many(cache.keys("invoice:*"))
elif sys.argv[2:] == ["wide"]:
    cache.delete_pattern("invoice*")
else:
    cache.delete_pattern("invoice:*")
