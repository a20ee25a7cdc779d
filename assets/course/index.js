// The static course's table of contents.

import { markCards, recordFinished, toldId } from "./progress.js";

if (toldId()) recordFinished(toldId());
markCards(document);
// Back may show the page as it was left.
addEventListener("pageshow", () => markCards(document));
