// Notes come and go. The charts give up some height where that spares the page a scroll bar.

const LEAST_CHART = 135;
// A page that is longer by more than this is meant to be scrolled.
const NEAR_MISS = 100;
// Maps that start lower than this, as in a lesson, are scrolled to. So are those on a low screen.
const [MOST_ABOVE, LEAST_ROOM] = [330, 360];

// The element whose height is the page's, in the dashboard or in an exported file.
export function pageOf(root) {
  return root.closest("[data-testid=stMainBlockContainer]") ?? document.documentElement;
}

// The height from the top of `node` to the screen's bottom, while the page is not scrolled.
export function roomOnFirstScreen(/** @type {HTMLElement} */ node) {
  const above = node.getBoundingClientRect().top - pageOf(node).getBoundingClientRect().top;
  return Math.max(LEAST_ROOM, Math.floor(innerHeight - Math.min(above, MOST_ABOVE)) - 4);
}

// The probe's charts come in above the row that was just chosen, which must stay under the finger.
export function keepingChosenRow(/** @type {HTMLElement} */ root, arrange) {
  const list = root.querySelector(".row-list:focus-within");
  const before = list?.getBoundingClientRect().top ?? 0;
  arrange();
  if (!list?.isConnected || before > innerHeight) return;
  const scroller = root.closest("[data-testid=stMain]") ?? document.scrollingElement;
  scroller?.scrollBy(0, list.getBoundingClientRect().top - before);
}

export function fitCharts(/** @type {HTMLElement} */ root) {
  root.style.removeProperty("--squeeze");
  const /** @type {HTMLElement | null} */ body = root.querySelector(".chart:not([hidden]) .body");
  if (!body || root.dataset.shape !== "rows" || root.matches(".fitted")) return;
  // A list of rows is there to be scrolled to, so the page counts only down to its top.
  const list = root.querySelector(".row-list");
  const below = list ? root.getBoundingClientRect().bottom - list.getBoundingClientRect().top : 0;
  const excess = Math.ceil(pageOf(root).getBoundingClientRect().height - below - innerHeight);
  const spare = body.offsetHeight - LEAST_CHART;
  if (excess <= 0 || excess > spare + NEAR_MISS) return;
  root.style.setProperty("--squeeze", `${Math.min(excess, spare)}px`);
}
