// A slide's choices. The server has escaped their text, and made MathML of their formulas.

export default function show({ data, parentElement }) {
  const list = Object.assign(document.createElement("ol"), { className: "slide-choices" });
  list.innerHTML = data.html;
  parentElement.querySelector(".slide-choices")?.remove();
  parentElement.append(list);
}
