// What a map shows: its title, which is also the menu of layers, and its caption.

import { button, div, element, setText, whenChanged } from "./dom.js";

export class MapHeading {
  constructor(/** @type {Viewer} */ viewer, /** @type {number} */ slot) {
    this.viewer = viewer;
    this.slot = slot;
    this.picker = element("select", {
      "aria-label": "Layer",
      onchange: () => viewer.change({ maps: viewer.view.maps.with(slot, this.picker.value) }),
    });
    this.unit = element("span", { className: "unit" });
    const enlarge = () => viewer.change({ only: viewer.view.only ? 0 : slot + 1 });
    this.enlarge = button("⤢", "Enlarge this map, or go back to all", enlarge);
    this.head = div("head", this.picker, this.unit, this.enlarge);
    this.caption = div("caption");
  }

  // The chosen layer's option is the map's title, and has its technical name beside it.
  #fillPicker = whenChanged((/** @type {Py.Scene["layers"]} */ layers, chosen) => {
    const ids = Object.keys(layers);
    const option = (id) => {
      const { plain, title } = layers[id];
      const name = id === chosen ? plain || title : [plain, title].filter(Boolean).join(": ");
      return element("option", { value: id }, name);
    };
    const group = (label) =>
      element("optgroup", { label }, ...ids.filter((id) => layers[id].group === label).map(option));
    this.picker.replaceChildren(...[...new Set(ids.map((id) => layers[id].group))].map(group));
    this.picker.disabled = ids.length < 2;
  });

  arrange() {
    const { scene, view } = this.viewer;
    const id = view.maps[this.slot];
    const layer = scene.layers[id];
    this.#fillPicker(scene.layers, id);
    if (this.picker.value !== id) this.picker.value = id;
    setText(this.unit, [layer.plain && layer.title, layer.unit].filter(Boolean).join(", "));
    setText(this.caption, layer.meaning);
    this.enlarge.hidden = view.maps.length === 1;
  }
}
