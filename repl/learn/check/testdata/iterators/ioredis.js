const Redis = require("ioredis");
const { REDIS_URL: url, SCAN_PATTERN: pattern } = process.env;
if (!url || !pattern) throw new Error("run this with scansh --check");

(async () => {
  const client = new Redis(url, { protocol: Number(process.argv[2]) });
  for await (const keys of client.scanStream({ match: pattern })) {
    for (const key of keys) console.log(key);
  }
  await client.quit();
})();
