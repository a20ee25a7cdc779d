// Starts the viewer in an exported file or a notebook's cell, which holds all its payloads and Plotly.

import { isInCell, settleInCell } from "./cell.js";
import { byId, element } from "./dom.js";
import { inflate } from "./payloads.js";
import { required } from "./required.js";
import { Viewer } from "./viewer.js";

const main = required(document.querySelector("main"));
const notice = main.firstElementChild;
const viewer = new Viewer(main);
if (isInCell) settleInCell(() => viewer.refresh());
try {
  /** @type {Pick<Py.Update, "scene" | "payloads"> & { plotly: string }} */
  const { scene, payloads, plotly } = JSON.parse(byId("content").textContent);
  document.head.append(element("script", {}, new TextDecoder().decode(await inflate(plotly))));
  await viewer.payloads.add(payloads);
  viewer.slider.node.hidden = scene.axis.values.length < 2;
  viewer.show(scene, Object.keys(payloads), true);
} catch (error) {
  viewer.fail(error);
}
notice?.remove();
matchMedia("(prefers-color-scheme: dark)").onchange = () => viewer.refresh();
