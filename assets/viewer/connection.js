// The browser's half of the exchange with `app/protocol.py`.

import { Viewer } from "./viewer.js";

// Payloads of earlier scenes are kept for a while, since users go back and forth.
const SPARE_PAYLOADS = 400;
// These hand on the shown stop, and the server hears of that only when Play rests.
const TAKE_THE_STOP = ".st-key-share, .st-key-export";

class Connection {
  #changes = {};
  #edit = 0;
  #turn = 0; // The server counts from 1.
  #queue = Promise.resolve();
  #address = 0;
  #life = new AbortController();

  constructor(parent, loadPlotly) {
    const report = (changes) => {
      Object.assign(this.#changes, changes);
      this.#edit += 1;
      this.#report();
    };
    this.viewer = new Viewer(parent, report, loadPlotly);
    const { signal } = this.#life;
    addEventListener("settingsread", () => this.#checkAddress(), { signal });
    const pause = ({ target }) => target.closest(TAKE_THE_STOP) && this.viewer.slider.pause();
    addEventListener("click", pause, { signal, capture: true });
  }

  close() {
    this.#life.abort();
    this.viewer.close();
  }

  // After a widget's change, address.js hears from the server before the new scene comes.
  #checkAddress() {
    const isOwn = Object.keys(this.#changes).length > 0;
    if (!isOwn && (window.lastAddress?.turn ?? 0) > this.#address) this.viewer.outdate();
  }

  receive(data, setStateValue) {
    this.setStateValue = setStateValue;
    this.#queue = this.#queue
      .then(() => this.#take(data))
      .catch((error) => this.viewer.fail(error));
  }

  async #take(/** @type {Py.Update & { address: number }} */ data) {
    // The same data comes again when only the theme has changed.
    if (data.turn === this.#turn) return this.viewer.refresh();
    this.#turn = data.turn;
    const { payloads } = this.viewer;
    await payloads.add(data.payloads);
    payloads.keep(data.keys, SPARE_PAYLOADS);
    const isAnswered = data.edit >= this.#edit;
    if (isAnswered) {
      this.#edit = data.edit;
      this.#changes = {};
    }
    this.viewer.show(data.scene, data.keys, isAnswered);
    this.#address = data.address;
    this.#checkAddress();
    if (!isAnswered || !data.keys.every((key) => payloads.has(key))) this.#report();
  }

  #report() {
    if (!this.viewer.isOnPage) return;
    const [have, changes] = [this.viewer.payloads.keys(), { ...this.#changes }];
    const /** @type {Py.Report} */ report = { have, changes, edit: this.#edit, turn: this.#turn };
    this.setStateValue("report", report);
  }
}

const connections = new WeakMap();

export function deliver(parent, data, setStateValue, loadPlotly) {
  if (!parent.isConnected) return;
  if (!connections.has(parent)) connections.set(parent, new Connection(parent, loadPlotly));
  connections.get(parent).receive(data, setStateValue);
}

// Streamlit also cleans up after an update that a newer one has overtaken.
export function closeIfRemoved(parent) {
  if (parent.isConnected) return;
  connections.get(parent)?.close();
  connections.delete(parent);
}
