const Redis = require("ioredis");
const { REDIS_URL: url, SCAN_PATTERN: pattern } = process.env;
if (!url || !pattern) throw new Error("REDIS_URL and SCAN_PATTERN are required");
const r = new Redis(url);

(async () => {
  const batch = [];
  for await (const keys of r.scanBufferStream({ match: pattern, count: 37 })) {
    for (const key of keys) {
      batch.push(key);
      if (batch.length === 64) await r.unlink(batch.splice(0));
    }
  }
  if (batch.length) await r.unlink(batch);
  await r.quit();
})();
