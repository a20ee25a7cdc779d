// The home page's sentence, and its tour: a card that points at one real control after another.
// The page stays usable meanwhile. Streamlit's reruns keep this component's nodes, and so the stop.
// Not driver.js: pip's build of it (streamlit-tour 1.1) blocks the pointer on all but one element,
// and takes the slider's arrow keys. Its later releases would need npm, or a copy in here.

const SENTENCE =
  "A classifier learns from the dots: bright areas show where it is unsure, and each map gives a different reason.";
const SEEN = "uncertainty-maps-tour";
const MARGIN = 12;

// A stop rings all `targets` that show. Its card stands clear of those and of what it `spares`.
const STOPS = [
  {
    title: "Bright means unsure",
    text: "Class overlap is doubt that no data removes. Disagreement is doubt from too little data: many models, called members, are trained, and they answer differently. A map's title offers other measures.",
    targets: ".viewer .map:nth-child(-n + 2)",
  },
  {
    title: "Drag the slider",
    text: "Or press Play. As the training size grows, see which maps go dark, and which stay bright.",
    targets: ".viewer .slider",
    spares: ".viewer .map",
  },
  {
    title: "Ask about one point",
    text: "Click or tap any map. The prediction here makes way for what each model says at that point, until you press Reset.",
    targets: ".viewer .hint, .viewer [data-chart=members]",
  },
  {
    title: "Change the data or the model",
    text: "The scenario is the data, and the estimator is the kind of classifier. The Data page opens a table of your own.",
    targets: ".st-key-fold, .st-key-controls .stSelectbox",
    most: 2,
  },
  {
    title: "Go on with the lessons",
    text: "Each asks one question, lets you guess, and then shows the answer on maps like these.",
    targets: "[data-testid=stTopNavLink][href$='/lessons'], [data-testid=stExpandSidebarButton]",
    most: 1,
  },
];

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const button = (className, text, onclick) =>
  element("button", { type: "button", className, onclick }, text);

// A browser may refuse storage. Then the tour is offered on every visit.
function stored(action) {
  try {
    return action(localStorage);
  } catch {
    return null;
  }
}

function shown(selector, most) {
  return [...document.querySelectorAll(selector)].filter((node) => node.offsetWidth).slice(0, most);
}

function boxAround(nodes) {
  const boxes = nodes.map((node) => node.getBoundingClientRect());
  const [left, top] = ["left", "top"].map((side) => Math.min(...boxes.map((box) => box[side])));
  const [right, bottom] = ["right", "bottom"].map((s) => Math.max(...boxes.map((box) => box[s])));
  return { left, top, right, bottom };
}

const within = (value, room) => Math.max(MARGIN, Math.min(value, room - MARGIN));

class Tour {
  #frame = null;
  #index = 0;

  constructor(onEnd) {
    this.onEnd = onEnd;
    this.title = element("b");
    this.text = element("p");
    this.count = element("small");
    this.skip = button("quiet", "Skip", () => this.end());
    this.back = button("", "Back", () => this.show(this.#index - 1));
    this.next = button("main", "Next", () => this.show(this.#index + 1));
    this.lessons = element("a", { className: "main", href: "lessons" }, "Open the lessons");
    const words = element("div", {}, this.title, this.text);
    words.setAttribute("aria-live", "polite");
    const steps = element("footer", {}, this.count, this.skip, this.back, this.next, this.lessons);
    this.card = element("section", { className: "panel" }, words, steps);
    this.card.setAttribute("role", "dialog");
    this.card.setAttribute("aria-label", "Tour");
    this.ring = element("div", { className: "ring" });
    this.node = element("div", { className: "tour", hidden: true }, this.ring, this.card);
  }

  show(index) {
    const { title, text, targets } = STOPS[index];
    const isLast = index === STOPS.length - 1;
    this.#index = index;
    this.title.textContent = title;
    this.text.textContent = text;
    this.count.textContent = `${index + 1} of ${STOPS.length}`;
    this.skip.textContent = isLast ? "Close" : "Skip";
    [this.back.hidden, this.next.hidden, this.lessons.hidden] = [!index, isLast, !isLast];
    this.node.hidden = false;
    shown(targets)[0]?.scrollIntoView({ block: "center" });
    addEventListener("keydown", this.#key);
    this.#follow();
    (isLast ? this.lessons : this.next).focus({ preventScroll: true });
  }

  end() {
    cancelAnimationFrame(this.#frame);
    removeEventListener("keydown", this.#key);
    this.node.hidden = true;
    this.onEnd();
  }

  // Escape in an open menu closes only that.
  #key = ({ key, target }) => {
    const isInMenu = target.closest("[role=combobox], [aria-expanded=true], [role=dialog]");
    if (key === "Escape" && !isInMenu) this.end();
  };

  // Controls move, and Streamlit replaces them, so they are looked up on every frame.
  #follow = () => {
    cancelAnimationFrame(this.#frame);
    // On another page, or in presenter mode.
    if (!this.card.offsetWidth) return this.end();
    this.#frame = requestAnimationFrame(this.#follow);
    const { targets, spares, most } = STOPS[this.#index];
    const nodes = shown(targets, most);
    this.ring.hidden = !nodes.length;
    const { left, top, right, bottom } = boxAround(nodes);
    this.ring.style = `left:${left}px;top:${top}px;width:${right - left}px;height:${bottom - top}px`;
    const { offsetWidth: width, offsetHeight: height } = this.card;
    const below = boxAround([...nodes, ...(spares ? shown(spares) : [])]).bottom + MARGIN;
    const isAbove = below + height > innerHeight && top > height + 2 * MARGIN && !spares;
    const y = within(isAbove ? top - height - MARGIN : below, innerHeight - height);
    this.card.style = `left:${within(left, innerWidth - width)}px;top:${y}px`;
  };
}

function build(parent) {
  const remember = () => {
    stored((storage) => storage.setItem(SEEN, "seen"));
    root.classList.remove("new");
  };
  const tour = new Tour(() => start.focus({ preventScroll: true }));
  const start = button("start", "Take the tour", () => {
    remember();
    tour.show(0);
  });
  const dismiss = button("dismiss", "×", () => {
    remember();
    start.focus();
  });
  dismiss.setAttribute("aria-label", "No tour, thanks");
  const offer = element("span", {}, start, dismiss);
  const root = element("div", { className: "intro" }, `${SENTENCE} `, offer, tour.node);
  root.classList.toggle("new", !stored((storage) => storage.getItem(SEEN)));
  parent.append(root);
}

export default function intro({ parentElement }) {
  if (!parentElement.querySelector(".intro")) build(parentElement);
}
