// The buttons of the open lesson or presentation, and the presenter's clicker.

import { button, byId } from "./dom.js";
import { field, focusLine } from "./line.js";
import { act, onUpdate } from "./session.js";

/** @type {Guide} */
let guide = { address: "" };

/** @param {Action} action */
function actionButton({ label, line, kind }) {
  const enter = () => {
    focusLine();
    return act({ kind: guide.forward ? "click" : "enter", text: line });
  };
  return button(kind === "help" ? "quiet" : kind, enter, label);
}

/** @param {KeyboardEvent} event */
function obeyClicker(event) {
  const arrowsAreFree = event.target === document.body || (event.target === field && field.value === "");
  const lines = new Map([["PageDown", guide.forward], ["PageUp", guide.back]]);
  if (arrowsAreFree) {
    lines.set("ArrowRight", guide.forward).set("ArrowDown", guide.forward);
    lines.set("ArrowLeft", guide.back).set("ArrowUp", guide.back);
  }
  const line = lines.get(event.key);
  if (line) {
    event.preventDefault();
    event.stopPropagation();
    act({ kind: "click", text: line });
  }
}

export function startGuide() {
  document.addEventListener("keydown", obeyClicker, { capture: true });
  onUpdate((update) => {
    if (update.guide) {
      guide = update.guide;
      document.documentElement.classList.toggle("presenting", Boolean(guide.forward));
      byId("actions", HTMLElement).replaceChildren(...(guide.actions ?? []).map(actionButton));
    }
  });
}
