// The worker that runs a user's loop once, as Node would run it as a program.

import { client } from "./client.js";
import { hangUp, isIdle, receive } from "./connection.js";

/** Output is sent in large pieces, so that an endless loop cannot bury the shell in messages. */
const unsent = { stdout: "", stderr: "" };
const pieceSize = 1 << 16;

/** @param {"stdout" | "stderr"} kind */
function flush(kind) {
  postMessage({ kind, text: unsent[kind] });
  unsent[kind] = "";
}

/** @param {"stdout" | "stderr"} kind */
function printer(kind) {
  return (/** @type {unknown[]} */ ...values) => {
    const texts = values.map((value) => (typeof value === "object" ? JSON.stringify(value) : String(value)));
    unsent[kind] += `${texts.join(" ")}\n`;
    if (unsent[kind].length > pieceSize) {
      flush(kind);
    }
  };
}

/** @param {string} failure empty if there was none */
function finish(failure) {
  flush("stdout");
  flush("stderr");
  postMessage({ kind: "end", text: failure });
}

/** @param {unknown} error */
function crash(error) {
  const line = error instanceof Error ? /userLoop.*:(\d+):\d+/.exec(error.stack ?? "")?.[1] : undefined;
  console.error(String(error) + (line ? `\n    at line ${line}` : ""));
  finish("uncaught error");
}

/** @param {Record<string, string>} variables */
async function runOnce(variables) {
  await userLoop(client, variables.SCAN_PATTERN, variables.SCAN_KEY);
  do { // The code may have started work that it did not wait for.
    await new Promise((resolve) => setTimeout(resolve));
  } while (!isIdle());
  finish("");
}

Object.assign(console, { log: printer("stdout"), info: printer("stdout"), warn: printer("stderr"), error: printer("stderr") });
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  crash(event.reason);
});
addEventListener("message", ({ data }) => {
  if (data.variables) {
    runOnce(data.variables).catch(crash);
  } else if (data.bytes) {
    receive(data.bytes);
  } else {
    hangUp();
  }
});
