const { createClient } = require("redis");
const { REDIS_URL: url, SCAN_PATTERN: pattern } = process.env;
if (!url || !pattern) throw new Error("REDIS_URL and SCAN_PATTERN are required");

(async () => {
  const r = await createClient({ url }).connect();
  for await (const keys of r.scanIterator({ MATCH: pattern, COUNT: 100 })) {
    if (keys.length) await r.unlink(keys);
  }
  await r.close();
})();
