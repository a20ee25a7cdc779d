// Sentences, tables and pictures that follow the slider.

import { button, contextOf, div, element } from "./dom.js";
import { required } from "./required.js";
import { RowList } from "./row-list.js";
import { saveText } from "./save.js";

const REST_MS = 80;

/** @typedef {Py.Sheet & { image?: HTMLImageElement }} Sheet */

function table(/** @type {Py.TableCells} */ { columns, rows }) {
  const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const lines = [line("th", columns), ...rows.map((cells) => line("td", cells))];
  return div("table", element("table", {}, ...lines));
}

// `sheet` is one image with all pictures in a grid, so that a step costs only their numbers.
function gallery(/** @type {Py.Gallery} */ { title, pictures }, /** @type {Sheet} */ sheet) {
  const figure = (/** @type {Py.Picture} */ { index, caption }) => {
    const [row, column] = [Math.floor(index / sheet.columns), index % sheet.columns];
    const canvas = element("canvas", { width: sheet.side, height: sheet.side, role: "img" });
    canvas.setAttribute("aria-label", caption);
    sheet.image ??= element("img", { src: sheet.url });
    const { image, side } = sheet;
    const draw = () => contextOf(canvas).drawImage(image, -column * side, -row * side);
    if (image.complete) draw();
    else image.decode().then(draw);
    return element("figure", {}, canvas, element("figcaption", {}, caption));
  };
  return div("gallery", element("b", {}, title), div("pictures", ...pictures.map(figure)));
}

export class TextBlock {
  /** @type {[Py.Words?, Sheet?]} */ #shown = [];
  /** @type {Py.Download | undefined} */ #file;
  /** @type {number | undefined} */ #timer;
  #step = null;

  constructor(/** @type {Partial<Py.Text>} */ { title, folded }, /** @type {Viewer} */ viewer) {
    this.viewer = viewer;
    this.body = div("body");
    this.list = new RowList(viewer);
    this.download = button("Download CSV", `${title}: Download CSV`, () =>
      saveText(required(this.#file)),
    );
    this.download.className = "download";
    const heading = title ? element(folded ? "summary" : "b", {}, title) : "";
    this.node = element(folded ? "details" : "div", { className: "text" }, heading, this.body);
    this.node.hidden = true;
  }

  /** @type {(payload: (Py.Words & Py.Failure) | undefined, sheet: Sheet | undefined, step) => void} */
  paint(payload, sheet, step) {
    if (payload) this.#step = step;
    this.node.classList.toggle("waiting", !payload);
    this.node.classList.toggle("elsewhere", step !== this.#step);
    if (this.download.disabled !== !payload) this.download.disabled = !payload;
    this.list.markProbe();
    if (!payload || (payload === this.#shown[0] && sheet === this.#shown[1])) return;
    this.#shown = [payload, sheet];
    clearTimeout(this.#timer);
    // A list takes longer than a frame to lay out, so it waits for a pause of the slider.
    if (this.list.node.parentNode && this.viewer.slider.isBusy)
      this.#timer = setTimeout(() => this.#fill(payload, sheet), REST_MS);
    else this.#fill(payload, sheet);
  }

  #fill(/** @type {Py.Words & Py.Failure} */ payload, /** @type {Sheet | undefined} */ sheet) {
    this.#file = payload.file;
    const sentences = payload.error ? [payload.error] : (payload.sentences ?? []);
    const isList = Boolean(payload.table?.points);
    const nodes = [
      ...sentences.map((sentence) => element("p", { className: payload.tone ?? "" }, sentence)),
      ...(payload.table && !isList ? [table(payload.table)] : []),
      ...(sheet?.url ? (payload.galleries ?? []).map((one) => gallery(one, sheet)) : []),
    ];
    this.body.replaceChildren(...nodes);
    if (payload.table?.points) this.list.show(payload.table);
    if (!isList) this.list.node.remove();
    else if (!this.list.node.parentNode) this.node.append(this.list.node);
    if (!payload.file) this.download.remove();
    else if (!this.download.parentNode) this.body.before(this.download);
    this.node.hidden = !nodes.length;
    this.list.markProbe();
  }
}
