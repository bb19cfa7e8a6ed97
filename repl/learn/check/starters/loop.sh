#!/usr/bin/env bash
# Your task: print each key that matches SCAN_PATTERN, one a line.
# This loop works on a laptop, and has one bug. Find it and fix it:
#
#     scansh --check list bash loop.sh
#
# It needs redis-cli.
set -euo pipefail
: "${REDIS_URL:?run this with scansh --check}" "${SCAN_PATTERN:?}"

cursor=0
while :; do
	# The first line of the reply is the next cursor, and the others are keys.
	reply=$(redis-cli -u "$REDIS_URL" -e SCAN "$cursor" MATCH "$SCAN_PATTERN" COUNT 100)
	cursor=${reply%%$'\n'*}
	keys=${reply#"$cursor"}
	for key in $keys; do
		printf '%s\n' "$key"
	done
	[[ $cursor != 0 ]] || break
done
