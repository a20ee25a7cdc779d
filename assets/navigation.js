// Mends Streamlit's navigation. Every page includes this, and the first one to load applies it.

if (!Object.hasOwn(history, "pushState")) {
  // Each change of the query would add a history entry, so that Back never left a page.
  history.pushState = (state, title, url) => {
    const isSamePage = new URL(url, location.href).pathname === location.pathname;
    History.prototype[isSamePage ? "replaceState" : "pushState"].call(history, state, title, url);
  };

  // On a phone, the drawer would go on covering the page that was chosen in it.
  addEventListener("click", ({ target }) => {
    if (!target.closest("[data-testid=stSidebarNavLink]")) return;
    document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click();
  });
}
