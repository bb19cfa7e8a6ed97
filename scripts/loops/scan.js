#!/usr/bin/env node
// Prints each key that matches a pattern, one a line, in quotes and with awkward bytes as \xHH.
//
//     scan.js PATTERN URL        such as redis://localhost:6379 or unix:///run/redis.sock
//
// Names stay bytes, so any name survives. A key may be printed twice. It needs the redis package,
// version 5 or later, and covers one server: in a cluster, run it for each primary.

const { createClient, RESP_TYPES } = require("redis");

/**
 * Yields every key that matches and is there throughout, at least once.
 * @param {import("redis").RedisClientType} client
 * @param {string} pattern
 * @returns {AsyncGenerator<Buffer>}
 */
async function* scan(client, pattern) {
  const bytes = client.withTypeMapping({ [RESP_TYPES.BLOB_STRING]: Buffer });
  let cursor = "0"; // Text, not a number: a number loses digits above 2^53.
  do {
    const page = await bytes.scan(cursor, { MATCH: pattern, COUNT: 100 });
    yield* page.keys; // There may be none, and that is not the end.
    cursor = page.cursor.toString();
  } while (cursor !== "0");
}

/**
 * @param {Buffer} name
 * @returns {string}
 */
function quote(name) {
  const escaped = name.toString("latin1").replace(/[^ -~]|["\\]/g, (char) => "\\x" + Buffer.from(char, "latin1").toString("hex"));
  return `"${escaped}"`;
}

/** @returns {Promise<void>} */
async function main() {
  if (process.argv.length !== 4) {
    console.error("usage: scan.js PATTERN URL");
    process.exit(2);
  }
  const [pattern, url] = process.argv.slice(2);
  // Left to itself the client reconnects, perhaps to a server on which the cursor means nothing.
  const client = await createClient({ url, socket: { reconnectStrategy: false } }).connect();
  for await (const key of scan(client, pattern)) {
    // Your work goes here. Waiting for each write keeps a slow reader from filling memory.
    await new Promise((written) => process.stdout.write(quote(key) + "\n", written));
  }
  await client.close();
}

main();
