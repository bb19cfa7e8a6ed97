const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { runBinary, wordsOf } = require("./binary.js");

exports.tutorial = async (newTab) => {
  const script = readFileSync(`${__dirname}/../../tutorial.redis`, "utf8");
  const tab = await newTab("#prompt");
  await tab.enter("CLEAR");
  await tab.paste(script);
  const replies = (await tab.page.locator("#transcript .text").allTextContents()).join("\n");
  const withoutOffer = (text) => wordsOf(text.replace(/^(NOT FINISHED) · .*/gm, "$1")); // Only a prompt can offer Enter.
  assert.match(replies, /cursor 0 → 14/);
  assert.equal(withoutOffer(replies), withoutOffer(await runBinary([], script)));
};

exports.keys = async (newTab) => {
  const tab = await newTab("#prompt");
  await tab.enter(":for 1..20 SET key:{i} x", "SET unique 1", "SCAN 0 COUNT 5");
  await tab.shows("#painted .hint", /^SCAN \d+ COUNT 5/);
  await tab.enter("");
  assert.match(await tab.transcript(), /call 2/);

  await tab.field.pressSequentially("GET ");
  await tab.shows("#painted .bold", "GET");
  await tab.shows("#painted .hint", "key");
  await tab.field.pressSequentially("k");
  await tab.field.press("Tab");
  await tab.click("key:17");
  assert.equal(await tab.field.inputValue(), "GET key:17 ");
  await tab.field.fill("GET u");
  await tab.field.press("Tab");
  await tab.shows("#painted", "GET unique");

  await tab.field.press("Escape");
  for (let i = 0; i < 3; i++) {
    await tab.field.press("ArrowUp");
  }
  assert.equal(await tab.field.inputValue(), "SET unique 1");
};

exports.text = async (newTab) => {
  const markup = "<img src=x onerror=document.title='run'></script>";
  const tab = await newTab("#prompt");
  await tab.enter(`SET "${markup}" "${markup}"`, 'SET "\\x1b[26m\\xff" x', `GET "${markup}"`, "SCAN 0");
  await tab.page.locator(".key .mark").first().click();
  await tab.shows("#caption", "returned");
  assert.ok((await tab.transcript()).includes(`\n"${markup}"\n`));
  assert.equal(await tab.page.locator("img").count(), 0);
  const refusal = await tab.page.evaluate(() => new Promise((resolve) => {
    addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
    fetch("data:,").catch(() => {});
  }));
  assert.equal(refusal, "connect-src");
};

exports.picture = async (newTab) => {
  const tab = await newTab("");
  await tab.shows("#caption", /No key was missed.*keys never/);
  await tab.open("#prompt");
  await tab.enter(":for 1..7 SET user:{i} x", "SCAN 0 COUNT 2", ":all");
  const names = await tab.page.locator(".key text").allTextContents();
  assert.deepEqual(names.sort(), [1, 2, 3, 4, 5, 6, 7].map((n) => `user:${n}`));

  await tab.page.getByRole("slider").press("Home");
  await tab.shows(".lane-heading", "no call yet");
  await tab.page.getByRole("slider").press("ArrowRight");
  await tab.shows(".lane-heading", "call 1");

  const placeOfKey = async () => (await tab.page.locator(".key", { hasText: "user:3" }).locator(".halo").boundingBox()).x;
  const before = await placeOfKey();
  await tab.click(/^Grow/);
  await tab.shows(".lane-heading", "16 buckets");
  assert.ok(Math.abs((await placeOfKey()) - before) < 2, "in Redis's order only the walls move");
  await tab.click(/^Compare/);
  await tab.shows(".lane-heading", "Counting upward");
  await tab.click(/^Done/);
  await tab.shows(".lane-heading", "7 keys in 8 buckets");
};
