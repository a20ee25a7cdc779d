// Lets navigation.js learn when the server has taken all that the widgets have sent so far.
// Each request carries every widget's value, so the answer to a later one vouches for them.

export default function receipt({ data, setStateValue }) {
  window.askForReceipt = (serial) => setStateValue("report", serial);
  dispatchEvent(new CustomEvent("receipt", { detail: data.serial }));
}
