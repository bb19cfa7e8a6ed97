// The command line. It is a real text field with transparent text, over a painted copy of that text.

import { byId, element, styled } from "./dom.js";
import { ask } from "./session.js";

export const field = byId("command", HTMLTextAreaElement);
const painted = byId("painted", HTMLElement);

/** What Enter alone stands for. */
let onEnter = "";

/** @param {Prompt} prompt */
export function showPrompt(prompt) {
  byId("label", HTMLElement).textContent = prompt.label;
  onEnter = prompt.onEnter;
  setLine(prompt.unsent + field.value);
}

/**
 * @param {string} before the caret
 * @param {string} after
 */
export function setLine(before, after = "") {
  field.value = before + after;
  field.setSelectionRange(before.length, before.length);
  repaint();
}

export async function repaint() {
  const text = field.value;
  if (text === "") {
    paintLine([], onEnter && `${onEnter}  ⏎`);
    return;
  }
  const showPlain = setTimeout(() => field.value === text && paintLine([{ text }], ""), 50); // The shell may be busy.
  const { typing } = await ask({ kind: "type", text });
  clearTimeout(showPlain);
  if (field.value === text) {
    paintLine(typing?.painted ?? [{ text }], typing?.hint ?? "");
  }
}

/**
 * @param {Span[]} spans
 * @param {string} hint
 */
function paintLine(spans, hint) {
  painted.replaceChildren(styled(spans), element("span", "hint", hint));
}

/** Puts the caret in the line, unless that would raise a keyboard over a phone's screen. */
export function focusLine() {
  if (!matchMedia("(pointer: coarse)").matches) {
    field.focus({ preventScroll: true });
  }
}
