// Whether one model's lead over the others is more than chance.

/** A number in each draw, and on each part of the held-out points, by the part's name.
 * @typedef {{ draws: number[], parts: Record<string, number> }} Sample */

export const mean = (/** @type {number[]} */ values) =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

export function variance(/** @type {number[]} */ values) {
  const center = mean(values);
  return values.reduce((sum, value) => sum + (value - center) ** 2, 0) / (values.length - 1);
}

// Models share their draws and parts, so only the differences count. Both kinds of luck add up.
function standardError(/** @type {Sample} */ one, /** @type {Sample} */ other) {
  const overDraws = one.draws.map((value, k) => value - other.draws[k]);
  const overParts = Object.keys(one.parts)
    .map((name) => one.parts[name] - other.parts[name])
    .filter(Number.isFinite);
  const squared = (values) => (values.length ? variance(values) / values.length : 0);
  return Math.sqrt(squared(overDraws) + squared(overParts));
}

// The place of the sample that leads every other by `margin` standard errors, or else −1.
export function clearlyBest(
  /** @type {(Sample | undefined)[]} */ samples,
  /** @type {number} */ sign,
  /** @type {number | null} */ margin,
) {
  const known = samples.filter((sample) => sample !== undefined);
  if (!margin || known.length < 2) return -1;
  const beats = (/** @type {Sample} */ one, /** @type {Sample} */ other) =>
    sign * (mean(one.draws) - mean(other.draws)) > margin * standardError(one, other);
  return samples.findIndex(
    (one) => one && known.every((other) => other === one || beats(one, other)),
  );
}
