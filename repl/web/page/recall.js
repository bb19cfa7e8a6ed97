// Earlier lines, for the Up and Down keys. They are not stored.

/** @type {string[]} */
const recalled = [];

/** Which of them is on the line; their number for the draft. */
let recallPlace = 0;
let draft = "";

/** @param {string[]} lines */
export function remember(lines) {
  for (const line of lines) {
    if (line !== recalled.at(-1)) {
      recalled.push(line);
    }
  }
  recallPlace = recalled.length;
}

/**
 * @param {number} direction -1 for an earlier line, and 1 for a later one
 * @param {string} current the line as it is now
 */
export function recall(direction, current) {
  if (recallPlace === recalled.length) {
    draft = current;
  }
  recallPlace = Math.min(Math.max(recallPlace + direction, 0), recalled.length);
  return recalled[recallPlace] ?? draft;
}
