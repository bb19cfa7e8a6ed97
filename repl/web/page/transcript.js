// What the shell has printed.

import { byId, element, styled } from "./dom.js";

const transcript = byId("transcript", HTMLElement);
const ruler = byId("ruler", HTMLElement);

/** Older blocks are dropped, so that a long session stays quick. */
const mostBlocks = 1000;
const mostCharacters = 400_000;

/** @type {Record<Block["kind"], "h2" | "p" | "pre">} */
const tags = { heading: "h2", prose: "p", line: "pre", text: "pre" };

/** The first block since the user last acted. @type {HTMLElement | undefined} */
let turnStart;

new ResizeObserver(scrollToTurn).observe(transcript);

/** Returns how many characters fit on a line. */
export function columns() {
  const character = ruler.getBoundingClientRect().width / (ruler.textContent ?? "").length;
  const margin = parseFloat(getComputedStyle(transcript).paddingLeft);
  return Math.floor((transcript.clientWidth - 2 * margin) / character) || 0;
}

export function markTurn() {
  turnStart = undefined;
}

/** @param {Update} update */
export function showOutput({ cleared, output }) {
  if (cleared) {
    transcript.replaceChildren();
    markTurn();
  }
  for (const block of output ?? []) {
    const made = element(tags[block.kind], block.kind, styled(block.spans));
    transcript.append(made);
    turnStart = block.kind === "heading" ? made : (turnStart ?? made);
  }
  if (output) {
    dropOldBlocks();
    scrollToTurn();
  }
}

/** Scrolls to the end, unless that would hide the start of a lesson's step. */
function scrollToTurn() {
  const isStep = turnStart?.tagName === "H2" && !document.body.classList.contains("checking");
  transcript.scrollTop = isStep && turnStart ? turnStart.offsetTop - 12 : transcript.scrollHeight;
}

function dropOldBlocks() {
  let characters = (transcript.textContent ?? "").length;
  while (transcript.firstChild && (transcript.children.length > mostBlocks || characters > mostCharacters)) {
    characters -= (transcript.firstChild.textContent ?? "").length;
    transcript.firstChild.remove();
  }
}

/** @param {string} text of the page's own */
export function say(text) {
  markTurn();
  showOutput({ output: [{ kind: "prose", spans: [{ text, class: "bold yellow" }] }] });
}
