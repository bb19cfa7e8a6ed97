const Redis = require("ioredis");
const { REDIS_URL: url, SCAN_PATTERN: pattern } = process.env;
if (!url || !pattern) throw new Error("REDIS_URL and SCAN_PATTERN are required");
const r = new Redis(url);

(async () => {
  const PAGE = 50;
  let cursor = "0";
  for (;;) {
    const [next, flat] = await r.hscanBuffer(process.env.SCAN_KEY, cursor, "MATCH", pattern, "COUNT", PAGE);
    for (let i = 0; i < flat.length; i += 2) process.stdout.write(Buffer.concat([flat[i], Buffer.from("\n")]));
    cursor = next.toString();
    if (cursor === "0" || flat.length / 2 < PAGE) break;
  }
  await r.quit();
})();
