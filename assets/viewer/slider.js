// The slider with its Play button. It reports every move, and once more when it comes to rest.

import { button, div, element, formatNumber, setText, whenChanged } from "./dom.js";

const PLAY_SECONDS = 8;
const MOST_LABELS = 25;
const MOST_NARROW_LABELS = 6;

const shortened = (value) => (Number.isInteger(value) ? `${value}` : formatNumber(value, 4));

export class Slider {
  /** @type {number | undefined} */ #timer;
  /** @type {Py.Axis} */ axis = { id: "", label: "", symbol: "", values: [] };
  #isHeld = false;

  constructor({ onMove, onRest }) {
    this.onMove = onMove;
    this.onRest = onRest;
    this.input = element("input", {
      ...{ type: "range", min: 0, step: 1 },
      oninput: () => this.#moved(),
      onchange: () => this.#rest(),
      onpointerdown: () => {
        this.#stop();
        this.#isHeld = true;
      },
      onpointerup: () => this.#rest(),
      onpointercancel: () => this.#rest(),
    });
    this.play = button("▶", "Play", () => (this.#timer ? this.#rest() : this.#start()));
    this.play.className = "play";
    this.value = element("output");
    this.stops = div("stops");
    this.node = div("slider", this.play, this.value, div("track", this.input, this.stops));
  }

  get isBusy() {
    return this.#isHeld || this.#timer !== undefined;
  }

  get step() {
    return this.input.valueAsNumber;
  }

  #label = whenChanged((/** @type {Py.Axis} */ axis) => {
    this.input.max = `${axis.values.length - 1}`;
    this.input.setAttribute("aria-label", axis.label);
    // The name stands above the value, in a width that never moves the track.
    const longest = Math.max(...axis.values.map((value) => shortened(value).length));
    this.value.dataset.name = axis.label;
    this.value.style.setProperty("--digits", `${longest}ch`);
    const stride = Math.ceil(axis.values.length / MOST_LABELS);
    const narrowStride = stride * Math.ceil(axis.values.length / stride / MOST_NARROW_LABELS);
    const stop = (value, i) => {
      const label = element("i", {}, i % stride ? "" : shortened(value));
      return element("span", { className: i % narrowStride ? "minor" : "" }, label);
    };
    this.stops.replaceChildren(...axis.values.map(stop));
  });

  show(/** @type {Py.Axis} */ axis, step, isReady) {
    this.axis = axis;
    this.#label(axis);
    if (this.step !== step) this.input.value = step;
    this.#describe();
    for (const [i, stop] of [...this.stops.children].entries()) {
      stop.classList.toggle("ready", isReady(i));
    }
  }

  nudge(steps) {
    this.input.value = this.step + steps;
    this.#moved();
    this.#rest();
  }

  pause() {
    if (this.#timer) this.#rest();
  }

  letGo() {
    this.#stop();
    this.#isHeld = false;
  }

  close() {
    this.#stop();
  }

  #describe() {
    const number = shortened(this.axis.values[this.step]);
    const text = `${this.axis.symbol} = ${number}`;
    setText(this.value, this.axis.symbol === this.axis.label ? number : text);
    this.input.setAttribute("aria-valuetext", text);
  }

  #moved() {
    this.#describe();
    this.onMove(this.step);
  }

  #start() {
    const last = this.axis.values.length - 1;
    const advance = (step) => {
      this.input.value = step;
      this.#moved();
      if (step >= last) this.#rest();
    };
    // It waits at a step that is still being computed.
    const tick = () => this.stops.children[this.step].matches(".ready") && advance(this.step + 1);
    this.#timer = setInterval(tick, (1000 * PLAY_SECONDS) / Math.max(last, 10));
    this.#face("❚❚", "Pause");
    advance(this.step === last ? 0 : this.step + 1);
  }

  #stop() {
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.#face("▶", "Play");
  }

  #face(textContent, title) {
    Object.assign(this.play, { textContent, title }).setAttribute("aria-label", title);
  }

  #rest() {
    this.letGo();
    this.onRest(this.step);
  }
}
