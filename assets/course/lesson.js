// A lesson of the static course: the prediction, then the figure with its steps, then the answer.

import { byId, element, setText } from "../viewer/dom.js";
import { required } from "../viewer/required.js";
import { Figure } from "./figure.js";
import { recordFinished } from "./progress.js";

const FAILURE = "The figure's data could not be loaded. Press a step to try again.";

/** @type {Course.Lesson} */
const { id, answer, plotly, states } = JSON.parse(byId("content").textContent);
const choices = [...byId("choices").querySelectorAll("input")];
const chosen = () => choices.findIndex(({ checked }) => checked);
const figure = new Figure(byId("figure"), plotly, () => setText(byId("say"), FAILURE));

const steps = states.map((state, place) => {
  const onclick = () => {
    const isCut = byId("figure").getBoundingClientRect().bottom > innerHeight;
    if (isCut) byId("stepper").scrollIntoView();
    goTo(place);
  };
  const name = place ? `Step ${place}` : "Start";
  return element("button", { type: "button", title: state.say, onclick }, name);
});

async function goTo(place) {
  for (const [i, step] of steps.entries()) step.setAttribute("aria-pressed", `${i === place}`);
  // The caption belongs to the figure, so it waits for it.
  setText(byId("say"), "Loading…");
  if (await figure.open(states[place])) setText(byId("say"), states[place].say);
}

function reveal(/** @type {HTMLElement} */ section) {
  section.hidden = false;
  section.focus({ preventScroll: true });
}

function allowCommit() {
  byId("commit").toggleAttribute("disabled", chosen() < 0);
}

byId("choices").onchange = allowCommit;
byId("commit").onclick = async () => {
  byId("prediction").append(required(choices[chosen()].nextElementSibling));
  byId("choices").hidden = true;
  reveal(byId("look"));
  await goTo(0);
  // The page has its height once the figure is drawn.
  requestAnimationFrame(() => byId("look").scrollIntoView());
};
byId("explain").onclick = () => {
  if (chosen() + 1 === answer) setText(byId("verdict"), "You predicted it.");
  byId("explain").hidden = true;
  reveal(byId("explanation"));
  byId("explanation").scrollIntoView({ block: "nearest" });
  document.body.classList.add("explained");
  recordFinished(id);
};
byId("steps").append(...steps);
byId("notice").remove();
// A browser may bring back a choice from an earlier visit.
addEventListener("pageshow", allowCommit);
allowCommit();
