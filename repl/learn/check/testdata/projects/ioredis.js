const Redis = require("ioredis");
const { REDIS_HOST: host, REDIS_PORT: port } = process.env;
if (!host || !port) throw new Error("run this with scansh --check");
const [mode, fault] = process.argv.slice(2);
const login = { username: "app", password: "hunter2" };

(async () => {
  const client =
    mode === "cluster"
      ? new Redis.Cluster([{ host, port }], { redisOptions: login })
      : new Redis({ host, port, db: 2, keyPrefix: "session:", ...login });
  await client.ping();
  for (const node of mode === "cluster" ? client.nodes("master") : [client]) {
    for await (const keys of node.scanStream({ match: "session:*", count: 200 })) {
      if (fault === "whole-page") {
        if (keys.length > 0) await node.unlink(keys);
      } else if (mode === "cluster" || fault === "prefix-twice") {
        await Promise.all(keys.map((key) => client.unlink(key)));
      } else if (keys.length > 0) {
        await client.unlink(keys.map((key) => key.slice("session:".length)));
      }
    }
  }
  client.disconnect();
})();
