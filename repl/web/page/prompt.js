// What the keys do on the command line.

import { complete, hideCandidates } from "./complete.js";
import { field, repaint, setLine, showPrompt } from "./line.js";
import { addressIn, openAddress } from "./links.js";
import { recall, remember } from "./recall.js";
import { act, onUpdate } from "./session.js";
import { showOutput } from "./transcript.js";

/**
 * @param {"enter" | "paste"} kind
 * @param {string} text
 */
function submit(kind, text) {
  const address = addressIn(text);
  hideCandidates();
  setLine("");
  return address ? openAddress(address) : act({ kind, text });
}

/**
 * @param {KeyboardEvent} event
 * @returns {(() => unknown) | undefined} what the key does, unless that is left to the browser
 */
function lineAction({ key, shiftKey, ctrlKey, isComposing }) {
  const { value, selectionStart, selectionEnd } = field;
  switch (isComposing ? "" : (ctrlKey ? "Ctrl-" : "") + key) {
    case "Enter":
      return () => submit("enter", value);
    case "Tab": // On an empty line it moves the focus, which must never be trapped.
      return value === "" || shiftKey ? undefined : complete;
    case "ArrowUp":
      return value.slice(0, selectionStart).includes("\n") ? undefined : () => setLine(recall(-1, value));
    case "ArrowDown":
      return value.slice(selectionEnd).includes("\n") ? undefined : () => setLine(recall(1, value));
    case "Ctrl-c":
      return selectionStart === selectionEnd ? clearLine : undefined;
    case "Escape":
      return clearLine;
    case "Ctrl-l":
      return () => showOutput({ cleared: true });
    default:
      return undefined;
  }
}

function clearLine() {
  hideCandidates();
  setLine("");
}

export function startPrompt() {
  field.addEventListener("keydown", (event) => {
    const action = lineAction(event);
    if (action) {
      event.preventDefault();
      action();
    }
  });
  // A phone's keyboard may send no keydown for Enter.
  field.addEventListener("beforeinput", (event) => {
    if (event.inputType === "insertLineBreak") {
      event.preventDefault();
      submit("enter", field.value);
    }
  });
  field.addEventListener("input", () => {
    hideCandidates();
    repaint();
  });
  field.addEventListener("paste", (event) => {
    const text = (event.clipboardData?.getData("text") ?? "").replace(/\r\n?/g, "\n");
    if (text.includes("\n") && !addressIn(text)) {
      event.preventDefault();
      submit("paste", field.value.slice(0, field.selectionStart) + text + field.value.slice(field.selectionEnd));
    }
  });
  onUpdate(({ prompt }) => {
    if (prompt) {
      remember(prompt.recalled ?? []);
      showPrompt(prompt);
    }
  });
}
