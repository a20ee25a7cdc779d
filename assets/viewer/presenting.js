// A presenter cannot scroll and talk, so the figure is fitted to the screen, or to its slide.

const LEAST_WIDTH = 700;
// In ems: a map's title, its caption, and a row's title above it or beside it.
const [HEAD, CAPTION, TITLE, SIDE_TITLE] = [1.5, 2.1, 1.6, 6.5];
// In ems: a map's margins across and down, with its axes or bare.
const [MARGINS, BARE_MARGINS] = [
  [6.4, 1.6],
  [3.4, 0.8],
];
// What the charts take at least: of the width beside the maps, or of the height below them.
const [CHART_WIDTH, CHART_HEIGHT] = [0.3, 0.42];

const slideOf = (root) => root.closest(".st-key-slide-figure");

// Gives the figures the height that the slider, the legend and the texts leave.
export function fitToScreen(/** @type {Viewer} */ { root, view, trailing }) {
  const isFitted = view.present && innerWidth >= LEAST_WIDTH;
  root.dataset.fitted = isFitted ? "true" : "";
  if (!isFitted) return;
  const slide = slideOf(root);
  const { top } = root.querySelector(".figures").getBoundingClientRect();
  const above = top - root.getBoundingClientRect().top;
  // On a page, the texts are there to be scrolled to.
  const room = slide ? slide.clientHeight - trailing.offsetHeight : innerHeight - 24;
  root.style.setProperty("--room", `${Math.max(200, Math.floor(room - above) - 6)}px`);
}

// Tries the charts beside and below the maps, and the rows' titles beside and above them. Sets
// whichever makes the maps largest, and returns the room for a row's maps.
export function presentedBox(/** @type {Viewer} */ { root, scene, view }, columns, rows) {
  if (!root.dataset.fitted) return null;
  const em = Number.parseFloat(getComputedStyle(root).fontSize);
  const [width, height] = [root.clientWidth, parseFloat(root.style.getPropertyValue("--room"))];
  const charts = scene.charts.length;
  const isGrid = rows > 1 && view.maps.length > 1;
  const hasTitles = scene.rows.some(({ title }) => title);
  const [across, down] = (isGrid ? BARE_MARGINS : MARGINS).map((ems) => ems * em);
  const fixed = em * (HEAD + (isGrid ? 0 : CAPTION) + (scene.frame.caption ? TITLE : 0));
  const layout = (place, titles) => {
    const chartWidth = place === "beside" ? CHART_WIDTH * width * Math.ceil(charts / 2) : 0;
    const chartHeight = place === "below" ? CHART_HEIGHT * height : 0;
    const titleWidth = titles === "beside" ? SIDE_TITLE * em : 0;
    const titleHeight = titles === "above" && hasTitles ? TITLE * em : 0;
    const tallest = (height - chartHeight - fixed) / rows - titleHeight;
    const widest = (width - chartWidth - titleWidth) / columns;
    const size = Math.min(tallest - down, widest - across);
    const mapsWidth = place === "beside" ? columns * (size + across) : width - titleWidth;
    return { place, titles, size, tallest, titleWidth, width: mapsWidth, isBare: isGrid };
  };
  // A page's grid of maps needs the whole screen, and its charts are scrolled to.
  const places = !charts || (isGrid && !slideOf(root)) ? ["after"] : ["beside", "below"];
  const titlePlaces = isGrid ? ["above", "beside"] : ["above"];
  const layouts = places.flatMap((place) => titlePlaces.map((titles) => layout(place, titles)));
  const best = layouts.reduce((a, b) => (b.size > a.size ? b : a));
  Object.assign(root.dataset, { fitted: best.place, titles: best.titles });
  root.style.setProperty("--maps-width", `${best.width + best.titleWidth}px`);
  return best;
}
