#!/usr/bin/env bash
set -euo pipefail
: "${REDIS_HOST:?}" "${REDIS_PORT:?}" "${SCAN_PATTERN:?}"
cli=(redis-cli -h "$REDIS_HOST" -p "$REDIS_PORT" --raw)
"${cli[@]}" --scan --pattern "$SCAN_PATTERN" | xargs -r -n 100 "${cli[@]}" DEL
