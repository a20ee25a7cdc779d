// A map's keyboard: the arrows aim the probe, the window follows it, and Enter marks a region.

import { div } from "./dom.js";
import { required } from "./required.js";
import { centered, isWithin, stepped } from "./windows.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
const ZOOMS = { "+": 0.5, "=": 0.5, "-": 2 };
// The steps across the window, and those that one press takes with Shift.
const [STEPS, SHIFT_STEPS] = [50, 10];
const PROBING = "Arrows move the probe, faster with Shift. + and − zoom, and 0 shows all.";
const MARKING = "Arrows move the probe. Enter marks a region's first corner.";
const CLOSING = "Corner marked. Move to the opposite one, and press Enter. Escape cancels.";

export class MapKeys {
  ring = div("aim");
  // Apart from the probe, which a course moves to its lattice, and the editor does not keep.
  /** @type {number[] | null} */ #aim = null;
  /** @type {number[] | null} */ #corner = null;

  constructor(/** @type {MapPanel} */ panel) {
    this.panel = panel;
    const { stage, viewer } = panel;
    stage.tabIndex = 0;
    // Only in this role does a screen reader hand on the arrows.
    stage.setAttribute("role", "application");
    stage.addEventListener("keydown", (event) => this.#key(event));
    stage.addEventListener("focus", () => viewer.refresh());
    stage.addEventListener("blur", () => this.#forget());
    // A click takes no focus, so that the arrows still move the slider afterwards.
    const passOver = () => {
      stage.blur();
      stage.removeAttribute("tabindex");
      setTimeout(() => stage.setAttribute("tabindex", "0"));
    };
    stage.addEventListener("mousedown", passOver, true);
  }

  get #place() {
    const { view, extent } = this.panel.viewer;
    const [left, right, bottom, top] = extent;
    const seen = [this.#aim ?? [], view.probe].find((place) => isWithin(extent, place));
    return seen ?? [(left + right) / 2, (bottom + top) / 2];
  }

  paint() {
    const { stage, surface, viewer } = this.panel;
    const help = this.#corner ? CLOSING : viewer.isBrushing ? MARKING : PROBING;
    stage.setAttribute("aria-description", help);
    this.ring.hidden = !this.#aim;
    if (!this.#aim || !surface) return;
    const pixels = (/** @type {number[]} */ [x, y]) => [surface.x(x), surface.y(y)];
    const [left, top] = pixels(this.#aim);
    this.ring.style = `left:${left}px;top:${top}px`;
    this.panel.outline(this.#corner ? [pixels(this.#corner), [left, top]] : null);
  }

  #forget() {
    [this.#aim, this.#corner] = [null, null];
    this.panel.outline(null);
    this.ring.hidden = true;
  }

  #key(/** @type {KeyboardEvent} */ event) {
    const { key, shiftKey } = event;
    const { viewer, surface } = this.panel;
    if (event.altKey || event.ctrlKey || event.metaKey || !surface) return;
    if (key in ARROWS) this.#move(ARROWS[key], (shiftKey ? SHIFT_STEPS : 1) / STEPS);
    else if (key in ZOOMS) viewer.zoomBy(ZOOMS[key]);
    else if (key === "0") viewer.change({ zoom: [] });
    else if (key === "Enter") this.#enter();
    else if (key === "Escape" && this.#corner) this.#cancel();
    else if (key === "Delete" || key === "Backspace") this.#remove();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  #move(/** @type {number[]} */ direction, share) {
    const { viewer } = this.panel;
    const { extent, frame } = viewer;
    const place = stepped(this.#place, direction, share, extent, frame.extent);
    if (!isWithin(extent, place)) viewer.zoomTo(centered(extent, place));
    this.#probe(place);
  }

  #probe(/** @type {number[]} */ place) {
    this.#aim = place;
    this.panel.viewer.change({ probe: required(this.panel.surface).tidy(place, (i) => i) });
  }

  #enter() {
    const [{ viewer }, place, corner] = [this.panel, this.#place, this.#corner];
    if (!viewer.isBrushing) return this.#probe(place);
    if (!corner) {
      [this.#aim, this.#corner] = [place, place];
      viewer.maps.announce(CLOSING);
    } else if (this.panel.collect(corner, place)) {
      this.#corner = null;
      viewer.maps.announce("Collected.");
    } else viewer.maps.announce("A region needs a width and a height.");
    viewer.refresh();
  }

  #cancel() {
    this.#corner = null;
    this.panel.viewer.maps.announce("Canceled.");
    this.panel.viewer.refresh();
  }

  #remove() {
    this.#forget();
    this.panel.viewer.change({ probe: [] });
  }
}
