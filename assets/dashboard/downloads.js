// Saves the files that the server has made, each once, and says which are pending or refused.

// Long enough for a browser that asks where to save.
const KEPT_MS = 600_000;

function save({ name, text, base64 }) {
  const content = text ?? Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}

function notice({ name, refusal }, dismiss) {
  const node = Object.assign(document.createElement("p"), { className: "panel" });
  node.setAttribute("role", refusal ? "alert" : "status");
  node.append(refusal ? `${name} was not saved. ${refusal}` : `Preparing ${name}…`);
  const label = refusal ? "Close" : "Cancel";
  node.append(Object.assign(document.createElement("button"), { textContent: label }));
  // The notice is redrawn at every answer, which can come between press and release.
  node.lastChild.onpointerdown = dismiss;
  node.lastChild.onclick = dismiss;
  return node;
}

export default function downloads({ data, parentElement, setStateValue }) {
  window.doneDownloads ??= new Set();
  const done = window.doneDownloads;
  const report = () => setStateValue("report", { done: [...done], turn: data.turn });
  const isMade = (file) => "text" in file || "base64" in file;
  for (const file of data.files.filter((one) => isMade(one) && !done.has(one.id))) {
    done.add(file.id);
    save(file);
  }
  const notices = Object.assign(document.createElement("div"), { className: "notices" });
  for (const file of data.files.filter(({ id }) => !done.has(id))) {
    const node = notice(file, () => {
      done.add(file.id);
      node.remove();
      report();
    });
    notices.append(node);
  }
  parentElement.querySelector(".notices")?.remove();
  parentElement.append(notices);
  if (data.files.some(({ refusal }) => !refusal)) report();
}
