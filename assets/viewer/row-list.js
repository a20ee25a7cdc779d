// A table whose rows are points on the maps. It stays in the page while its rows follow the slider.

import { div, element, setText } from "./dom.js";
import { required } from "./required.js";

const KEY_STEPS = { ArrowUp: -1, ArrowDown: 1, Home: -Infinity, End: Infinity };
const TOO_FAR = "This row lies too far outside the maps for the probe.";

export class RowList {
  /** @type {number[][]} */ #points = [];
  #columns = "";
  /** @type {string | null} */ #probe = null;

  constructor(/** @type {Viewer} */ viewer) {
    this.viewer = viewer;
    this.head = element("tr");
    this.body = element("tbody", { onkeydown: (event) => this.#key(event) });
    const table = element("table", {}, element("thead", {}, this.head), this.body);
    this.node = div("table row-list", table);
  }

  // Cells are rewritten in place, which keeps the focus and the scrolling.
  show(/** @type {Py.TableCells} */ { columns, rows, points = [] }) {
    [this.#points, this.#probe] = [points, null];
    if (JSON.stringify(columns) !== this.#columns) {
      this.#columns = JSON.stringify(columns);
      this.head.replaceChildren(...columns.map((title) => element("th", {}, title)));
      this.body.replaceChildren();
    }
    const lines = this.body.rows;
    while (lines.length > rows.length) this.body.deleteRow(-1);
    while (lines.length < rows.length) this.body.append(this.#line(columns, lines.length));
    rows.forEach((cells, i) => {
      for (const [k, cell] of cells.entries())
        setText(k ? lines[i].cells[k] : this.#button(i), cell);
      lines[i].title = points[i].length ? "" : TOO_FAR;
      this.#button(i).setAttribute("aria-disabled", `${!points[i].length}`);
    });
    if (!this.body.querySelector("[tabindex='0']")) this.#button(0).tabIndex = 0;
  }

  markProbe() {
    const probe = String(this.viewer.view.probe);
    if (probe === this.#probe) return;
    this.#probe = probe;
    this.#points.forEach((point, i) => {
      this.body.rows[i].setAttribute("aria-current", `${probe !== "" && String(point) === probe}`);
    });
  }

  #line(/** @type {string[]} */ columns, place) {
    const cells = columns.map((title) => element("td", { "data-title": title }));
    cells[0].append(element("button", { type: "button", tabIndex: -1 }));
    return element("tr", { onclick: () => this.#choose(place) }, ...cells);
  }

  #button(place) {
    return required(this.body.rows[place].querySelector("button"));
  }

  // The list is one stop for the Tab key.
  #focus(place) {
    for (const node of this.body.querySelectorAll("button")) node.tabIndex = -1;
    this.#button(place).tabIndex = 0;
    this.#button(place).focus();
  }

  #key(event) {
    if (!(event.key in KEY_STEPS)) return;
    event.preventDefault();
    const place = event.target.closest("tr").sectionRowIndex + KEY_STEPS[event.key];
    this.#focus(Math.max(0, Math.min(place, this.#points.length - 1)));
  }

  #choose(place) {
    this.#focus(place);
    const probe = this.#points[place];
    // Rows of an earlier scene stay up until new ones come, and may be of another plane.
    if (!probe.length || this.node.closest(".waiting")) return;
    const [x, y] = probe;
    const [left, right, bottom, top] = this.viewer.extent;
    const isInSight = left <= x && x <= right && bottom <= y && y <= top;
    this.viewer.change(isInSight ? { probe } : { probe, zoom: [] });
  }
}
