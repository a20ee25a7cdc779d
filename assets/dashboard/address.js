// Writes a page's settings into the address, and names this browser to the server.

const STREAMLITS_OWN = ["embed", "embed_options"];

export default function showAddress({ data }) {
  const last = window.lastAddress;
  // Streamlit repeats old data when the theme changes.
  if (last?.visit === data.visit && last.turn >= data.turn) return;
  window.lastAddress = data;
  dispatchEvent(new Event("settingsread"));
  // Only the browser knows the path and the scheme that a proxy gives the app.
  const { pathname, protocol } = new URL(".", document.baseURI);
  const secure = protocol === "https:" ? "; Secure" : "";
  for (const cookie of data.cookies) {
    // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store needs HTTPS.
    document.cookie = `${cookie}; path=${pathname}; SameSite=Lax${secure}`;
  }

  const route = location.pathname.split("/").pop();
  // After Back, an answer for the page that was left may still be on its way.
  if ((data.pages.includes(route) ? route : data.pages[0]) !== data.page) return;
  const kept = [...new URLSearchParams(location.search)].filter(([name]) =>
    STREAMLITS_OWN.includes(name),
  );
  const query = new URLSearchParams([...Object.entries(data.query), ...kept]);
  const search = `?${query}`.replaceAll("%2C", ",");
  // Safari refuses a page that rewrites its address too often.
  if (search === location.search) return;
  History.prototype.replaceState.call(history, history.state, "", search + location.hash);
  dispatchEvent(new Event("addresschange"));
}
