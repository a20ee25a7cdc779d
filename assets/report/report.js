// Draws a report's charts, with a viewer for each part that has some.

import { byId, element } from "../viewer/dom.js";
import { inflate } from "../viewer/payloads.js";
import { Viewer } from "../viewer/viewer.js";

/** @type {Pick<Py.Update, "payloads"> & { scenes: Py.Scene[], plotly: string }} */
const { scenes, payloads, plotly } = JSON.parse(byId("content").textContent);
document.head.append(element("script", {}, new TextDecoder().decode(await inflate(plotly))));
for (const [i, place] of [...document.querySelectorAll(".figure")].entries()) {
  place.replaceChildren();
  const viewer = new Viewer(place);
  await viewer.payloads.add(payloads);
  viewer.show(scenes[i], Object.keys(payloads), true);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => viewer.refresh());
}
