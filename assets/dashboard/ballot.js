// Sends a vote until the server has it, and follows the lecturer's screen for a whole lecture.
// It never leaves the page: without a server, the browser's error page would end both.

const EVERY_MS = 2000;
const PATIENCE_MS = 8000;
const root = document.documentElement;
let unsent = null;
let wake = () => {};

// A phone in a hall loses the network now and then, and asks again.
async function ask(url, options) {
  try {
    const answer = await fetch(url, { ...options, signal: AbortSignal.timeout(PATIENCE_MS) });
    return { status: answer.status, text: await answer.text() };
  } catch {
    return null;
  }
}

// A proxy's error page is no ballot.
function ballotIn(answer) {
  const page = new DOMParser().parseFromString(answer?.text ?? "", "text/html");
  return "state" in page.documentElement.dataset ? page : null;
}

function show(page) {
  root.dataset.state = page.documentElement.dataset.state;
  document.querySelector("main").replaceChildren(...page.querySelector("main").childNodes);
}

function sayWaiting(reason) {
  const news = document.querySelector("form [role=status]");
  const text = `Not counted yet. ${reason} Keep this page open: it tries again.`;
  if (news.textContent !== text) news.textContent = text;
}

async function send() {
  const answer = await ask(location.pathname, { method: "POST", body: unsent });
  const page = ballotIn(answer);
  if (!page) return sayWaiting("The server does not answer.");
  if (answer.status === 503) return sayWaiting(page.querySelector("[role=alert] span").textContent);
  unsent = null;
  show(page);
}

async function follow() {
  const answer = await ask("?state");
  if (answer?.status !== 200 || answer.text === root.dataset.state) return;
  const page = ballotIn(await ask(location.pathname));
  if (page && !unsent) show(page);
}

addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  unsent = new URLSearchParams([...new FormData(form)]);
  form.querySelector("fieldset").disabled = true;
  form.querySelector("button").remove();
  form.querySelector("[role=status]").textContent = "Sending…";
  document.querySelector("[role=alert]")?.remove();
  wake();
});

async function run() {
  for (;;) {
    await new Promise((resolve) => {
      wake = resolve;
      setTimeout(resolve, EVERY_MS);
    });
    if (!unsent) await follow();
    if (unsent) await send();
  }
}

run();
