// Starts the Go shell in a worker, and talks to it.

import { byId } from "./dom.js";

/** @param {string} id of a part that the builder has put in the page */
function embedded(id) {
  return byId(id, HTMLScriptElement).text;
}

function compileShell() {
  const text = atob(embedded("shell-wasm"));
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) {
    packed[i] = text.charCodeAt(i);
  }
  const code = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(code, { headers: { "Content-Type": "application/wasm" } }));
}

const compiledShell = Promise.resolve().then(compileShell);
const workerAddress = URL.createObjectURL(new Blob([embedded("shell-worker")], { type: "text/javascript" }));

/** Why a request got no answer. */
export class Ended extends Error {}

export class ShellWorker {
  #worker = new Worker(workerAddress);

  /** Settles when the last request has. @type {Promise<unknown>} */
  #turn = compiledShell.then((module) => this.#worker.postMessage({ module, client: embedded("loop-worker") }));

  /** @type {(reason: Ended) => void} */
  #fail = () => {};

  /** @type {Ended | undefined} */
  #ended;

  /**
   * Sends a request once all earlier ones are answered.
   * @param {() => ShellRequest} prepare is called when its turn has come
   * @param {(update: Update) => void} show takes each part of the answer
   * @returns {Promise<Update>} the last part
   */
  ask(prepare, show) {
    const answer = this.#turn.then(() => this.#send(prepare(), show));
    this.#turn = answer;
    return answer;
  }

  /**
   * @param {ShellRequest} request
   * @param {(update: Update) => void} show
   * @returns {Promise<Update>}
   */
  #send(request, show) {
    return new Promise((resolve, reject) => {
      if (this.#ended) {
        throw this.#ended;
      }
      this.#fail = reject;
      this.#worker.onmessage = ({ data }) => {
        if (data.crash) {
          this.end(data.crash);
          return;
        }
        const update = JSON.parse(data.text);
        show(update);
        if (data.isLast) {
          resolve(update);
        }
      };
      this.#worker.postMessage({ request: JSON.stringify(request) });
    });
  }

  /** @param {string} why */
  end(why) {
    this.#worker.terminate();
    this.#worker.onmessage = null;
    this.#ended = new Ended(why);
    this.#fail(this.#ended);
  }
}
