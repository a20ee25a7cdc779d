// Two fingers on a map zoom and pan it. One is left to the browser, which scrolls the page.

import { centered, pinchOf } from "./windows.js";

export class MapPinch {
  /** @type {number[][] | null} */ #start = null;
  /** @type {ReturnType<typeof pinchOf> | null} */ #pinch = null;

  constructor(/** @type {MapPanel} */ panel) {
    this.panel = panel;
    const options = { capture: true, passive: false };
    panel.stage.addEventListener("touchstart", (event) => this.#touch(event), options);
    panel.stage.addEventListener("touchmove", (event) => this.#move(event), options);
    panel.stage.addEventListener("touchend", () => this.#lift(), options);
    panel.stage.addEventListener("touchcancel", () => this.#drop(), options);
  }

  #fingers(/** @type {TouchEvent} */ { touches }) {
    return [...touches].map((touch) => this.panel.offset(touch));
  }

  #touch(/** @type {TouchEvent} */ event) {
    // Plotly would take the finger for a box to zoom to.
    event.stopPropagation();
    this.#drop();
    if (event.touches.length !== 2 || !event.cancelable) return;
    event.preventDefault();
    this.#start = this.#fingers(event);
  }

  // The picture follows the fingers, and is computed anew once they lift.
  #move(/** @type {TouchEvent} */ event) {
    if (!this.#start || event.touches.length !== 2) return;
    event.preventDefault();
    this.#pinch = pinchOf(this.#start, this.#fingers(event));
    const { scale, shift } = this.#pinch;
    this.panel.canvas.style.transform = `matrix(${scale}, 0, 0, ${scale}, ${shift})`;
  }

  #lift() {
    const [{ viewer, surface }, pinch] = [this.panel, this.#pinch];
    this.#drop();
    if (!pinch || !surface) return;
    const middle = surface.point(pinch.shift.map((n) => (surface.size / 2 - n) / pinch.scale));
    viewer.zoomTo(centered(viewer.extent, middle, 1 / pinch.scale));
  }

  #drop() {
    [this.#start, this.#pinch] = [null, null];
    this.panel.canvas.style.transform = "";
  }
}
