// Follows the lecturer's screen, so that one scan serves a whole lecture.

const EVERY_MS = 2000;

async function follow() {
  // A phone in a hall loses the network now and then, and asks again.
  const answer = await fetch("?state").catch(() => null);
  const state = answer?.ok ? await answer.text().catch(() => null) : null;
  if (state !== null && state !== document.documentElement.dataset.state) {
    location.replace(location.pathname);
  }
  setTimeout(follow, EVERY_MS);
}

setTimeout(follow, EVERY_MS);
