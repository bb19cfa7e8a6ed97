// Your task: print each key that matches SCAN_PATTERN, one a line.
// This loop works on a laptop, and has one bug. Find it and fix it:
//
//     npm install redis
//     scansh --check list node loop.js

const { createClient } = require("redis");

/** @returns {Promise<void>} */
async function main() {
  const { REDIS_URL: url, SCAN_PATTERN: pattern } = process.env;
  if (!url || !pattern) {
    throw new Error("run this with scansh --check");
  }
  const client = await createClient({ url }).connect();

  let cursor = 0;
  do {
    const page = await client.scan(String(cursor), { MATCH: pattern, COUNT: 100 });
    for (const key of page.keys) {
      console.log(key);
    }
    cursor = Number(page.cursor);
  } while (cursor !== 0);

  await client.quit();
}

main();
