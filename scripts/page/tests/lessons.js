const assert = require("node:assert/strict");
const { runBinary } = require("./binary.js");
const { correctLoop } = require("./loops.js");

/** Returns what a lesson's screens say of each call and each answer. */
function resultsIn(text) {
  return text.match(/cursor \d+ → \d+ · call [\d,]+ · [\w,]+ \w+|\(integer\) \d+|^[✓✗] (That|Right|Not)/gm);
}

/** Does a step as its author does, and returns the lines that do the same in a script. */
async function solveStep(tab, { answer, commands, needsLoop }) {
  if (needsLoop) {
    await tab.runLoop(correctLoop);
    return [];
  }
  if (!answer) {
    await tab.enter(...commands);
    return commands;
  }
  const choice = tab.page.locator("button.choice", { hasText: new RegExp(`^${answer.match(/^\w*/)[0]}\\b`, "i") });
  if ((await choice.count()) > 0) {
    await choice.click();
  } else {
    await tab.enter(answer);
  }
  return [`:answer ${answer}`];
}

exports.solve = async (newTab, number, solutions) => {
  const tab = await newTab(`#lesson=${number}`);
  const steps = JSON.parse(solutions);
  const script = [];
  for (const step of steps) {
    script.push(...(await solveStep(tab, step)));
    await tab.click("Go on");
  }
  await tab.shows("#transcript h2", "the end");
  if (!steps.some((step) => step.needsLoop)) { // The scenarios in loops.js compare a check's verdicts.
    const printed = await runBinary(["--lesson", number], `${script.join("\n")}\n`);
    assert.deepEqual(resultsIn(await tab.transcript()), resultsIn(printed));
  }
  await tab.click("Lessons");
  await tab.shows("#lesson-list .lesson", new RegExp(`^${number}\\D.*✓ done$`));
};
