const assert = require("node:assert/strict");

/** Does the first step of a lesson. */
async function takeStep(tab) {
  await tab.click("Solution");
  await tab.click("Go on");
}

exports.stop = async (newTab) => {
  const tab = await newTab("#lesson=2");
  await takeStep(tab);
  await tab.enter("SET mine 1");
  await tab.field.fill(":for 1..9999999999 INCR mine");
  await tab.field.press("Enter");
  await tab.click("Stop");
  await tab.shows("#transcript", "Stopped.");
  await tab.enter("GET mine");
  assert.match(await tab.transcript(), /GET mine\n"1"/);
  await takeStep(tab);
  await tab.shows("#transcript h2", "step 3 of");
};

exports.memory = async (newTab) => {
  const tab = await newTab("#prompt");
  await tab.enter("SET kept 1", "SETRANGE big 100000000 x");
  assert.match(await tab.transcript(), /OOM/);
  await tab.enter("CONFIG SET maxmemory 0", ":for 1..9 SETRANGE big{i} 500000000 x");
  await tab.shows("#transcript", "out of memory");
  await tab.enter("DBSIZE");
  assert.match(await tab.transcript(), /DBSIZE\n\(integer\) 1$/);
};

exports.reload = async (newTab) => {
  const tab = await newTab("");
  await tab.click("Begin");
  await tab.shows("#transcript h2", /Lesson 0.*step 1 of/);
  await takeStep(tab);
  await tab.page.reload();
  await tab.shows("#transcript h2", /Lesson 0.*step 2 of/);
};

exports.noStorage = async (newTab) => {
  const setUp = () => Object.defineProperty(window, "localStorage", { get: () => JSON.parse("denied") });
  const tab = await newTab("#lesson=2", { setUp });
  await takeStep(tab);
  await tab.shows("#notice", "keeps no storage");
  await tab.enter(":lesson");
  assert.match(await tab.transcript(), /at step 2/);
};

exports.ownFile = async (newTab) => {
  const text = "# Lesson: <b>Mine</b>\nSET a 1\n\n# Predict: How many keys?\n# Answer: 1\n# Hint: Count.\nDBSIZE\n# Why: One was set.\n";
  const tab = await newTab("");
  await tab.click("Lessons");
  await tab.page.locator("#file").setInputFiles({ name: "my lesson.redis", mimeType: "text/plain", buffer: Buffer.from(text) });
  await tab.shows("#transcript h2", "<b>Mine</b>");
  await tab.enter("1");
  assert.match(await tab.transcript(), /✓ Right/);
  await tab.click("Copy link");
  await tab.shows("#notice", "cannot carry your own lesson file");

  const typeSize = () => tab.page.evaluate(() => parseFloat(getComputedStyle(document.body).fontSize));
  const usualSize = await typeSize();
  await tab.click("Lessons");
  await tab.click("Present it: my lesson.redis");
  assert.ok((await typeSize()) > 1.15 * usualSize);
  await tab.page.keyboard.press("PageDown");
  await tab.shows("#transcript", "SET a 1");
  await tab.page.keyboard.press("PageUp");
  await tab.shows("#transcript", "Stepped back");
};
