// The table of contents, or with `finished`, the news that a lesson has been gone through.

import { markCards, recordFinished } from "../course/progress.js";

// Streamlit follows the history without a reload, and Back then leads to the contents.
function follow(event) {
  const card = event.target.closest("a");
  if (!card || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  History.prototype.pushState.call(history, history.state, "", card.href);
  dispatchEvent(new PopStateEvent("popstate"));
  document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
}

export default function contents({ data, parentElement }) {
  if (data.finished) return recordFinished(data.finished);
  const root = Object.assign(document.createElement("div"), { innerHTML: data.html });
  root.onclick = follow;
  markCards(root);
  parentElement.querySelector(".contents")?.parentNode.remove();
  parentElement.append(root);
}
