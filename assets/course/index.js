// The static course's table of contents.

import { markCards, recordFinished } from "./progress.js";

// A lesson on disk opens this page in a hidden frame, to say that it is done.
const finished = new URLSearchParams(location.search).get("finished");
if (finished) recordFinished(finished);
addEventListener("storage", () => markCards(document));
markCards(document);
// Back may show the page as it was left.
addEventListener("pageshow", () => markCards(document));
