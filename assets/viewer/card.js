// A table of numbers that follows the slider, put together from a payload for each row and stop.

import { div, element, formatNumber, setText } from "./dom.js";
import { clearlyBest, mean, variance } from "./spread.js";

/** @typedef {import("./payloads.js").Payloads} Payloads */
/** @typedef {Record<string, number>} Numbers */
/** @typedef {import("./spread.js").Sample} Sample */
/** @typedef {{ text: string, detail?: string, sample?: Sample }} Reading */

// Each draw has one payload, or for a fall those of both ends.
/** @returns {Reading} */
export function read(
  /** @type {Py.CardColumn} */ { pick, format, digits },
  /** @type {(Numbers | undefined)[][]} */ found,
) {
  if (found.flat().includes(undefined)) return { text: "…" };
  const payloads = /** @type {Numbers[][]} */ (found);
  const picked = (end, name = pick) => payloads.map((ends) => ends[end][name]);
  const draws = format === "fall" ? picked(1).map((last, k) => 1 - last / picked(0)[k]) : picked(0);
  if (!draws.every(Number.isFinite)) return { text: "–" };
  const written = (exact) => {
    const value = Number((format === "decimal" ? exact : 100 * exact).toFixed(digits));
    return value.toFixed(digits).replace("-", "−") + (format === "decimal" ? "" : "%");
  };
  const ends = () => [0, 1].map((end) => formatNumber(mean(picked(end)), 2)).join(" → ");
  const spread = draws.length > 1 ? `± ${written(Math.sqrt(variance(draws)))}` : "";
  const names = Object.keys(payloads[0][0]).filter((name) => name.startsWith(`${pick}@`));
  const parts = Object.fromEntries(names.map((name) => [name, mean(picked(0, name))]));
  const detail = spread || (format === "fall" ? ends() : "");
  return { text: written(mean(draws)), detail, sample: { draws, parts } };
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
      const sources = (/** @type {Py.CardDraw} */ { values, first, last, apart }) =>
        column.format === "fall" ? [first, last] : [column.apart ? apart[column.apart] : values];
      const readings = this.card.rows.map(({ draws }) =>
        read(
          column,
          draws.map((draw) =>
            sources(draw).map((source) => (source ? payloads.at(source, step) : {})),
          ),
        ),
      );
      const samples = readings.map(({ sample }) => sample);
      const ratio = column.lower_is_better === null ? null : this.card.critical_ratio;
      const best = clearlyBest(samples, column.lower_is_better ? -1 : 1, ratio);
      // A number that is still to come may be better, and one that looks the same is as good.
      const isOpen = readings.some(
        ({ text }, i) => text === "…" || (i !== best && text === readings[best]?.text),
      );
      readings.forEach(({ text, detail }, i) => {
        const shown = this.cells[i][j];
        setText(shown.number, text);
        setText(shown.detail, detail ?? "");
        shown.node.classList.toggle("best", i === best && !isOpen);
      });
    });
  }
}
