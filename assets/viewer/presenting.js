// A presenter cannot scroll and talk, so the figure is fitted to the screen, or to its slide.

const LEAST_WIDTH = 700;
// In ems: a map's title, its caption, and a row's title above it or beside it.
const [HEAD, CAPTION, TITLE, SIDE_TITLE] = [1.5, 2.1, 1.6, 6.5];
// In ems: a map's margins across and down. One below `LEAST_WITH_AXES` goes bare, without axes.
const MARGINS = { axes: [6.4, 1.6], bare: [3.4, 0.8] };
const LEAST_WITH_AXES = 10;
// What the charts take at least: a share of the width beside the maps, or ems below them.
const [CHART_WIDTH, CHART_HEIGHT] = [0.3, 13];

const slideOf = (root) => root.closest(".st-key-slide-figure");

// Gives the figures the height that the slider, the legend and the texts leave.
export function fitToScreen(/** @type {Viewer} */ { root, view, trailing }) {
  const isFitted = view.present && innerWidth >= LEAST_WIDTH;
  root.classList.toggle("fitted", isFitted);
  if (!isFitted) return;
  root.dataset.place = "below";
  const slide = slideOf(root);
  const { top } = root.querySelector(".figures").getBoundingClientRect();
  const above = top - root.getBoundingClientRect().top;
  // On a page, the texts are there to be scrolled to.
  const room = slide ? slide.clientHeight - trailing.offsetHeight : innerHeight - 24;
  root.style.setProperty("--room", `${Math.max(200, Math.floor(room - above) - 6)}px`);
}

// Every way to place the charts, the rows' titles and the maps.
function arrangements(/** @type {Viewer} */ { root, scene }, perRow) {
  const rows = scene.rows.length;
  const isGrid = rows > 1 && perRow > 1;
  // A page's grid of maps needs the whole screen, and its charts are scrolled to.
  const places =
    !scene.charts.length || (isGrid && !slideOf(root)) ? ["after"] : ["beside", "below"];
  // With one map in each, the rows stand side by side, and four can make a square.
  const across = perRow > 1 ? [perRow] : [rows, ...(rows === 4 ? [2] : [])];
  return places.flatMap((place) =>
    (isGrid ? ["above", "beside"] : ["above"]).flatMap((titles) =>
      across.map((columns) => ({ place, titles, columns, lines: (rows * perRow) / columns })),
    ),
  );
}

// Sets the arrangement in which the maps are largest, and returns the room for a line of them.
export function presentedBox(/** @type {Viewer} */ viewer, /** @type {number} */ perRow) {
  const { root, scene } = viewer;
  if (!root.matches(".fitted")) return null;
  const em = Number.parseFloat(getComputedStyle(root).fontSize);
  const height = Number.parseFloat(root.style.getPropertyValue("--room"));
  const hasTitles = scene.rows.some(({ title }) => title);
  const measured = (/** @type {ReturnType<typeof arrangements>[0]} */ way, isBare) => {
    const { place, titles, columns, lines } = way;
    const [across, down] = MARGINS[isBare ? "bare" : "axes"].map((ems) => ems * em);
    const chartShare = place === "beside" ? CHART_WIDTH * Math.ceil(scene.charts.length / 2) : 0;
    const titleWidth = titles === "beside" ? SIDE_TITLE * em : 0;
    const widest = (1 - chartShare) * root.clientWidth - titleWidth;
    const once = HEAD + (place === "below" ? CHART_HEIGHT : 0) + (scene.frame.caption ? TITLE : 0);
    const each = (titles === "above" && hasTitles ? TITLE : 0) + (isBare ? 0 : CAPTION);
    const tallest = (height - once * em) / lines - each * em;
    const size = Math.min(tallest - down, widest / columns - across);
    const width = place === "beside" ? columns * (size + across) : widest;
    return { ...way, isBare, size, tallest, width, titleWidth };
  };
  const ways = arrangements(viewer, perRow);
  const withAxes = ways.filter(({ lines }) => lines === 1).map((way) => measured(way, false));
  const roomy = withAxes.filter(({ size }) => size >= LEAST_WITH_AXES * em);
  const layouts = roomy.length ? roomy : ways.map((way) => measured(way, true));
  const best = layouts.reduce((a, b) => (b.size > a.size ? b : a));
  const { place, titles, lines, isBare } = best;
  Object.assign(root.dataset, { place, titles, lines, bare: isBare });
  root.style.setProperty("--maps-width", `${best.width + best.titleWidth}px`);
  return best;
}
