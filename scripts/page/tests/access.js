const assert = require("node:assert/strict");
const { source: axeSource } = require("axe-core");

/** Fails if axe finds anything, or the page is wider than its window. */
async function audit(tab) {
  await tab.page.evaluate(`window.axe || (() => { ${axeSource} })()`);
  const { violations } = await tab.page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), []);
  assert.ok(await tab.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
}

async function auditEachPart(tab) {
  await audit(tab);
  await tab.click("Begin");
  await tab.enter("SCAN 0 COUNT 1 MATCH *e*", "NOPE");
  await tab.click("Your loop");
  await tab.click(/^Compare/);
  await tab.click("Copy link");
  await audit(tab);
  await tab.click("Lessons");
  await tab.shows("dialog", "Present");
  await audit(tab);
}

exports.light = async (newTab) => auditEachPart(await newTab("", { colorScheme: "light" }));
exports.dark = async (newTab) => auditEachPart(await newTab("", { colorScheme: "dark" }));
exports.phone = async (newTab) => auditEachPart(await newTab("", { viewport: { width: 390, height: 750 }, isMobile: true }));

exports.keyboard = async (newTab) => {
  const tab = await newTab("#prompt");
  const { keyboard } = tab.page;
  await keyboard.type("MSET a 1 b 2 c 3\nSCAN 0 COUNT 1\n");
  await tab.shows("#transcript", "call 1");
  for (const key of ["Tab", "Tab", "Tab", "Tab", "Tab", "ArrowRight"]) { // past the slider and the three buttons
    await keyboard.press(key);
  }
  await tab.shows("#caption", "returned");
  for (const key of ["Shift+Tab", "Shift+Tab", "Shift+Tab", "Enter"]) {
    await keyboard.press(key);
  }
  await tab.shows("#caption", "grew");
  await keyboard.press("q");
  await tab.page.locator("#command:focus").waitFor();
};
