#!/usr/bin/env bash
set -euo pipefail
: "${REDIS_HOST:?}" "${REDIS_PORT:?}" "${SCAN_PATTERN:?}"
cli=(redis-cli -h "$REDIS_HOST" -p "$REDIS_PORT" --raw)
export LC_ALL=C
cursor=0
while :; do
  reply=$("${cli[@]}" -e SCAN "$cursor" MATCH "$SCAN_PATTERN" COUNT 200)
  cursor=${reply%%$'\n'*}
  printf '%s\n' "$reply" | sed '1d;/^$/d'
  if [[ $cursor == 0 ]]; then break; fi
done
