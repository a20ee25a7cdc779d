// Streamlit inlines this file and calls it on every update. The rest is fetched as modules, once.

const FAILURE = "The maps could not be loaded. Reload the page, or try a newer browser.";

function added(tag, properties) {
  return new Promise((onload, onerror) => {
    const node = Object.assign(document.createElement(tag), properties, { onload, onerror });
    document.head.append(node);
  });
}

async function load({ code, styles, plotly }) {
  const url = (path) => new URL(path, document.baseURI).href;
  const [module] = await Promise.all([
    import(url(`${code}connection.js`)),
    ...styles.map((name) => added("link", { rel: "stylesheet", href: url(`${code}${name}`) })),
  ]);
  let plotting;
  const loadPlotly = () => {
    plotting ??= added("script", { src: url(plotly) });
    return plotting;
  };
  return { ...module, loadPlotly };
}

export default function mount(/** @type {Style} */ { data: bytes, parentElement, setStateValue }) {
  const data = JSON.parse(new TextDecoder().decode(bytes));
  window.viewerModule ??= load(data);
  const loading = window.viewerModule;
  const fail = (error) => {
    parentElement.replaceChildren(FAILURE);
    console.error(error);
  };
  const start = ({ deliver, loadPlotly }) =>
    deliver(parentElement, data, setStateValue, () => loadPlotly().then(() => true, fail));
  loading.then(start).catch(fail);
  return () => loading.then(({ closeIfRemoved }) => closeIfRemoved(parentElement), fail);
}
