// Opens the built page from disk in Chromium, and uses it as a learner would.

const assert = require("node:assert/strict");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const pageAddress = pathToFileURL(process.env.PAGE).href;

class Tab {
  constructor(page) {
    this.page = page;
    this.field = page.getByRole("textbox", { name: "Command" });
  }

  /** Waits until the shell has nothing left to do. */
  async settle() {
    await this.page.locator("body:not(.busy) .lane").first().waitFor();
  }

  async open(address) {
    await this.page.goto("about:blank");
    await this.page.goto(pageAddress + address);
    await this.settle();
  }

  async enter(...lines) {
    for (const line of lines) {
      await this.field.fill(line);
      await this.field.press("Enter");
      await this.settle();
    }
  }

  async paste(text) {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.field.press("ControlOrMeta+v");
    await this.settle();
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: typeof name === "string" });
  }

  async click(name) {
    await this.button(name).click();
    await this.settle();
  }

  async transcript() {
    return (await this.page.locator("#transcript > *").allTextContents()).join("\n");
  }

  /** Waits until a part of the page holds some text. */
  async shows(selector, text) {
    await this.page.locator(selector, { hasText: text }).first().waitFor();
  }

  async runLoop(code, exercise = "list") {
    if (code) {
      await this.page.getByLabel("Your loop, in JavaScript").fill(code);
    }
    await this.page.getByLabel("Its task").selectOption(exercise);
    await this.click("Run");
  }
}

/** Gives work a way to open tabs, each in a profile of its own. Any error or request in one fails it. */
async function inBrowser(work) {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
  });
  const faults = [];
  const newTab = async (address, { setUp, ...options } = {}) => {
    const context = await browser.newContext({ reducedMotion: "reduce", permissions: ["clipboard-read", "clipboard-write"], ...options });
    const page = await context.newPage();
    page.setDefaultTimeout(20_000);
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on("request", (request) => /^(blob:|data:)/.test(request.url()) || request.url().startsWith(pageAddress) || faults.push(request.url()));
    if (setUp) {
      await page.addInitScript(setUp);
    }
    const tab = new Tab(page);
    await tab.open(address);
    return tab;
  };
  try {
    await work(newTab);
    assert.deepEqual(faults, []);
  } finally {
    await browser.close();
  }
}

module.exports = { inBrowser };
