/** The notebook host: anywidget carries each request to the kernel, and its reply back. */
import { drawApp } from "./app.js";
import { make } from "./dom.js";

const KEPT = "Your figures are kept. After a restart, run this cell again to have them checked.";

/**
 * @param {{el: HTMLElement, model: {get(name: string): any, send(message: object): void,
 *   on(event: string, listener: (message: any) => void): void}}} widget
 */
function render({ model, el }) {
  const root = make("div", "st-notebook tex2jax_ignore mathjax_ignore");
  /** @type {Map<number, (reply: object) => void>} */
  const pending = new Map();
  model.on("msg:custom", ({ id, reply }) => {
    pending.get(id)?.(reply);
    pending.delete(id);
    root.classList.remove("st-disconnected");
  });
  // Jupyter sends this when the kernel restarts. Other hosts just stop answering.
  model.on("comm_live_update", () => root.classList.add("st-disconnected"));

  /** @type {import("./services.js").Request} */
  function request(action, args) {
    const id = Math.random(); // every view of this widget hears every reply
    const reply = new Promise((resolve) => pending.set(id, resolve));
    try {
      model.send({ id, request: { action, ...args } });
    } catch {
      // There is no kernel. The request goes unanswered, and the form says so.
    }
    return reply;
  }

  root.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes Enter and the letter keys
  root.append(make("p", "st-note warning st-no-kernel", {}, `This form has no kernel. ${KEPT}`));
  el.append(root);
  const waiting = `The kernel is busy, or has stopped. ${KEPT}`;
  drawApp(root, model.get("setup"), { request, waiting, isPage: false }).resume();
}

export default { render };
