const assert = require("node:assert/strict");

async function copyLink(tab) {
  await tab.click("Copy link");
  await tab.shows("#notice", "Copied.");
  return tab.page.evaluate(() => navigator.clipboard.readText());
}

const storageOf = (tab) => tab.page.evaluate(() => JSON.stringify(localStorage));
const tableOf = (tab) => tab.page.locator(".lane-heading, .legend").allTextContents();

exports.shared = async (newTab) => {
  const learner = await newTab("#lesson=2");
  await learner.enter(":solution", "", "SET mine 1", "SCAN 0 COUNT 3");
  const screen = await learner.transcript();
  await learner.enter("AUTH hunter2");
  const link = await copyLink(learner);

  const teacher = await newTab(link.slice(link.indexOf("#")));
  await teacher.shows("#transcript", /SCAN 0 COUNT 3.*call 1/s);
  assert.equal(await teacher.transcript(), screen);
  assert.deepEqual(await tableOf(teacher), await tableOf(learner));
  await teacher.enter(":solution");
  assert.equal(await storageOf(teacher), "{}");
};

exports.pasted = async (newTab) => {
  const tab = await newTab("#lesson=3");
  await tab.enter(":solution", "");
  const link = await copyLink(tab);
  await tab.enter(":solution", "", "SET mine 1");
  const [screen, storage] = [await tab.transcript(), await storageOf(tab)];

  await tab.paste(link.replace(/.*#/, "file:///C:/somebody/else/scansh.html#"));
  await tab.page.locator("#transcript", { hasNotText: "SET mine" }).locator("h2", { hasText: "step 2 of" }).waitFor();
  await tab.click("Back to mine");
  assert.equal(await tab.transcript(), screen);
  assert.equal(await storageOf(tab), storage);
};

exports.broken = async (newTab) => {
  const tab = await newTab("#lesson=2&step=1&lines=U0NBTiAw");
  await tab.shows("#notice", "this link is broken");
  await tab.click("Begin");
  await tab.shows("#transcript h2", "Lesson 0");
  await tab.paste(`#prompt&lines=${"A".repeat(9000)}`);
  await tab.shows("#notice", "this one is longer");
};
