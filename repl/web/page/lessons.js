// The list of lessons, with the user's own files at its end.

import { button, byId, element, onClick } from "./dom.js";
import { notify } from "./notice.js";
import { openScreen } from "./screens.js";
import { act, ask } from "./session.js";

const lessonDialog = byId("lessons", HTMLDialogElement);
const filePicker = byId("file", HTMLInputElement);
const largestFile = 1 << 20;

/** @type {Set<string>} */
const ownFiles = new Set();

/**
 * @param {Address["mode"]} mode
 * @param {string | number} [name]
 */
function closeAndOpen(mode, name) {
  lessonDialog.close();
  return openScreen(mode, name);
}

/**
 * @param {string | number} name
 * @param {string} title
 * @param {boolean} isDone
 */
function lessonRow(name, title, isDone) {
  const number = element("span", "number", typeof name === "number" ? String(name) : "");
  const tick = element("span", "green", isDone ? "✓ done" : "");
  const present = button("quiet", () => closeAndOpen("present", name), "Present it");
  present.ariaLabel = `Present it: ${title}`;
  return element("li", "", button("lesson", () => closeAndOpen("lesson", name), number, element("span", "title", title), tick), present);
}

async function showLessons() {
  const { lessons = [] } = await ask({ kind: "lessons" });
  byId("lesson-list", HTMLElement).replaceChildren(
    ...lessons.map(({ number, title, done }) => lessonRow(number, title, done)),
    ...[...ownFiles].map((name) => lessonRow(name, name, false)),
  );
  if (!lessonDialog.open) {
    lessonDialog.showModal();
  }
}

async function addFile() {
  const file = filePicker.files?.[0];
  if (!file) {
    return;
  }
  if (file.size > largestFile) {
    lessonDialog.close();
    notify(`${file.name} was not opened: a lesson file may have at most 1 MiB here.`);
  } else {
    await act({ kind: "file", text: file.name, rest: await file.text() });
    ownFiles.add(file.name);
    await closeAndOpen("lesson", file.name);
  }
  filePicker.value = ""; // The same file may be picked again, after an edit.
}

export function startLessons() {
  onClick("show-lessons", showLessons);
  onClick("close-lessons", () => lessonDialog.close());
  onClick("only-prompt", () => closeAndOpen("prompt"));
  onClick("pick-file", () => filePicker.click());
  filePicker.addEventListener("change", addFile);
}
