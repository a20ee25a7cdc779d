// The viewer in a lesson of the static course. It loads a state's files when they are needed.

import { element, formatNumber } from "../viewer/dom.js";
import { Viewer } from "../viewer/viewer.js";

/** @type {Map<string, Promise<Record<string, object>>>} */
const files = new Map();

// A page from disk may not fetch, so a file is a script that hands its data to its own element.
function load(file) {
  const loading = (resolve, reject) => {
    const script = element("script", { src: `../${file}` });
    script.onload = () => resolve(JSON.parse(Reflect.get(script, "json") ?? "{}"));
    script.onerror = () => {
      files.delete(file);
      reject(new Error(`${file} could not be loaded.`));
    };
    document.head.append(script);
  };
  if (!files.has(file)) files.set(file, new Promise(loading));
  return files.get(file);
}

const loadAll = async (names) => Object.assign({}, ...(await Promise.all(names.map(load))));
const written = (/** @type {number[]} */ place) =>
  `(${place.map((value) => formatNumber(value, 12)).join(", ")})`;

function nearest(/** @type {number[][]} */ places, [x, y]) {
  const distances = places.map((place) => Math.hypot(place[0] - x, place[1] - y));
  return distances.indexOf(Math.min(...distances));
}

export class Figure extends Viewer {
  /** @type {Course.State | null} */ #state = null;
  #turn = 0;
  #plotly;
  #onFailure;

  constructor(parent, plotly, onFailure) {
    super(parent);
    this.#plotly = plotly;
    this.#onFailure = onFailure;
    this.root.hidden = true;
    matchMedia("(prefers-color-scheme: dark)").onchange = () => this.refresh();
  }

  // Resolves to whether the state is shown: a later click may have overtaken it.
  open(/** @type {Course.State} */ state) {
    this.#state = null;
    return this.#showLatest(async () => {
      const [payloads] = await Promise.all([loadAll(state.files), load(this.#plotly)]);
      const lacking = state.keys.filter((key) => !this.payloads.has(key));
      await this.payloads.add(Object.fromEntries(lacking.map((key) => [key, payloads[key]])));
      return () => {
        this.#state = state;
        this.slider.letGo();
        this.root.hidden = false;
        this.show(state.scene, state.keys, true);
      };
    });
  }

  change(/** @type {Partial<Py.ViewState>} */ changes) {
    super.change(changes);
    const [state, { probe }] = [this.#state, changes];
    if (!probe || !state) return;
    const { probes } = state;
    if (!probes) {
      // Without readouts of its own, a map gives its nearest cell.
      const rows = state.scene.rows.map((row) => ({ ...row, readout: null }));
      this.#keepingView({ ...state.scene, rows }, probe);
    } else if (probe.length) {
      this.#showLatest(() => this.#probed(probes, probe));
    } else {
      this.#showLatest(async () => () => this.#keepingView(state.scene, state.scene.view.probe));
    }
  }

  async #probed(/** @type {Course.Probes} */ { scene, places, files: names }, probe) {
    const [everywhere, i] = [await loadAll(names), nearest(places, probe)];
    const here = Object.entries(everywhere).map(([key, all]) => [`${key}-${i}`, all[i]]);
    await this.payloads.add(Object.fromEntries(here));
    const moved = (name, value) => {
      if (typeof value !== "string") return value;
      if (Object.hasOwn(everywhere, value)) return `${value}-${i}`;
      return name === "title" ? value.replace(written(places[0]), written(places[i])) : value;
    };
    return () => this.#keepingView(JSON.parse(JSON.stringify(scene), moved), places[i]);
  }

  #keepingView(/** @type {Py.Scene} */ scene, probe) {
    this.show({ ...scene, view: { ...this.view, probe } }, this.keys, true);
  }

  // `prepare` resolves to a function that shows what it has loaded.
  async #showLatest(prepare) {
    const turn = ++this.#turn;
    try {
      const show = await prepare();
      if (turn === this.#turn) show();
      return turn === this.#turn;
    } catch (error) {
      if (turn === this.#turn) this.#onFailure();
      console.error(error);
      return false;
    }
  }
}
