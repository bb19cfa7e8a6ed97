// The editor for the user's own loop.

import { byId, onClick } from "./dom.js";
import { focusLine } from "./line.js";
import { openScreen } from "./screens.js";
import { act, onUpdate } from "./session.js";
import { load, save } from "./storage.js";

const editor = byId("editor", HTMLElement);
const editorToggle = byId("show-editor", HTMLButtonElement);
const code = byId("code", HTMLTextAreaElement);
const exercise = byId("exercise", HTMLSelectElement);
const runButton = byId("run", HTMLButtonElement);

/** Whether the open lesson is the one about loops. */
let lessonHasLoop = false;

/** @param {boolean} isShown */
function showEditor(isShown) {
  editor.hidden = !isShown;
  editorToggle.ariaExpanded = String(isShown);
}

async function toggleEditor() {
  const isFirstScreen = document.body.classList.contains("welcoming");
  if (isFirstScreen) {
    await openScreen("prompt");
  }
  showEditor(isFirstScreen || Boolean(editor.hidden));
  code.focus();
}

async function runLoop() {
  if (!document.body.classList.contains("checking")) {
    showChecking(true);
    await act({ kind: "check", text: code.value, rest: exercise.value });
    showChecking(false);
  }
}

/** The code holds still meanwhile, so that a verdict is never about older code. @param {boolean} isChecking */
function showChecking(isChecking) {
  document.body.classList.toggle("checking", isChecking);
  code.readOnly = isChecking;
  runButton.textContent = isChecking ? "Running…" : "Run";
}

function numberLines() {
  const lines = code.value.split("\n");
  byId("line-numbers", HTMLElement).textContent = lines.map((_, i) => i + 1).join("\n");
  code.rows = lines.length;
}

function resetCode() {
  code.select();
  document.execCommand("insertText", false, code.defaultValue); // Unlike setting the value, this can be undone.
}

export function startEditor() {
  code.value = load("loop") || code.defaultValue;
  numberLines();
  code.addEventListener("input", () => {
    numberLines();
    save("loop", code.value);
  });
  code.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      runLoop();
    }
  });
  runButton.addEventListener("click", runLoop);
  editorToggle.addEventListener("click", toggleEditor);
  onClick("reset-code", resetCode);
  onUpdate(({ guide, passed }) => {
    if (passed) {
      act({ kind: "passed" });
      focusLine();
    }
    if (guide && Boolean(guide.hasLoop) !== lessonHasLoop) {
      lessonHasLoop = !lessonHasLoop;
      showEditor(lessonHasLoop);
    }
  });
}
