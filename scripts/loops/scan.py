#!/usr/bin/env python3
"""Prints each key that matches a pattern, one a line, as a bytes literal.

    scan.py PATTERN URL        such as redis://localhost:6379 or unix:///run/redis.sock

Names stay bytes, so any name survives. A key may be printed twice. It needs the redis package, and
covers one server: in a cluster, run it for each primary.
"""

import os
import sys
from collections.abc import Iterator

import redis


def scan(client: redis.Redis, pattern: bytes) -> Iterator[bytes]:
    """Yields every key that matches and is there throughout, at least once."""
    # The client reconnects by itself, perhaps to a server on which the cursor means nothing.
    server: str = client.info("server")["run_id"]
    cursor: int = 0
    while True:
        cursor, keys = client.scan(cursor, match=pattern, count=100)
        yield from keys  # There may be none, and that is not the end.
        if cursor == 0:
            break
    if client.info("server")["run_id"] != server:
        raise RuntimeError("the server changed during the scan, so keys may be missing; scan again")


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit("usage: scan.py PATTERN URL")
    # No decode_responses: it would raise an error at the first name that is not UTF-8.
    client = redis.Redis.from_url(sys.argv[2])
    for key in scan(client, os.fsencode(sys.argv[1])):
        print(key)  # Your work goes here.


if __name__ == "__main__":
    main()
