// Each mark has a shape of its own, so that none depends on colour.

import { shape } from "./dom.js";

/** @param {number} r */
const circle = (r) => `M${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

/** @type {Record<string, string>} */
const outlines = {
  returned: circle(4),
  "to come": circle(4),
  missed: "M-4 -4L4 4M-4 4L4 -4",
  "returned twice": circle(5) + circle(1.5),
  added: "M-4.5 0H4.5M0 -4.5V4.5",
  "filtered out": circle(1.5),
};

/** @param {string} name */
export function markClass(name) {
  return name.replaceAll(" ", "-");
}

/** @param {string} name */
export function markShape(name) {
  return shape("path", { class: "mark", d: outlines[name] ?? "M0 -4L4 0L0 4L-4 0Z" });
}
