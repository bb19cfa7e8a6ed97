const assert = require("node:assert/strict");
const { writeFileSync } = require("node:fs");
const { runBinary, wordsOf } = require("./binary.js");

const correctLoop = `let cursor = "0";
do {
  const page = await client.scan(cursor, { MATCH: pattern, COUNT: 100 });
  for (const name of page.keys) console.log(name);
  cursor = page.cursor;
} while (cursor !== "0");`;

/** Returns what the binary says of the same code, run by Node over a real client library. */
function checkWithBinary(code) {
  const file = `${process.env.HOME}/loop.js`;
  writeFileSync(file, `const { REDIS_URL: url, SCAN_PATTERN: pattern } = process.env;
    const redis = new (require("ioredis"))(url, { retryStrategy: null });
    const scan = (cursor, options) => redis.scan(cursor, ...Object.entries(options).flat());
    const client = { scan: (...args) => scan(...args).then(([cursor, keys]) => ({ cursor, keys })) };
    (async () => { ${code}\n redis.disconnect(); })();`);
  return runBinary(["--skip", "names that are not UTF-8", "--check", "list", process.execPath, file]);
}

async function openEditor(newTab) {
  const tab = await newTab("#prompt");
  await tab.enter("CLEAR");
  await tab.click("Your loop");
  return tab;
}

/** Runs a loop in the page and in the binary, and returns the verdicts that they agree on. */
async function judge(tab, code) {
  const [printed] = await Promise.all([checkWithBinary(code), tab.runLoop(code)]);
  const verdictsIn = (text) => wordsOf(/✓.*\d+ of \d+ passed/s.exec(text)[0]);
  assert.equal(verdictsIn(await tab.transcript()), verdictsIn(printed));
  return verdictsIn(printed);
}

exports.faulty = async (newTab) => {
  const tab = await openEditor(newTab);
  assert.match(await judge(tab, await tab.page.locator("#code").inputValue()), /✗ empty pages/);
  await tab.shows("#caption", "stopped after call 1");
  await tab.shows(".legend", "3 to come");
};

exports.correct = async (newTab) => {
  assert.match(await judge(await openEditor(newTab), correctLoop), /(\d+) of \1 passed/);
};

exports.crashing = async (newTab) => {
  const tab = await openEditor(newTab);
  await tab.runLoop("let a = 1;\nlet b = = 2;");
  assert.match(await tab.transcript(), /SyntaxError.*at line 2/s);
  await tab.runLoop('await client.hScan(key, "0");\n\nnothing();', "fields");
  assert.match(await tab.transcript(), /ReferenceError.*at line 3/s);
};

exports.endless = async (newTab) => {
  const tab = await openEditor(newTab);
  await tab.enter("SET kept 1");
  await tab.page.locator("#code").fill("while (true) {}");
  await tab.button("Run").click();
  await tab.click("Stop");
  await tab.enter("GET kept");
  assert.match(await tab.transcript(), /Stopped.*GET kept\n"1"/s);
};

exports.correctLoop = correctLoop;
