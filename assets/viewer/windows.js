// How keys and fingers move a map's window: `[left, right, bottom, top]`, in the data's units.

const AXES = [0, 1];
const sidesOf = (/** @type {number[]} */ extent, axis) => extent.slice(2 * axis, 2 * axis + 2);

export function isWithin(/** @type {number[]} */ extent, /** @type {number[]} */ place) {
  return AXES.every((i) => place[i] >= extent[2 * i] && place[i] <= extent[2 * i + 1]);
}

export function centered(/** @type {number[]} */ extent, /** @type {number[]} */ place, scale = 1) {
  return AXES.flatMap((i) => {
    const [low, high] = sidesOf(extent, i);
    return [-1, 1].map((side) => place[i] + (side * scale * (high - low)) / 2);
  });
}

// A place that has moved by a share of the window. It may leave that only for the whole map.
/** @type {(place: number[], direction: number[], share: number, extent: number[], whole: number[]) => number[]} */
export function stepped(place, direction, share, extent, whole) {
  return AXES.map((i) => {
    const [low, high] = sidesOf(extent, i);
    const ends = [low, high, ...sidesOf(whole, i)];
    const wanted = place[i] + direction[i] * share * (high - low);
    return Math.max(Math.min(...ends), Math.min(wanted, Math.max(...ends)));
  });
}

// How two fingers have moved a picture: each pixel `p` is now at `scale * p + shift`.
export function pinchOf(/** @type {number[][]} */ before, /** @type {number[][]} */ after) {
  const gap = (/** @type {number[][]} */ [a, b]) => Math.hypot(a[0] - b[0], a[1] - b[1]) || 1;
  const middle = (/** @type {number[][]} */ [a, b], i) => (a[i] + b[i]) / 2;
  const scale = gap(after) / gap(before);
  return { scale, shift: AXES.map((i) => middle(after, i) - scale * middle(before, i)) };
}
