// Finding each name on the map a place that covers no other name and no token.

/** A generous guess, since a view is made before its text can be measured. */
const LETTER_WIDTH = 6;
const LINE_HEIGHT = 14;
const TOKEN_SIZE = 10;
/** How far from its token a name may go, the nearest first. */
const GAPS = [0, 10, 22, 36, 50, 66, 84];
/** For a name to the left of its token, above or below it, and to its right. */
const ANCHORS = ["end", "middle", "start"];
const DIRECTIONS = [
  [0, -1],
  [0, 1],
  [1, 0],
  [-1, 0],
  [1, -1],
  [-1, -1],
  [1, 1],
  [-1, 1],
];

/** @typedef {{ x: number, y: number, width: number, height: number }} Box its `x` and `y` are its middle */

/**
 * @param {Box} first
 * @param {Box} second
 */
function overlap(first, second) {
  const isNearAcross = 2 * Math.abs(first.x - second.x) < first.width + second.width;
  return isNearAcross && 2 * Math.abs(first.y - second.y) < first.height + second.height;
}

/**
 * Where each name is anchored, measured from its token, and the end of a line to a name that had to stand off. A name
 * for which there is no room has null.
 * @param {{ name: string, x: number, y: number }[]} tokens
 * @param {number} mapWidth
 * @param {number} mapHeight
 * @returns {({ x: number, y: number, anchor: string, leader: Spot | null } | null)[]}
 */
export function placeLabels(tokens, mapWidth, mapHeight) {
  /** @type {Box[]} */
  const taken = tokens.map(({ x, y }) => ({ x, y, width: TOKEN_SIZE, height: TOKEN_SIZE }));
  const isInside = (/** @type {Box} */ { x, y, width, height }) =>
    2 * Math.min(x, mapWidth - x) >= width && 2 * Math.min(y, mapHeight - y) >= height;

  /** @param {{ name: string, x: number, y: number }} token */
  function place(token) {
    const width = (token.name.length + 1) * LETTER_WIDTH;
    for (const gap of GAPS) {
      const reach = TOKEN_SIZE / 2 + gap + 0.5;
      for (const [across, down] of DIRECTIONS) {
        const x = across * (reach + width / 2);
        const y = down * (reach + LINE_HEIGHT / 2);
        const box = { x: token.x + x, y: token.y + y, width, height: LINE_HEIGHT };
        if (!isInside(box) || taken.some((other) => overlap(box, other))) continue;
        taken.push(box);
        const near = { x: across * reach, y: down * reach };
        return { x: near.x, y, anchor: ANCHORS[across + 1], leader: gap > 0 ? near : null };
      }
    }
    return null;
  }

  return tokens.map(place);
}
