// The worker that runs the Go shell. repl/web/wasm calls what is in host.

/** @type {(request: string) => void} */
let handleRequest = () => {};

/** The source of the loop's worker, without the user's code. */
let clientSource = "";

/** Settles when Go takes requests. @type {Promise<void>} */
let listening;

/**
 * Runs a user's loop in a worker of its own, which ends with this one.
 * @param {string} code
 * @param {string} variables each as NAME=VALUE, one a line
 * @param {(kind: string, text: string) => void} listener
 */
function startLoop(code, variables, listener) {
  // The code starts on the first line, so that an error's line number is the editor's.
  const source = `async function userLoop(client, pattern, key) { {${code}\n} }\n(() => {${clientSource}})();`;
  const address = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  const worker = new Worker(address);
  const stop = () => {
    worker.onmessage = worker.onerror = null;
    worker.terminate();
    URL.revokeObjectURL(address);
  };
  const hear = (/** @type {unknown} */ kind, /** @type {unknown} */ text) => {
    if (kind === "end") {
      stop();
    }
    listener(String(kind), String(text));
  };
  worker.onmessage = ({ data }) => hear(data?.kind, data?.text);
  worker.onerror = (event) => {
    event.preventDefault();
    hear("stderr", `${event.message}\n    at line ${Math.min(event.lineno, code.split("\n").length)}\n`);
    hear("end", "uncaught error");
  };
  worker.postMessage({ variables: Object.fromEntries(variables.split("\n").map((line) => line.split("=", 2))) });
  return {
    stop,
    reply: (/** @type {Uint8Array} */ bytes) => worker.postMessage({ bytes }),
    hangUp: () => worker.postMessage({}),
  };
}

/** @param {unknown} cause */
function reportCrash(cause) {
  console.error(cause);
  postMessage({ crash: "The shell ran out of memory, or failed." });
}

/**
 * @param {WebAssembly.Module} module
 * @returns {Promise<void>}
 */
async function startGo(module) {
  const go = new Go();
  const instance = await WebAssembly.instantiate(module, go.importObject);
  return new Promise((resolve) => {
    const host = {
      startLoop,
      send: (/** @type {string} */ text, /** @type {boolean} */ isLast) => postMessage({ text, isLast }),
      listen(/** @type {typeof handleRequest} */ handler) {
        handleRequest = handler;
        resolve();
      },
    };
    Object.assign(globalThis, { host });
    go.run(instance).then(reportCrash, reportCrash);
  });
}

addEventListener("message", ({ data }) => {
  if (data.module) {
    clientSource = data.client;
    listening = startGo(data.module);
  } else {
    listening.then(() => handleRequest(data.request)).catch(reportCrash);
  }
});

export {};
