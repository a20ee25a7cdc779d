// A presented lesson's top line. It sends the clicker's presses, and fits the words to the screen.

const BUTTONS = {
  PageUp: ["‹", "Previous slide"],
  PageDown: ["›", "Next slide"],
  Escape: ["Exit", "Exit: leave presenter mode"],
};
const WORDS = ".st-key-slide-text";
const LEAST_SCALE = 0.4;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const resizes = new ResizeObserver(() => fitWords());

function fitWords() {
  const box = document.querySelector(WORDS);
  if (!box) return;
  resizes.observe(box);
  const overflows = () => box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth;
  for (let scale = 1; scale >= LEAST_SCALE; scale -= 0.04) {
    box.style.setProperty("--scale", `${scale}`);
    if (!overflows()) break;
  }
}

class Clicker {
  presses = [];
  #serial = 0;
  #life = new AbortController();

  constructor(parent) {
    const buttons = Object.entries(BUTTONS).map(([key, [text, title]]) =>
      element("button", { title, ariaLabel: title, onclick: () => this.#press(key) }, text),
    );
    [this.title, this.state, this.place] = ["h1", "output", "span"].map((tag) => element(tag));
    const parts = [this.title, this.state, this.place, ...buttons];
    this.node = element("header", { className: "clicker" }, ...parts);
    parent.append(this.node);
    const { signal } = this.#life;
    // Before the viewer, whose slider would take the same keys.
    addEventListener("keydown", (event) => this.#key(event), { signal, capture: true });
    document.fonts.addEventListener("loadingdone", fitWords, { signal });
    const isInWords = ({ target }) => document.querySelector(WORDS)?.contains(target);
    const changes = new MutationObserver((all) => all.some(isInWords) && fitWords());
    changes.observe(document.body, { childList: true, characterData: true, subtree: true });
    signal.onabort = () => [changes, resizes].map((observer) => observer.disconnect());
  }

  close() {
    this.#life.abort();
  }

  #key(event) {
    const isModified = event.altKey || event.ctrlKey || event.metaKey;
    // After Back, Streamlit keeps this one hidden beside its successor for a while.
    if (!(event.key in BUTTONS) || isModified || !this.node.offsetWidth) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    // A button that is held would run through the answer.
    if (!event.repeat) this.#press(event.key);
  }

  #press(key) {
    // The clock keeps serials rising when presenter mode is left and entered again.
    this.#serial = Math.max(Date.now(), this.#serial + 1);
    this.presses = [...this.presses, { key, serial: this.#serial }];
    this.send("report", { presses: this.presses });
  }
}

export default function show({ data, parentElement, setStateValue }) {
  parentElement.clicker ??= new Clicker(parentElement);
  const { clicker } = parentElement;
  clicker.send = setStateValue;
  clicker.presses = clicker.presses.filter(({ serial }) => serial > data.confirmed);
  clicker.title.textContent = data.title;
  clicker.state.textContent = data.state;
  clicker.place.textContent = data.place;
  clicker.node.dataset.slide = data.kind;
  fitWords();
  return () => parentElement.isConnected || clicker.close();
}
