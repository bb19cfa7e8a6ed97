// The frames of the walk so far. New ones are played in turn, and the slider goes back through them.

import { byId } from "./dom.js";

const slider = byId("slider", HTMLInputElement);
const mostFrames = 300;

/** @type {Frame[]} */
let frames = [];
let shownFrame = 0;
let playTimer = 0;

/** @type {(frame: Frame, before?: Frame) => void} */
let drawFrame = () => {};

/**
 * @param {Frame} frame
 * @param {Frame} before
 */
function continues(frame, before) {
  const [now, then] = [frame.lanes[0], before.lanes[0]];
  const isSameTable = frame.title === before.title;
  return isSameTable && now.calls > 0 && now.calls >= then.calls && (frame.isFinished || !before.isFinished || frame.source === "copy");
}

/**
 * @param {Frame} frame
 * @param {Frame | undefined} before
 */
export function isResize(frame, before) {
  return before !== undefined && frame.lanes[0].buckets !== before.lanes[0].buckets;
}

/** @param {Frame} frame */
function tablesOf(frame) {
  return JSON.stringify(frame.lanes.map((lane) => ({ ...lane, picked: undefined })));
}

/** @param {Frame[]} added */
export function addFrames(added) {
  let first = frames.length;
  if (added[0].source === "film") {
    [frames, first] = [added, 0];
  } else {
    for (const frame of added) {
      const last = frames.at(-1);
      if (!last || !continues(frame, last)) {
        frames = [];
      } else if (tablesOf(frame) === tablesOf(last)) {
        frames.pop();
      }
      first = Math.min(first, frames.length);
      frames.push(frame);
    }
  }
  const dropped = frames.splice(0, frames.length - mostFrames).length;
  playFrom(Math.max(first - dropped, 0));
}

/** @param {number} first */
export function playFrom(first) {
  const last = frames.length - 1;
  const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const play = (/** @type {number} */ i) => {
    goTo(i);
    if (i < last) {
      playTimer = setTimeout(() => play(i + 1), pauseAfter(i, last - first));
    }
  };
  play(isStill ? last : first);
}

/**
 * @param {number} i
 * @param {number} count how many frames are being played
 * @returns {number} milliseconds
 */
function pauseAfter(i, count) {
  if (frames[i].source !== "film") {
    return Math.min(400, 2000 / count);
  }
  return i === 0 || isResize(frames[i], frames[i - 1]) ? 3500 : Math.min(1400, 10_000 / count);
}

/** @param {number} i */
function goTo(i) {
  clearTimeout(playTimer);
  shownFrame = i;
  slider.max = String(frames.length - 1);
  slider.value = String(i);
  slider.disabled = frames.length < 2;
  slider.ariaValueText = `call ${frames[i].lanes[0].calls}, ${frames[i].lanes[0].size}`;
  redraw();
}

export function redraw() {
  if (frames.length > 0) {
    drawFrame(frames[shownFrame], frames[shownFrame - 1]);
  }
}

/** @param {typeof drawFrame} draw */
export function startTimeline(draw) {
  drawFrame = draw;
  slider.addEventListener("input", () => goTo(slider.valueAsNumber));
}
