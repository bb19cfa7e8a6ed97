// Gives each key a row, so that no two overlap. Its place along the line is the shell's to say.

/** @typedef {{ key: Key, x: number, row: number, isNamed: boolean, isFlipped: boolean }} Spot */
/** @typedef {{ width: number, rows: number, buckets: number }} Room */

const characterWidth = 7.9;
const markRoom = 6;

/**
 * Names the keys of the first naming for which all fit, or else none.
 * @param {Key[]} keys
 * @param {Room} room
 * @param {Map<string, number>} earlier the row that each had, which it keeps if it can
 * @param {((key: Key) => boolean)[]} namings
 * @returns {Spot[]}
 */
export function arrange(keys, room, earlier, namings) {
  for (const isNamed of namings) {
    for (const preferred of [earlier, new Map()]) {
      const spots = place(keys, room, preferred, isNamed);
      if (spots.every((spot) => spot.row >= 0)) {
        return spots;
      }
    }
  }
  return place(keys, room, new Map(), () => false).map((spot) => ({ ...spot, row: Math.max(spot.row, 0) }));
}

/**
 * @param {Key[]} keys
 * @param {Room} room
 * @param {Map<string, number>} preferred
 * @param {(key: Key) => boolean} isNamed
 * @returns {Spot[]} with a row of -1 for a key that does not fit
 */
function place(keys, { width, rows, buckets }, preferred, isNamed) {
  /** @type {{ left: number, right: number }[][]} */
  const taken = Array.from({ length: rows }, () => []);
  const settledFirst = [...keys].sort((a, b) => Number(preferred.has(b.id)) - Number(preferred.has(a.id)));
  return settledFirst.map((key) => {
    const x = key.at * width;
    const length = isNamed(key) ? key.label.length * characterWidth + 2 * markRoom : 0;
    const share = (key.at * buckets) % 1;
    const crossesWall = length > ((1 - share) * width) / buckets;
    const isFlipped = x + length > width + markRoom || (crossesWall && share > 0.5 && x >= length);
    const left = x - markRoom - (isFlipped ? length : 0);
    const right = x + markRoom + (isFlipped ? 0 : length);
    const isFree = (/** @type {number} */ row) => taken[row]?.every((other) => other.right <= left || right <= other.left);
    const row = [preferred.get(key.id) ?? 0, ...taken.keys()].find(isFree) ?? -1;
    taken[row]?.push({ left, right });
    return { key, x, row, isNamed: length > 0, isFlipped };
  });
}
