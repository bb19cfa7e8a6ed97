exec redis-cli -u "${REDIS_URL:?}" "-$1" --scan --pattern "${SCAN_PATTERN:?}"
