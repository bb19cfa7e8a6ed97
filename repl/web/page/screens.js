// Moves between the first screen, the prompt, a lesson and a presentation.

import { focusLine } from "./line.js";
import { act, ask } from "./session.js";

export function showWelcome() {
  document.body.classList.add("welcoming");
  return act({ kind: "welcome" });
}

/**
 * @param {Address["mode"]} mode
 * @param {string | number} name a lesson's number or file
 * @param {number} [step]
 */
export function openScreen(mode, name = "", step = undefined) {
  document.body.classList.remove("welcoming");
  document.documentElement.classList.toggle("presenting", mode === "present"); // It decides the columns.
  focusLine();
  return act({ kind: mode, text: String(name), rest: String(step ?? "") });
}

/** Opens the first lesson that is not done. */
export async function begin() {
  const { lessons = [] } = await ask({ kind: "lessons" });
  return openScreen("lesson", lessons.find((lesson) => !lesson.done)?.number ?? 0);
}
