const Redis = require("ioredis");
const { REDIS_URL: url, SCAN_PATTERN: pattern } = process.env;
if (!url || !pattern) throw new Error("REDIS_URL and SCAN_PATTERN are required");
const r = new Redis(url);

(async () => {
  const MAX_PAGES = 1000;
  const seen = new Set();
  let cursor = "0";
  for (let page = 0; page < MAX_PAGES; page++) {
    const [next, keys] = await r.scanBuffer(cursor, "MATCH", pattern, "COUNT", 100);
    for (const key of keys) seen.add(key.toString("hex"));
    cursor = next.toString();
    if (cursor === "0") break;
  }
  console.log(String(seen.size));
  await r.quit();
})();
