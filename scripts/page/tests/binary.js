// The terminal's scansh, which the page must agree with.

const { execFile } = require("node:child_process");

/** Returns what the binary prints for a person. */
function runBinary(args, input = "") {
  return new Promise((resolve) => {
    execFile(process.env.SCANSH, ["--pretty", ...args], (_, stdout) => resolve(stdout)).stdin.end(input);
  });
}

/** Returns the words of a text, since the page has its own width and its own type for code. */
function wordsOf(text) {
  return text.replaceAll("`", "").split(/\s+/).filter(Boolean).join(" ");
}

module.exports = { runBinary, wordsOf };
