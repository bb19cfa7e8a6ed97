// Sends requests to the shell, and keeps a journal of those that changed it.
//
// Go cannot be interrupted while it computes. So Stop ends the worker, and plays the journal to a new
// one. The shell is deterministic, which makes that the same shell, without the line that was stopped.

import { byId } from "./dom.js";
import { notify } from "./notice.js";
import { load, save } from "./storage.js";
import { columns, markTurn, say } from "./transcript.js";
import { Ended, ShellWorker } from "./worker.js";

/** The kinds of request that leave the shell as it was. A check changes only the progress, which is stored. */
const unjournalled = ["type", "complete", "lessons", "welcome", "check", "share", "address"];

const stopButton = byId("stop", HTMLButtonElement);

/** @type {((update: Update) => void)[]} */
const listeners = [];

let shell = new ShellWorker();

/** @type {ShellRequest[]} */
let journal = [];

/** While a shared link is open, the user's own journal and the visit's progress.
 * @type {{ ownJournal: ShellRequest[], progress: string } | undefined} */
let visit;

let running = 0;
let isRestoring = false;
let hasWarnedOfStorage = false;

/** @param {(update: Update) => void} listener */
export function onUpdate(listener) {
  listeners.push(listener);
}

/** @param {Update} update */
function announce(update) {
  listeners.forEach((listener) => listener(update));
}

/**
 * Asks the shell something, and draws nothing.
 * @param {ShellRequest} request
 * @returns {Promise<Update>} which is empty if it was stopped
 */
export async function ask(request) {
  return (await send(request, () => {})) ?? {};
}

/**
 * Has the shell do something, and draws what comes of it.
 * @param {ShellRequest} request
 * @returns {Promise<boolean>} whether it ran to its end
 */
export async function act(request) {
  countRunning(1);
  markTurn();
  const update = await send(request, announce);
  countRunning(-1);
  return update !== undefined;
}

/** @param {number} change */
function countRunning(change) {
  running += change;
  document.body.classList.toggle("busy", running > 0);
  stopButton.disabled = running === 0 || isRestoring;
}

/**
 * @param {ShellRequest} request
 * @param {(update: Update) => void} show
 */
async function send(request, show) {
  const asked = shell;
  const prepare = () => Object.assign(request, { columns: columns(), progress: visit?.progress ?? load("progress") });
  try {
    return await asked.ask(prepare, (update) => {
      keepProgress(update);
      show(update);
    }).then((last) => {
      if (!unjournalled.includes(request.kind)) {
        journal.push(request);
      }
      return last;
    });
  } catch (error) {
    if (!(error instanceof Ended)) {
      throw error;
    }
    if (asked === shell) {
      await recover(error.message);
    }
    return undefined;
  }
}

/** @param {Update} update */
function keepProgress({ progress }) {
  if (progress && visit) {
    visit.progress = progress;
  } else if (progress && !save("progress", progress) && !hasWarnedOfStorage) {
    hasWarnedOfStorage = true;
    notify("This browser keeps no storage here, so your progress lasts only until you close the tab.");
  }
}

/**
 * Replaces the shell with one that has been through some requests.
 * @param {ShellRequest[]} requests
 * @param {(update: Update) => void} show
 */
async function restart(requests, show) {
  const old = shell;
  shell = new ShellWorker();
  old.end("Replaced.");
  journal = requests;
  isRestoring = true;
  countRunning(1);
  await Promise.allSettled(requests.map((request) => shell.ask(() => request, show)));
  isRestoring = false;
  countRunning(-1);
}

/** @param {string} why the worker has ended */
async function recover(why) {
  await restart(journal, () => {});
  say(`${why} All is as it was before that.`);
}

export function stop() {
  if (!stopButton.disabled) {
    shell.end("Stopped.");
  }
}

export function isVisiting() {
  return visit !== undefined;
}

/** Sets the user's own shell and progress aside, for an empty one. */
export async function beginVisit() {
  visit = { ownJournal: visit?.ownJournal ?? journal, progress: "" };
  if (journal.length > 0 || running > 0) {
    await restart([], announce);
  }
  journal = [];
}

/** @returns {Promise<boolean>} whether the user had done anything before the visit */
export async function endVisit() {
  const requests = visit?.ownJournal ?? journal;
  visit = undefined;
  await restart(requests, announce);
  return requests.length > 0;
}
