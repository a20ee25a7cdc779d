// An axis's ticks, with labels that stay short whatever the units and the zoom.

const MOST_STEPS = 6;
// Values of more steps than this are counted from a round number nearby.
const LONGEST_COUNT = 1e4;

function roundStep(least) {
  const unit = 10 ** Math.floor(Math.log10(least));
  return unit * ([1, 2, 5].find((times) => times * unit >= least) ?? 10);
}

function originOf(low, high) {
  const [middle, span] = [(low + high) / 2, high - low];
  if (Math.abs(middle) < (LONGEST_COUNT * span) / MOST_STEPS) return 0;
  const unit = 10 ** Math.ceil(Math.log10(span));
  return Number((Math.round(middle / unit) * unit).toPrecision(15));
}

// `fits` is given the labels, and the share of the axis between two ticks.
export function ticksOf(low, high, fits = (_labels, _share) => true) {
  const origin = originOf(low, high);
  const step = roundStep((high - low) / MOST_STEPS);
  const first = Math.ceil((low - origin) / step);
  const length = Math.floor((high - origin) / step) - first + 1;
  const all = Array.from({ length }, (_, i) => (first + i) * step);
  let stride = 1;
  while (stride < length - 1 && !fits(all.map(labelOf), (stride * step) / (high - low))) stride++;
  const offsets = all.filter((_, i) => i % stride === 0);
  return { origin, values: offsets.map((offset) => origin + offset), labels: offsets.map(labelOf) };
}

// For a logarithmic axis: its powers of ten, or finer round numbers until there are enough to read.
export function logTicksOf(/** @type {number[]} */ values) {
  const positive = values.filter((value) => value > 0);
  const [low, high] = [Math.min(...positive), Math.max(...positive)];
  // Plotly opens a decade to either side of a single value.
  if (!(low < high)) return { dtick: 1 };
  const first = Math.floor(Math.log10(low));
  const multiples = (/** @type {number[]} */ digits) =>
    [0, 1, 2]
      .flatMap((more) => digits.map((digit) => Number(`${digit}e${first + more}`)))
      .filter((tick) => low <= tick && tick <= high);
  if (multiples([1]).length > 1) return { dtick: 1 };
  const round = multiples([1, 2, 5]);
  const tickvals = round.length > 2 ? round : ticksOf(low, high).values;
  return { tickvals, ticktext: tickvals.map(labelOf) };
}

function labelOf(value) {
  const short = Number(value.toPrecision(6));
  const [plain, scientific] = [String(short), short.toExponential().replace("+", "")];
  return (plain.length <= scientific.length + 2 ? plain : scientific).replaceAll("-", "−");
}

// Says what the labels are counted from.
export function axisTitle(name, symbol, { origin }) {
  if (!origin) return name;
  return `${name || symbol} ${origin > 0 ? "−" : "+"} ${Math.abs(origin)}`;
}
