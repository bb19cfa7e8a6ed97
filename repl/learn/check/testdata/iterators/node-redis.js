const { createClient } = require("redis");
const { REDIS_URL: url, SCAN_PATTERN: pattern } = process.env;
if (!url || !pattern) throw new Error("run this with scansh --check");

(async () => {
  const client = await createClient({ url, RESP: Number(process.argv[2]) }).connect();
  for await (const keys of client.scanIterator({ MATCH: pattern })) {
    for (const key of keys) console.log(key);
  }
  await client.close();
})();
