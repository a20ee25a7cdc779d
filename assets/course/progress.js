// Which lessons this browser has finished, and what it answered. Only the browser knows.

const PREFIX = "uncertainty-maps:finished:";
const ANSWERS = "uncertainty-maps:answer:";

// A sandboxed frame, or a browser that blocks cookies, refuses storage and remembers nothing.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

export function recordFinished(id) {
  withStorage((storage) => storage.setItem(PREFIX + id, "1"));
  // From disk, Firefox gives each file a storage of its own. So a lesson tells the contents too.
  if (location.protocol !== "file:" || toldId()) return;
  const src = `../index.html?${new URLSearchParams({ finished: id })}`;
  const frame = Object.assign(document.createElement("iframe"), { src, hidden: true });
  frame.onload = () => frame.remove();
  document.body.append(frame);
}

// `key` names the lesson and its question. Null forgets.
export function recordAnswer(key, answer) {
  withStorage((storage) => storage.setItem(ANSWERS + key, JSON.stringify(answer)));
}

export function recalledAnswer(key) {
  return withStorage((storage) => JSON.parse(storage.getItem(ANSWERS + key)));
}

// Ticks the finished cards of a table of contents, and points at the first one that is not.
export function markCards(root) {
  const cards = [...root.querySelectorAll("a[data-lesson]")];
  const isFinished = ({ dataset }) => withStorage((storage) => storage[PREFIX + dataset.lesson]);
  const finished = cards.filter(isFinished);
  const next = cards.find((card) => !finished.includes(card));
  for (const card of cards) {
    const invitation = finished.length ? "Next" : "Start here";
    const state = finished.includes(card) ? "✓ Done" : card === next && invitation;
    card.dataset.state = state || "";
    card.classList.toggle("next", card === next);
  }
  const tally = finished.length ? `You have done ${finished.length} of ${cards.length}.` : "";
  root.querySelector(".tally").textContent = tally;
}

// The lesson that has opened the contents in a hidden frame, if any.
export const toldId = () => new URLSearchParams(location.search).get("finished");
