// A presenter cannot scroll and talk, so the figure is fitted to the screen, or to its slide.

const LEAST_WIDTH = 700;
// In ems: a map's title, its caption, and the caption of the axes.
const [HEAD, CAPTION, AXES_CAPTION] = [1.5, 2.1, 1.6];
// In ems: a map's margins across and down. One below `LEAST_WITH_AXES` goes bare, without axes.
const MARGINS = { axes: [6.4, 1.6], bare: [3.4, 0.8] };
const LEAST_WITH_AXES = 10;
// What the charts take at least: a share of the width beside the maps, or ems below them.
const [CHART_WIDTH, CHART_HEIGHT] = [0.3, 13];

const slideOf = (root) => root.closest(".st-key-slide-figure");

// Gives the figures the height that the slider, the legend and the texts leave.
export function fitToScreen(/** @type {Viewer} */ { root, view, figures, trailing }) {
  const isFitted = view.present && innerWidth >= LEAST_WIDTH;
  root.classList.toggle("fitted", isFitted);
  if (!isFitted) return;
  root.dataset.place = "below";
  const slide = slideOf(root);
  const { top } = figures.getBoundingClientRect();
  const above = top - root.getBoundingClientRect().top;
  // On a page, the texts are there to be scrolled to.
  const room = slide ? slide.clientHeight - trailing.offsetHeight : innerHeight - 24;
  root.style.setProperty("--room", `${Math.max(200, Math.floor(room - above) - 6)}px`);
}

// The room that each place of the charts leaves for the maps, if the figure is fitted.
export function presentedRooms(/** @type {Viewer} */ { root, scene, frame }, isGrid) {
  if (!root.matches(".fitted")) return null;
  const em = Number.parseFloat(getComputedStyle(root).fontSize);
  const room = Number.parseFloat(root.style.getPropertyValue("--room"));
  const [width, height] = [root.clientWidth, room - (frame.caption ? AXES_CAPTION * em : 0)];
  // A page's grid of maps needs the whole screen, and its charts are scrolled to.
  if (!scene.charts.length || (isGrid && !slideOf(root)))
    return [{ place: "after", width, height }];
  const chartShare = CHART_WIDTH * Math.ceil(scene.charts.length / 2);
  return [
    { place: "beside", width: (1 - chartShare) * width, height },
    { place: "below", width, height: height - CHART_HEIGHT * em },
  ];
}

// Puts the charts in this place, next to maps of this width.
export function takeRoom(/** @type {Viewer} */ { root }, place, width) {
  root.dataset.place = place;
  root.style.setProperty("--maps-width", `${width}px`);
}

// Takes the room in which a line of maps is largest, and returns it.
export function presentedLine(/** @type {Viewer} */ viewer, /** @type {number} */ columns) {
  const rooms = presentedRooms(viewer, false);
  if (!rooms) return null;
  const em = Number.parseFloat(getComputedStyle(viewer.root).fontSize);
  const measured = (/** @type {(typeof rooms)[0]} */ room, isBare) => {
    const [across, down] = MARGINS[isBare ? "bare" : "axes"].map((ems) => ems * em);
    const tallest = room.height - (HEAD + (isBare ? 0 : CAPTION)) * em;
    const size = Math.min(tallest - down, room.width / columns - across);
    const width = room.place === "beside" ? columns * (size + across) : room.width;
    return { place: room.place, isBare, size, tallest, width };
  };
  const withAxes = rooms.map((room) => measured(room, false));
  const roomy = withAxes.filter(({ size }) => size >= LEAST_WITH_AXES * em);
  const layouts = roomy.length ? roomy : rooms.map((room) => measured(room, true));
  const best = layouts.reduce((a, b) => (b.size > a.size ? b : a));
  viewer.root.dataset.bare = `${best.isBare}`;
  takeRoom(viewer, best.place, best.width);
  return best;
}
