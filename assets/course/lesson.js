// A lesson of the static course: the prediction, then the figure with its steps, then the answer.
// One that asks for a number starts at the figure.

import { byId, element, setText } from "../viewer/dom.js";
import { required } from "../viewer/required.js";
import { Figure } from "./figure.js";
import { recalledAnswer, recordAnswer, recordFinished } from "./progress.js";

const FAILURE = "The figure's data could not be loaded. Press a step to try again.";

/** @type {Course.Lesson} */
const { id, question, answer, plotly, states } = JSON.parse(byId("content").textContent);
const key = `${id}:${question}`;
const typed = /** @type {HTMLInputElement} */ (byId("typed"));
const choices = [...byId("choices").querySelectorAll("input")];
const chosen = () => choices.findIndex(({ checked }) => checked);
let prediction = -1;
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

function allowCommit() {
  byId("commit").toggleAttribute("disabled", chosen() < 0);
}

function showFigure() {
  byId("choices").hidden = true;
  byId("look").hidden = false;
  return goTo(0);
}

function showPrediction(/** @type {number} */ place) {
  prediction = place;
  byId("prediction").append(required(choices[place].nextElementSibling));
  return showFigure();
}

// `given` is a reading, or the place of a choice.
function showExplanation(/** @type {number} */ given) {
  if (typeof answer === "number") {
    if (given + 1 === answer) setText(byId("verdict"), "You predicted it.");
  } else {
    if (answer.low <= given && given <= answer.high) setText(byId("verdict"), "You read it right.");
    setText(byId("given"), `${given}`);
    byId("read").hidden = false;
  }
  byId("explain").hidden = byId("reading").hidden = true;
  byId("explanation").hidden = false;
  document.body.classList.add("explained");
}

function explain(/** @type {number} */ given) {
  showExplanation(given);
  byId("explanation").focus({ preventScroll: true });
  byId("explanation").scrollIntoView({ block: "nearest" });
  recordAnswer(key, { given, isExplained: true });
  recordFinished(id);
}

function resume() {
  const earlier = recalledAnswer(key);
  if (typeof answer !== "number") {
    byId("predicted").hidden = byId("explain").hidden = true;
    byId("reading").hidden = false;
    showFigure();
  } else if (earlier) {
    showPrediction(earlier.given);
  }
  if (earlier?.isExplained) showExplanation(earlier.given);
}

byId("choices").onchange = allowCommit;
byId("commit").onclick = async () => {
  recordAnswer(key, { given: chosen() });
  const drawn = showPrediction(chosen());
  byId("look").focus({ preventScroll: true });
  await drawn;
  // The page has its height once the figure is drawn.
  requestAnimationFrame(() => byId("look").scrollIntoView());
};
byId("explain").onclick = () => explain(prediction);
// Not a form, which a sandboxed frame may not submit.
byId("check").onclick = () => {
  if (typed.reportValidity()) explain(typed.valueAsNumber);
};
typed.onkeydown = (event) => {
  if (event.key === "Enter") byId("check").click();
};
byId("again").onclick = () => {
  recordAnswer(key, null);
  location.reload();
};
byId("steps").append(...steps);
byId("notice").remove();
// A browser may bring back a choice from an earlier visit.
addEventListener("pageshow", allowCommit);
allowCommit();
resume();
