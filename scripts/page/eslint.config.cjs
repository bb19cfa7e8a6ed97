// Run from the top of the repository: eslint --config scripts/page/eslint.config.cjs

const js = require("@eslint/js");
const globals = require("globals");

const page = "repl/web/page/**/*.js";

module.exports = [
  { ignores: ["dist/", "**/testdata/**/bad_*"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", "no-eval": "error", "no-new-func": "error" } },
  { ignores: [page], languageOptions: { sourceType: "commonjs", globals: globals.node } },
  { files: ["scripts/page/tests/*.js"], languageOptions: { globals: globals.browser } }, // for what they run in the page
  {
    files: [page],
    languageOptions: { globals: { ...globals.browser, Go: "readonly", userLoop: "readonly" } },
    rules: {
      // A user's text must never be parsed as HTML.
      "no-restricted-properties": ["error", ...["innerHTML", "outerHTML", "insertAdjacentHTML", "write"].map((property) => ({ property }))],
    },
  },
];
