// Notes come and go. The charts give up some height where that spares the page a scroll bar.

const LEAST_CHART = 135;
// A page that is longer by more than this is meant to be scrolled.
const NEAR_MISS = 100;

// The element whose height is the page's, in the dashboard or in an exported file.
export function pageOf(root) {
  return root.closest("[data-testid=stMainBlockContainer]") ?? document.documentElement;
}

// The probe's charts come in above the row that was just chosen, which must stay under the finger.
export function keepingChosenRow(/** @type {HTMLElement} */ root, arrange) {
  const list = root.querySelector(".row-list:focus-within");
  const before = list?.getBoundingClientRect().top;
  arrange();
  if (!list?.isConnected || before > innerHeight) return;
  const scroller = root.closest("[data-testid=stMain]") ?? document.scrollingElement;
  scroller.scrollBy(0, list.getBoundingClientRect().top - before);
}

export function fitCharts(/** @type {HTMLElement} */ root) {
  root.style.removeProperty("--squeeze");
  const /** @type {HTMLElement} */ body = root.querySelector(".chart:not([hidden]) .body");
  if (!body || root.dataset.shape !== "rows" || root.matches(".fitted")) return;
  // A list of rows is there to be scrolled to, so the page counts only down to its top.
  const list = root.querySelector(".row-list");
  const below = list ? root.getBoundingClientRect().bottom - list.getBoundingClientRect().top : 0;
  const excess = Math.ceil(pageOf(root).getBoundingClientRect().height - below - innerHeight);
  const spare = body.offsetHeight - LEAST_CHART;
  if (excess <= 0 || excess > spare + NEAR_MISS) return;
  root.style.setProperty("--squeeze", `${Math.min(excess, spare)}px`);
}
