const Redis = require("ioredis");
const { REDIS_URL: url, SCAN_PATTERN: pattern } = process.env;
if (!url || !pattern) throw new Error("REDIS_URL and SCAN_PATTERN are required");
const r = new Redis(url);

(async () => {
  let cursor = "0";
  do {
    const [next, keys] = await r.scanBuffer(cursor, "MATCH", pattern, "COUNT", 100);
    await r.del(keys);
    cursor = next.toString();
  } while (cursor !== "0");
  await r.quit();
})();
