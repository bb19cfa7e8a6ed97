// Runs one scenario for browser_test.go: node run.js FILE SCENARIO [INPUT...]

const { inBrowser } = require("./tab.js");

const [file, scenario, ...input] = process.argv.slice(2);
inBrowser((newTab) => require(`./${file}.js`)[scenario](newTab, ...input)).catch((error) => {
  console.error(error.stack);
  process.exit(1);
});
