#!/usr/bin/env bash
set -euo pipefail
: "${REDIS_HOST:?}" "${REDIS_PORT:?}" "${SCAN_PATTERN:?}"
cli=(redis-cli -h "$REDIS_HOST" -p "$REDIS_PORT" --raw)
"${cli[@]}" SCAN 0 MATCH "$SCAN_PATTERN" COUNT 1000000 | LC_ALL=C sed '1d;/^$/d'
