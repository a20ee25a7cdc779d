// The static course's table of contents.

import { markCards } from "./progress.js";

markCards(document);
// Back may show the page as it was left.
addEventListener("pageshow", () => markCards(document));
