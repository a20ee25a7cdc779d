// Scrolls to a lesson's part when it appears, and keeps it there while its figure takes shape.

export default function reveal({ data, parentElement }) {
  if (parentElement.isRevealed) return;
  parentElement.isRevealed = true;
  const life = new AbortController();
  const growth = new ResizeObserver(() => {
    if (!parentElement.isConnected) life.abort();
    else document.querySelector(`.st-key-${data.part}`)?.scrollIntoView();
  });
  growth.observe(document.querySelector("[data-testid=stMainBlockContainer]"));
  life.signal.onabort = () => growth.disconnect();
  for (const type of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(type, () => life.abort(), { signal: life.signal, capture: true });
  }
}
