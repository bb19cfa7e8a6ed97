#!/usr/bin/env bash
# Prints each key that matches a pattern, followed by a NUL, as "xargs -0" expects.
#
#     scan.sh PATTERN [redis-cli options]
#
# Spaces, quotes, line ends and bytes that are not UTF-8 all survive. Bash cannot hold a NUL, so a
# name with one in it is reported and left out, and the status is 1. A key may be printed twice.
# It needs redis-cli, and covers one server: in a cluster, run it for each primary.
set -euo pipefail
export LC_ALL=C

pattern=${1:?usage: scan.sh PATTERN [redis-cli options]}
shift

# --csv puts the reply on one line, each value in quotes and with awkward bytes escaped. In plain
# output, a name with a line end in it would pass for two names.
value='^,?"(([^"\]|\\.)*)"'

# Each call is a new connection, perhaps to a server on which the cursor means nothing.
run_id() { redis-cli "$@" -e INFO server | grep '^run_id:'; }
server=$(run_id "$@")

status=0
cursor=0
while :; do
	page=$(redis-cli "$@" -e --csv SCAN "$cursor" MATCH "$pattern" COUNT 100)
	[[ $page =~ ^\"([0-9]+)\" ]] || { echo "scan.sh: SCAN failed: $page" >&2; exit 1; }
	cursor=${BASH_REMATCH[1]} # Text, not a number: it may not fit in bash's integers.
	page=${page:${#BASH_REMATCH[0]}}

	while [[ $page =~ $value ]]; do # There may be no keys, and that is not the end.
		page=${page:${#BASH_REMATCH[0]}}
		escaped=${BASH_REMATCH[1]//'\\'/'\x5c'}
		escaped=${escaped//'\"'/'\x22'}
		if [[ $escaped == *'\x00'* ]]; then
			echo "scan.sh: left out a name with a NUL in it: $escaped" >&2
			status=1
			continue
		fi
		printf -v key '%b' "$escaped"
		printf '%s\0' "$key" # Your work goes here.
	done

	[[ $cursor != 0 ]] || break
done

if [[ $(run_id "$@") != "$server" ]]; then
	echo "scan.sh: the server changed during the scan, so keys may be missing; scan again" >&2
	exit 1
fi
exit "$status"
