// The page's address, and links that say "here is where I am". The shell reads and writes them.

import { byId, element, onClick } from "./dom.js";
import { notify } from "./notice.js";
import { openScreen, showWelcome } from "./screens.js";
import { act, ask, beginVisit, endVisit, isVisiting, onUpdate } from "./session.js";

const visitBar = byId("visit", HTMLElement);

/**
 * @param {string} text
 * @returns {string | undefined} what follows the #, if the text is a link to some copy of this page
 */
export function addressIn(text) {
  return /^(?:[a-z]+:\/\/[^\s#]*)?#((?:prompt|lesson=|present=)\S*)$/.exec(text.trim())?.[1];
}

/** @param {string} text what follows the # */
export async function openAddress(text) {
  const { address, problem } = text ? await ask({ kind: "address", text }) : {};
  if (problem) {
    notify(`The link was not opened: ${problem}.`);
  }
  if (!address) {
    return document.body.classList.contains("welcoming") && showWelcome();
  }
  if (address.lines) {
    visitBar.hidden = false;
    await beginVisit();
  }
  let goesOn = await openScreen(address.mode, address.lesson, address.step);
  for (const line of address.lines ?? []) {
    goesOn &&= await act({ kind: "enter", text: line });
  }
  return goesOn;
}

async function leaveVisit() {
  visitBar.hidden = true;
  setAddress("");
  if (!(await endVisit())) {
    await showWelcome();
  }
}

/** @param {string} address */
function linkTo(address) {
  return location.href.split("#")[0] + (address && `#${address}`);
}

/** @param {string} address */
function setAddress(address) {
  if (location.href !== linkTo(address)) {
    history.replaceState(null, "", linkTo(address));
  }
}

async function share() {
  const { link, problem } = await ask({ kind: "share" });
  if (!link) {
    notify(`There is no link: ${problem ?? "the shell was stopped"}.`);
    return;
  }
  const box = element("input", "link");
  Object.assign(box, { value: linkTo(link), readOnly: true, ariaLabel: "The link" });
  const loopNote = element("span", "beside-editor", " Your loop is not in the link, so send its text too.");
  const isCopied = await navigator.clipboard?.writeText(box.value).then(() => true, () => false);
  notify(isCopied ? "Copied." : "Copy this link.", " Whoever opens it, or pastes it into their own page, sees this screen.", loopNote, box);
  if (!isCopied) {
    box.select();
  }
}

export function startLinks() {
  onClick("share", share);
  onClick("leave-visit", leaveVisit);
  addEventListener("hashchange", () => openAddress(location.hash.slice(1)));
  document.addEventListener("paste", (event) => {
    const address = addressIn(event.clipboardData?.getData("text") ?? "");
    if (address) {
      event.preventDefault();
      openAddress(address);
    }
  });
  onUpdate(({ guide }) => {
    if (guide && !isVisiting()) {
      setAddress(guide.address);
    }
  });
  return openAddress(location.hash.slice(1));
}
