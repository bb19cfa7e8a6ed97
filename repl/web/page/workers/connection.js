// The loop's connection to the checker's server. It speaks RESP2, as any client library does.

/** @typedef {string | number | null | Error | Reply[]} Reply */

/** @type {{ resolve: (reply: Reply) => void, reject: (error: Error) => void }[]} */
const awaited = [];

let unread = new Uint8Array();
let isClosed = false;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/**
 * @param {unknown[]} words
 * @returns {Promise<any>}
 */
export function sendCommand(words) {
  const strings = words.map(String).map((word) => `$${encoder.encode(word).length}\r\n${word}\r\n`);
  return new Promise((resolve, reject) => {
    awaited.push({ resolve, reject });
    if (isClosed) {
      hangUp();
    } else {
      postMessage({ kind: "request", text: `*${strings.length}\r\n${strings.join("")}` });
    }
  });
}

export function isIdle() {
  return awaited.length === 0;
}

export function hangUp() {
  isClosed = true;
  awaited.splice(0).forEach(({ reject }) => reject(new Error("the server closed the connection")));
}

/** @param {Uint8Array} bytes */
export function receive(bytes) {
  const joined = new Uint8Array(unread.length + bytes.length);
  joined.set(unread);
  joined.set(bytes, unread.length);
  unread = joined;
  for (let read = readReply(0); read; read = readReply(0)) {
    unread = unread.subarray(read.end);
    if (read.reply instanceof Error) {
      awaited.shift()?.reject(read.reply);
    } else {
      awaited.shift()?.resolve(read.reply);
    }
  }
}

/**
 * @param {number} start
 * @returns {{ reply: Reply, end: number } | undefined} nothing if it has not all come yet
 */
function readReply(start) {
  let end = unread.indexOf("\n".charCodeAt(0), start) + 1;
  if (end === 0) {
    return undefined;
  }
  const type = String.fromCharCode(unread[start]);
  const line = decoder.decode(unread.subarray(start + 1, end - 2));
  const number = Number(line);
  if (type !== "$" && type !== "*") {
    return { reply: { "-": new Error(line), ":": number }[type] ?? line, end };
  }
  if (number < 0) {
    return { reply: null, end };
  }
  if (type === "$") {
    const isWhole = end + number + 2 <= unread.length;
    return isWhole ? { reply: decoder.decode(unread.subarray(end, end + number)), end: end + number + 2 } : undefined;
  }
  const items = [];
  while (items.length < number) {
    const item = readReply(end);
    if (!item) {
      return undefined;
    }
    items.push(item.reply);
    end = item.end;
  }
  return { reply: items, end };
}
