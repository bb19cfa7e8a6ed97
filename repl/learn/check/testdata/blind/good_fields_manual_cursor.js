const { createClient, RESP_TYPES } = require("redis");
const { REDIS_URL: url, SCAN_PATTERN: pattern } = process.env;
if (!url || !pattern) throw new Error("REDIS_URL and SCAN_PATTERN are required");

(async () => {
  const r = await createClient({ url }).connect();
  const raw = r.withTypeMapping({ [RESP_TYPES.BLOB_STRING]: Buffer });
  let cursor = "0";
  do {
    const reply = await raw.hScan(process.env.SCAN_KEY, cursor, { MATCH: pattern, COUNT: 7 });
    for (const { field } of reply.entries) process.stdout.write(Buffer.concat([field, Buffer.from("\n")]));
    cursor = reply.cursor.toString();
  } while (cursor !== "0");
  await r.close();
})();
