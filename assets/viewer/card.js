// A table of numbers that follows the slider, put together from a payload for each row and stop.

import { div, element, formatNumber, setText } from "./dom.js";

/** @typedef {import("./payloads.js").Payloads} Payloads */
/** @typedef {{ text: string, value?: number, detail?: string }} Reading */

/** @returns {Reading} */
function read(
  /** @type {Py.CardColumn} */ { pick, format, digits },
  /** @type {(Record<string, number> | undefined)[]} */ payloads,
) {
  if (!payloads.every((payload) => payload !== undefined)) return { text: "…" };
  const [first, last] = payloads.map((payload) => payload[pick]);
  const exact = format === "fall" ? 1 - last / first : first;
  if (!Number.isFinite(exact)) return { text: "–" };
  // Numbers that look the same are equally good.
  const value = Number((format === "decimal" ? exact : 100 * exact).toFixed(digits));
  const text = value.toFixed(digits).replace("-", "−") + (format === "decimal" ? "" : "%");
  const detail = format === "fall" ? `${formatNumber(first, 2)} → ${formatNumber(last, 2)}` : "";
  return { text, value, detail };
}

function cell() {
  const [number, detail] = [element("span"), element("small")];
  return { number, detail, node: element("td", {}, number, detail) };
}

export class Card {
  constructor(/** @type {string} */ title, /** @type {Py.Card} */ card) {
    this.title = title;
    this.card = card;
    this.heading = element("b");
    this.cells = card.rows.map(() => card.columns.map(cell));
    const heads = card.columns.map((column) =>
      element("th", { scope: "col" }, column.title, element("small", {}, column.meaning)),
    );
    const lines = card.rows.map((row, i) => {
      const name = element("th", { scope: "row" }, row.title);
      name.style.setProperty("--row", row.color);
      return element("tr", {}, name, ...this.cells[i].map(({ node }) => node));
    });
    const head = element("thead", {}, element("tr", {}, element("td"), ...heads));
    const table = element("table", { "aria-label": title }, head, element("tbody", {}, ...lines));
    table.style.setProperty("--columns", `${heads.length}`);
    const scroller = element("div", { className: "scroller", tabIndex: 0 }, table);
    this.node = div("card", this.heading, element("small", {}, card.caption), scroller);
  }

  paint(/** @type {Payloads} */ payloads, /** @type {Py.Axis} */ { symbol, values }, step) {
    setText(this.heading, `${this.title} at ${symbol} = ${values[step]}`);
    this.card.columns.forEach((column, j) => {
      const readings = this.card.rows.map((row) => {
        const sources = column.format === "fall" ? [row.first, row.last] : [row.values];
        const found = sources.map((source) => payloads.at(source, step));
        return read(column, found);
      });
      const numbers = readings.flatMap(({ value }) => value ?? []);
      const best = column.lower_is_better ? Math.min(...numbers) : Math.max(...numbers);
      readings.forEach(({ text, value, detail }, i) => {
        const shown = this.cells[i][j];
        setText(shown.number, text);
        setText(shown.detail, detail ?? "");
        shown.node.classList.toggle("best", numbers.length > 1 && value === best);
      });
    });
  }
}
