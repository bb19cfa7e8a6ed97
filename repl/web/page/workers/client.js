// The client that a user's loop is given. Its methods take and return what those of node-redis do.

import { sendCommand } from "./connection.js";

/** @typedef {{ MATCH?: string, COUNT?: number, TYPE?: string }} ScanOptions */

/** @param {ScanOptions} options */
function optionWords(options) {
  return Object.entries(options).flat();
}

export const client = {
  sendCommand,

  /**
   * @param {string} cursor
   * @param {ScanOptions} options
   */
  async scan(cursor, options = {}) {
    const [next, keys] = await sendCommand(["SCAN", cursor, ...optionWords(options)]);
    return { cursor: next, keys };
  },

  /**
   * @param {string} key
   * @param {string} cursor
   * @param {ScanOptions} options
   */
  async hScan(key, cursor, options = {}) {
    const [next, items] = await sendCommand(["HSCAN", key, cursor, ...optionWords(options)]);
    const entries = Array.from({ length: items.length / 2 }, (_, i) => ({ field: items[2 * i], value: items[2 * i + 1] }));
    return { cursor: next, entries };
  },

  /** @param {string | string[]} keys */
  unlink: (keys) => sendCommand(["UNLINK", keys].flat()),

  /** @param {string | string[]} keys */
  del: (keys) => sendCommand(["DEL", keys].flat()),
};
