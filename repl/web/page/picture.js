// The picture of the table: its lanes, its caption, and the buttons and keys that experiment on it.

import { byId, element, onClick, styled } from "./dom.js";
import { LaneDrawing } from "./lane.js";
import { focusLine } from "./line.js";
import { act, onUpdate } from "./session.js";
import { addFrames, isResize, playFrom, redraw, startTimeline } from "./timeline.js";

const picture = byId("picture", HTMLElement);
const laneBox = byId("lanes", HTMLElement);
const caption = byId("caption", HTMLElement);

/** @type {LaneDrawing[]} */
const drawings = [];

/** @type {Frame | undefined} */
let onShow;

/** The shell's names for the keys that are no letter. @type {Record<string, string>} */
const viewKeys = { Enter: "enter", Escape: "q", ArrowLeft: "left", ArrowRight: "right", ArrowUp: "up", ArrowDown: "down" };

/**
 * @param {Frame} frame
 * @param {Frame} [before] in the same walk
 */
function drawPicture(frame, before) {
  if (frame !== onShow) {
    picture.dataset.motion = isResize(frame, onShow) ? "resize" : "call";
    picture.dataset.source = frame.source;
    picture.dataset.finished = String(frame.isFinished);
    byId("picture-title", HTMLElement).textContent = frame.title;
    byId("compare", HTMLElement).ariaPressed = String(frame.lanes.length > 1);
    caption.replaceChildren(...frame.caption.map((spans) => element("p", "", styled(spans))));
  }
  onShow = frame;
  drawings.splice(frame.lanes.length).forEach((drawing) => drawing.root.remove());
  while (drawings.length < frame.lanes.length) {
    const drawing = new LaneDrawing();
    drawings.push(drawing);
    laneBox.append(drawing.root);
  }
  frame.lanes.forEach((lane, i) => {
    const earlier = before?.lanes[i] ?? { calls: 0, swept: 0 };
    drawings[i].draw(lane, lane.calls === earlier.calls + 1 ? earlier.swept : lane.swept);
  });
}

/**
 * @param {string} key
 * @param {boolean} byMouse whose user expects to go on typing at the prompt
 */
async function press(key, byMouse = false) {
  await act({ kind: "press", text: key });
  if (key === "q" || byMouse) {
    focusLine();
  } else if (!picture.querySelector(":focus")?.checkVisibility()) {
    laneBox.focus({ preventScroll: true });
  }
}

/** @param {string | undefined} id */
function pick(id) {
  return id !== undefined && onShow?.source !== "film" && act({ kind: "pick", text: id });
}

/** @param {number} direction */
function pickNext(direction) {
  const { keys = [], picked } = onShow?.lanes[0] ?? {};
  const current = keys.findIndex(({ id }) => id === picked?.id);
  return pick(keys.at(current < 0 ? Math.min(direction, 0) : (current + direction) % keys.length)?.id);
}

/** @param {KeyboardEvent} event */
function obeyViewKey(event) {
  const isLetter = /^[bgoqrs]$/.test(event.key) && !event.ctrlKey && !event.metaKey && !event.altKey;
  const key = isLetter ? event.key : event.target === laneBox && viewKeys[event.key];
  if (key && onShow?.source === "copy") {
    press(key);
  } else if (key === "left" || key === "right") {
    pickNext(key === "left" ? -1 : 1);
  } else {
    return;
  }
  event.preventDefault();
}

export function startPicture() {
  startTimeline(drawPicture);
  onClick("play-again", () => playFrom(0));
  for (const control of picture.querySelectorAll("button")) {
    const { key } = control.dataset;
    control.addEventListener("click", ({ detail }) => key && press(key, detail > 0));
  }
  picture.addEventListener("keydown", obeyViewKey);
  laneBox.addEventListener("click", ({ target }) => {
    pick(target instanceof Element ? (target.closest(".key")?.getAttribute("data-id") ?? undefined) : undefined);
    focusLine();
  });
  new ResizeObserver(redraw).observe(laneBox);
  onUpdate(({ frames, prompt }) => {
    if (frames) {
      addFrames(frames);
    }
    if (prompt && frames?.at(-1)?.source === "copy") { // A typed :view has opened it.
      laneBox.focus({ preventScroll: true });
    }
  });
}
