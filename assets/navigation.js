// Mends Streamlit's navigation. Every page includes this, and the first one to load applies it.

if (!Object.hasOwn(history, "pushState")) {
  const isSamePage = (url) => new URL(url, location.href).pathname === location.pathname;
  let addressAtClick = location.href;

  history.pushState = (state, title, url) => {
    // Each change of the query would add a history entry, so that Back never left a page.
    if (isSamePage(url)) return history.replaceState(state, title, url);
    // The next page's query can arrive before its path, and overwrite this page's entry.
    if (isSamePage(addressAtClick)) history.replaceState(history.state, title, addressAtClick);
    History.prototype.pushState.call(history, state, title, url);
  };

  addEventListener("click", ({ target }) => {
    if (target.closest("a")) addressAtClick = location.href;
    // On a phone, the drawer would go on covering the page that was chosen in it.
    if (target.closest("[data-testid=stSidebarNavLink]")) {
      document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click();
    }
  });
}
