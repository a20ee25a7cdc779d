// Starts the viewer in an exported file, which holds all its parts and Plotly.

import { element } from "./dom.js";
import { inflate } from "./parts.js";
import { Viewer } from "./viewer.js";

const { scene, parts, plotly } = JSON.parse(document.getElementById("content").textContent);
document.head.append(element("script", {}, new TextDecoder().decode(await inflate(plotly))));
const viewer = new Viewer(document.querySelector("main"));
await viewer.parts.add(parts);
viewer.show(scene, Object.keys(parts), true);
matchMedia("(prefers-color-scheme: dark)").onchange = () => viewer.refresh();
