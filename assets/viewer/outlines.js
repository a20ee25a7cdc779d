// The outline of each value's region in a map of classes or sets, without the cells' staircase.
// The corners between unlike cells are evened out along the border. None moves past a cell's
// center, so every computed point keeps its own color, and neighbors share them, so no gap opens.

const ROUNDS = 12;
const MOST_SHIFT = 0.45; // In cells.
const known = new WeakMap();

// Each value's sides, which run counterclockwise from corner to corner, and the corners that stay.
function sidesOf(/** @type {Py.Map} */ { values, shape: [, columns] }) {
  const width = columns + 1;
  /** @type {Map<number, number[][]>} */ const sides = new Map();
  const pinned = new Set();
  const at = (row, column) =>
    column < 0 || column >= columns ? -1 : values[row * columns + column];
  for (let cell = 0; cell < values.length; cell++) {
    const [value, row, column] = [values[cell], Math.floor(cell / columns), cell % columns];
    const [below, above] = [values[cell - columns], values[cell + columns]];
    const [left, right] = [at(row, column - 1), at(row, column + 1)];
    if (below === value && right === value && above === value && left === value) continue;
    const first = row * width + column;
    const corners = [first, first + 1, first + width + 1, first + width];
    const own = [below, right, above, left].flatMap((other, i) =>
      other === value ? [] : [[corners[i], corners[(i + 1) % 4]]],
    );
    // A speck or a tip would shrink out of sight.
    if (own.length > 2) for (const corner of corners) pinned.add(corner);
    const all = sides.get(value) ?? [];
    all.push(...own);
    sides.set(value, all);
  }
  return { sides, pinned };
}

// The corners' places along one axis. `free` holds a corner and its two neighbors on the border.
function evened(/** @type {number[][]} */ free, placeOf, count) {
  const places = new Float32Array(count);
  for (let corner = 0; corner < count; corner++) places[corner] = placeOf(corner);
  const shifted = new Float32Array(free.length);
  for (let round = 0; round < ROUNDS; round++) {
    free.forEach((corners, i) => {
      const mean = (2 * places[corners[0]] + places[corners[1]] + places[corners[2]]) / 4;
      const start = placeOf(corners[0]);
      shifted[i] = Math.max(start - MOST_SHIFT, Math.min(start + MOST_SHIFT, mean));
    });
    for (let i = 0; i < free.length; i++) places[free[i][0]] = shifted[i];
  }
  return places;
}

// For each corner, those to which its sides lead.
function successors(/** @type {number[][]} */ sides) {
  /** @type {Map<number, number[]>} */ const next = new Map();
  for (const [from, to] of sides) next.set(from, [...(next.get(from) ?? []), to]);
  return next;
}

function pathOf(sides, x, y) {
  const [path, next] = [new Path2D(), successors(sides)];
  for (const [start, ends] of next) {
    if (ends.length) path.moveTo(x[start], y[start]);
    for (let to = ends.pop(); to !== undefined; to = next.get(to)?.pop()) path.lineTo(x[to], y[to]);
  }
  return path;
}

function traced(/** @type {Py.Map} */ payload) {
  const { sides, pinned } = sidesOf(payload);
  const [height, width] = payload.shape.map((cells) => cells + 1);
  const [across, up] = [(corner) => corner % width, (corner) => Math.floor(corner / width)];
  const isInner = (corner) => across(corner) % (width - 1) && up(corner) % (height - 1);
  // Where three regions meet, or a border meets the frame, the corner stays too.
  const free = [...successors([...sides.values()].flat())]
    .filter(([corner, others]) => others.length === 2 && isInner(corner) && !pinned.has(corner))
    .map(([corner, others]) => [corner, ...others]);
  const [x, y] = [across, up].map((placeOf) => evened(free, placeOf, width * height));
  return new Map([...sides].map(([value, own]) => [value, pathOf(own, x, y)]));
}

/** @type {(payload: Py.Map) => Map<number, Path2D>} In cells from the lower left corner. */
export function outlinesOf(payload) {
  if (!known.has(payload)) known.set(payload, traced(payload));
  return known.get(payload);
}
