/** The one-file host: Python runs in a worker, so that the form never waits for it. */
import { drawApp } from "./app.js";

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const textOf = (id) => byId(id).textContent ?? "";

// From file://, a browser starts a module worker from a data: URL and from no other.
const engine = new Worker(`data:text/javascript,${encodeURIComponent(textOf("worker"))}`, {
  type: "module",
});
/** @type {((reply: object) => void)[]} the worker replies in the order that it is asked */
const waitingForReply = [];

/** @type {import("./services.js").Request} */
function askEngine(action, args) {
  engine.postMessage(JSON.stringify({ action, ...args }));
  return new Promise((resolve) => waitingForReply.push(resolve));
}

/** @param {string} words @param {number} share */
function showProgress(words, share) {
  byId("engine-words").textContent = words;
  byId("engine-bar").setAttribute("value", String(share));
  byId("engine-bar").hidden = share === 1;
}

engine.onmessage = ({ data }) => {
  if (typeof data === "string") waitingForReply.shift()?.(JSON.parse(data));
  else showProgress(data.words, data.share);
};
engine.onerror = () => showProgress("This browser cannot run the page. Try a newer one.", 1);

const app = drawApp(byId("app"), JSON.parse(textOf("setup")), {
  request: askEngine,
  waiting: "One moment: Python is starting, or still at work.",
  isPage: true,
});

/** The problem that the address holds. It is taken out, so that a reload comes back to the work. */
function takeLinked() {
  const problem = new URLSearchParams(location.hash.slice(1)).get("problem") ?? "";
  if (problem) history.replaceState(null, "", location.href.split("#")[0]);
  return problem;
}

app.resume(takeLinked());
addEventListener("hashchange", () => app.resume(takeLinked()));
// The runtime comes last in the file, so the form is in use before it has all arrived.
addEventListener("DOMContentLoaded", () => {
  const parts = [...document.querySelectorAll("script[data-file]")];
  const files = parts.map((part) => [part.getAttribute("data-file"), part.textContent]);
  engine.postMessage(Object.fromEntries(files));
  for (const part of parts) part.remove();
});
