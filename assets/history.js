// Streamlit adds a history entry for each change of the query, so Back would never leave a page.

if (!Object.hasOwn(history, "pushState")) {
  history.pushState = (state, title, url) => {
    const isSamePage = new URL(url, location.href).pathname === location.pathname;
    History.prototype[isSamePage ? "replaceState" : "pushState"].call(history, state, title, url);
  };
}
