// On a phone, one line that names the settings and unfolds their controls. page.css hides them.

function build(parent) {
  const button = Object.assign(document.createElement("button"), { className: "fold" });
  const unfold = (isOpen) => {
    document.body.classList.toggle("unfolded", isOpen);
    button.setAttribute("aria-expanded", isOpen);
  };
  button.onclick = () => unfold(!document.body.classList.contains("unfolded"));
  button.append(document.createElement("span"));
  unfold(false);
  parent.append(button);
  return button;
}

export default function fold({ data, parentElement }) {
  const button = parentElement.querySelector(".fold") ?? build(parentElement);
  button.firstChild.textContent = data.summary;
  button.setAttribute("aria-label", `Settings: ${data.summary}`);
}
