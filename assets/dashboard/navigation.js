// Mends Streamlit's navigation. Every page includes this, and the first one to load applies it.

if (!Object.hasOwn(history, "pushState")) {
  // Streamlit may change the page, but not the query: it would add a history entry for each change,
  // and write one page's query onto another's entry. address.js writes the query instead.
  for (const method of ["pushState", "replaceState"]) {
    history[method] = (state, title, url) => {
      if (new URL(url ?? "", location.href).pathname === location.pathname) return;
      History.prototype[method].call(history, state, title, url);
    };
  }

  const FIELD = ".stNumberInput, .stTextInput";
  const LONGEST_HOLD_MS = 15_000;

  // A field sends its value when it loses the focus, which a press on a map would not take from it.
  const leaveField = ({ target }) => {
    const field = document.activeElement.closest(FIELD);
    if (field && !field.contains(target)) document.activeElement.blur();
  };
  addEventListener("pointerdown", leaveField, true);

  // A change of page stops the run that would take that value, and carries no values itself.
  // So after typing, a link waits for the server's receipt.
  let hasTyped = false;
  let held = null;
  const drop = () => {
    clearTimeout(held?.timer);
    held = null;
  };
  const follow = () => {
    const { link } = held;
    drop();
    hasTyped = false;
    // The run may have drawn the link anew.
    const twin = [...document.links].find((one) => one.textContent === link.textContent);
    (link.isConnected ? link : twin)?.click();
  };
  const hold = (event) => {
    const link = event.target.closest("a[data-testid$=NavLink]");
    if (!(hasTyped && link) || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    leaveField(event);
    drop();
    held = { link, serial: Date.now(), timer: setTimeout(follow, LONGEST_HOLD_MS) };
    window.askForReceipt?.(held.serial);
  };
  addEventListener("input", ({ target }) => {
    hasTyped ||= Boolean(target.closest(FIELD));
  });
  addEventListener("click", hold, true);
  addEventListener("receipt", ({ detail }) => detail === held?.serial && follow());
  addEventListener("popstate", drop);

  addEventListener("click", ({ target }) => {
    // On a phone, the drawer would go on covering the page that was chosen in it.
    if (target.closest("[data-testid=stSidebarNavLink]")) {
      document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click();
    }
  });
}
