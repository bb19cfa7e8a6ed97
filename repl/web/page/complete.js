// Tab completion.

import { button, byId, element } from "./dom.js";
import { field, setLine } from "./line.js";
import { ask } from "./session.js";

const candidateList = byId("candidates", HTMLElement);
const mostCandidates = 60;

export async function complete() {
  const text = field.value;
  const caret = field.selectionStart;
  const { typing } = await ask({ kind: "complete", text: text.slice(0, caret), rest: text.slice(caret) });
  if (!typing || field.value !== text) {
    return;
  }
  const { candidates = [], common, partial } = typing;
  if (candidates.length === 1 && !partial) {
    choose(candidates[0]);
    return;
  }
  if (common) {
    setLine(common.before, common.after);
  }
  const more = candidates.length - mostCandidates;
  candidateList.replaceChildren(
    ...candidates.slice(0, mostCandidates).map(candidateButton),
    element("span", "faint", partial ?? (more > 0 ? `and ${more} more` : "")),
  );
}

/** @param {Candidate} candidate */
function candidateButton(candidate) {
  const made = button("quiet", () => choose(candidate), candidate.label);
  made.title = candidate.note;
  return made;
}

/** @param {Candidate} candidate */
function choose(candidate) {
  hideCandidates();
  setLine(candidate.before, candidate.after);
  field.focus();
}

export function hideCandidates() {
  candidateList.replaceChildren();
}
