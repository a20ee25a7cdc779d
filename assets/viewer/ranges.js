// A range that stays while the slider moves, so that the curves move and the axis does not.
// One range for all stops would flatten most of them for the sake of the worst. So neighbors
// share a range as long as each fills enough of it.

const LEAST_FILL = 0.65;
// The curves are shares. Ones that differ by less than this are not worth a range of their own.
const LEAST_SPAN = 0.05;

function endsOf(/** @type {number[]} */ values) {
  return [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)));
}

// `stops` holds the values of each stop's curves, which may still be none.
export function steadyRange(/** @type {number[][]} */ stops, step) {
  let /** @type {number[]} */ ends = [];
  let narrowest = Number.POSITIVE_INFINITY;
  for (let i = stops.length - 1; i >= 0; i--) {
    if (!stops[i].length) continue;
    const own = endsOf(stops[i]);
    const [joint, span] = [endsOf([...ends, ...own]), Math.max(LEAST_SPAN, own[1] - own[0])];
    narrowest = Math.min(narrowest, span);
    if (narrowest >= LEAST_FILL * (joint[1] - joint[0])) ends = joint;
    else if (i < step) break;
    else [ends, narrowest] = [own, span];
  }
  if (!ends.length) return undefined;
  const margin = 0.04 * (ends[1] - ends[0] || 0.1);
  return [ends[0] - margin, ends[1] + margin];
}
