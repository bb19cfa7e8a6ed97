const Redis = require("ioredis");
const { REDIS_URL: url, SCAN_PATTERN: pattern } = process.env;
if (!url || !pattern) throw new Error("REDIS_URL and SCAN_PATTERN are required");
const r = new Redis(url);

(async () => {
  async function walk(cursor, seen) {
    const [next, keys] = await r.scanBuffer(cursor, "MATCH", pattern, "COUNT", 250);
    for (const key of keys) seen.add(key.toString("hex"));
    return next.toString() === "0" ? seen : walk(next.toString(), seen);
  }
  console.log(String((await walk("0", new Set())).size));
  await r.quit();
})();
