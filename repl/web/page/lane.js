// Draws one table as a line of buckets. Its parts last from frame to frame, so that CSS can move them.

import { element, shape } from "./dom.js";
import { markClass, markShape } from "./marks.js";
import { arrange } from "./rows.js";

// Lengths are in sixteenths of the root font's size, so that the picture grows with the text.
const sideMargin = 8;
const rowHeight = 20;
const footHeight = 50; // for the buckets' numbers and the cursor
const floorHeight = 18; // for what is not drawn key by key
const digitWidth = 7.3;

/**
 * @param {SVGElement} part
 * @param {number} x
 * @param {number} y
 */
function moveTo(part, x, y = 0) {
  part.style.transform = `translate(${x}px, ${y}px)`;
}

export class LaneDrawing {
  #heading = element("div", "lane-heading");
  #legend = element("ul", "legend");
  #ground = shape("rect", { class: "ground", rx: 3 });
  #swept = shape("rect", { class: "swept", width: 1 });
  #latest = shape("rect", { class: "latest", width: 1 });
  #wallLayer = shape("g", {});
  #stackLayer = shape("g", {});
  #numberLayer = shape("g", { class: "numbers" });
  #keyLayer = shape("g", {});
  #cursorLine = shape("path", {});
  #cursorLabel = shape("text", {});
  #cursor = shape("g", { class: "cursor" }, this.#cursorLine, this.#cursorLabel);
  #svg = shape("svg", { role: "img" }, this.#ground, this.#swept, this.#latest, this.#wallLayer, this.#stackLayer, this.#numberLayer, this.#cursor, this.#keyLayer);
  #canvas = element("div", "canvas", this.#svg);

  root = element("div", "lane", this.#heading, this.#canvas, this.#legend);

  /** @type {Map<number, SVGElement>} */
  #walls = new Map();
  /** @type {Map<string, SVGElement>} */
  #keys = new Map();
  /** @type {Map<string, number>} */
  #rows = new Map();

  #width = 0;
  #height = 0;

  /**
   * @param {Lane} lane
   * @param {number} from where the latest call began
   */
  draw(lane, from) {
    this.#describe(lane);
    this.#measure();
    const isSummed = lane.stacks.some((stack) => stack.some((count) => count > 0));
    this.#drawCursor(lane, from);
    this.#drawWalls(lane);
    this.#drawNumbers(lane);
    this.#drawStacks(lane, lane.keys.length > 0 ? floorHeight : this.#height - rowHeight);
    this.#drawKeys(lane, isSummed ? floorHeight : 0);
  }

  /** @param {Lane} lane */
  #describe(lane) {
    const calls = lane.calls > 0 ? `call ${lane.calls.toLocaleString("en")}` : "no call yet";
    const marks = lane.legend.filter(({ count }) => count > 0).map(({ name, count }) => {
      const icon = shape("svg", { class: markClass(name), viewBox: "-7 -7 14 14", "aria-hidden": "true" }, markShape(name));
      return element("li", markClass(name), icon, `${count.toLocaleString("en")} ${name}`);
    });
    this.#heading.replaceChildren(element("strong", "", lane.order), element("span", "faint", `${lane.size} · ${calls}`));
    this.#legend.replaceChildren(...marks);
    this.#svg.ariaLabel = `${lane.size}, at ${lane.cursor}`;
  }

  #measure() {
    const unit = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
    const width = this.#canvas.clientWidth / unit;
    const height = this.#canvas.clientHeight / unit;
    this.#width = Math.max(width - 2 * sideMargin, 1);
    this.#height = Math.max(height - footHeight, rowHeight);
    this.#svg.setAttribute("viewBox", `${-sideMargin} 0 ${width} ${height}`);
    this.#ground.setAttribute("width", String(this.#width));
    for (const band of [this.#ground, this.#swept, this.#latest]) {
      band.setAttribute("height", String(this.#height));
    }
  }

  /**
   * @param {Lane} lane
   * @param {number} from
   */
  #drawCursor({ swept, cursor }, from) {
    const x = swept * this.#width;
    const foot = this.#height + footHeight - 12;
    this.#swept.style.transform = `scaleX(${x})`;
    this.#latest.style.transform = `translateX(${from * this.#width}px) scaleX(${Math.max(swept - from, 0) * this.#width})`;
    this.#cursorLine.setAttribute("d", `M0 0V${this.#height}M0 ${foot - 13}l4 7h-8z`);
    this.#cursorLabel.textContent = cursor;
    this.#cursorLabel.setAttribute("text-anchor", swept > 0.6 ? "end" : "start");
    moveTo(this.#cursorLabel, swept > 0.6 ? 4 : -4, foot + 8);
    moveTo(this.#cursor, x);
  }

  /** A wall that has gone stays in the drawing with no height, ready to rise again. @param {Lane} lane */
  #drawWalls(lane) {
    const heights = new Map(lane.walls.map(({ at, isHalf }) => [at, isHalf ? 0.5 : 1]));
    for (const at of heights.keys()) {
      if (at > 0 && !this.#walls.has(at)) {
        const wall = shape("path", { class: "wall", d: "M0 0V-1" });
        wall.style.transform = `translate(${at * this.#width}px, ${this.#height}px) scaleY(0)`;
        this.#walls.set(at, this.#wallLayer.appendChild(wall));
      }
    }
    this.#wallLayer.getBoundingClientRect(); // New walls must be laid out low, or they would not be seen to rise.
    for (const [at, wall] of this.#walls) {
      wall.style.transform = `translate(${at * this.#width}px, ${this.#height}px) scaleY(${(heights.get(at) ?? 0) * this.#height})`;
    }
  }

  /** Numbers every bucket, or every few where they do not all fit. @param {Lane} lane */
  #drawNumbers({ walls, buckets }) {
    const room = String(buckets - 1).length * digitWidth + 2;
    let every = 1;
    while (every < walls.length && (every * this.#width) / walls.length < room) {
      every *= 2;
    }
    const isEach = every === 1 && walls.length === buckets;
    const numbers = walls.filter((_, i) => i % every === 0).map(({ at, bucket }) => {
      const x = (at + (isEach ? 0.5 / buckets : 0)) * this.#width;
      return shape("text", { x, y: this.#height + 16, "text-anchor": isEach ? "middle" : "start" }, bucket);
    });
    this.#numberLayer.replaceChildren(...numbers);
  }

  /**
   * Sums up the keys that are not drawn: as a dot for each while they are few, and else as bars.
   * @param {Lane} lane
   * @param {number} room
   */
  #drawStacks({ stacks, legend }, room) {
    const dot = 4;
    const tallest = Math.max(...stacks.map((stack) => stack.reduce((sum, count) => sum + count)));
    const isDotted = tallest <= 5;
    const scale = isDotted ? dot : room / tallest;
    const width = this.#width / stacks.length;
    const parts = stacks.flatMap((stack, i) => {
      let y = this.#height;
      return stack.flatMap(/** @returns {SVGElement[]} */ (count, mark) => {
        y -= count * scale;
        const kind = markClass(legend[mark].name);
        if (isDotted) {
          return Array.from({ length: count }, (_, n) => shape("circle", { class: `dot ${kind}`, cx: (i + 0.5) * width, cy: y + n * dot, r: 1.4 }));
        }
        return count > 0 ? [shape("rect", { class: `bar ${kind}`, x: i * width + 1, y, width: width - 2, height: count * scale })] : [];
      });
    });
    this.#stackLayer.replaceChildren(...parts);
  }

  /**
   * @param {Lane} lane
   * @param {number} floor
   */
  #drawKeys({ keys, picked, legend, walls }, floor) {
    const all = picked && !keys.some(({ id }) => id === picked.id) ? [...keys, picked] : keys;
    /** @type {((key: Key) => boolean)[]} */
    const namings = [
      () => true,
      (key) => key.id === picked?.id || legend[key.mark].name !== "filtered out",
      (key) => key.id === picked?.id || ["missed", "returned twice"].includes(legend[key.mark].name),
    ];
    const rows = Math.max(1, Math.floor((this.#height - floor - 4) / rowHeight));
    const spots = arrange(all, { width: this.#width, rows, buckets: Math.max(walls.length, 1) }, this.#rows, namings);
    const leaving = this.#keys;
    this.#keys = new Map();
    this.#rows = new Map(spots.map(({ key, row }) => [key.id, row]));
    for (const { key, x, row, isNamed, isFlipped } of spots) {
      const part = leaving.get(key.id) ?? shape("g", { "data-id": key.id });
      const mark = legend[key.mark].name;
      part.setAttribute("class", `key ${markClass(mark)}${key.id === picked?.id ? " picked" : ""}`);
      part.replaceChildren(
        shape("title", {}, `${key.label}, in bucket ${key.bucket}: ${mark}`),
        shape("circle", { class: "halo", r: 9 }),
        markShape(mark),
        shape("text", { x: isFlipped ? -11 : 11, y: 4.5, "text-anchor": isFlipped ? "end" : "start" }, isNamed ? key.label : ""),
      );
      moveTo(part, x, this.#height - floor - (row + 0.65) * rowHeight);
      if (!leaving.delete(key.id)) {
        this.#keyLayer.append(part);
      }
      this.#keys.set(key.id, part);
    }
    for (const part of leaving.values()) {
      part.classList.add("leaving");
      setTimeout(() => part.remove(), 500);
    }
  }
}
