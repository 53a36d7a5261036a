// A clear sheet over a picture. It passes clicks and drags to Python, which decides all.

/** @type {Record<string, number[]>} strides that a key moves the cursor, right and up */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const SLACK = 4; // pixels that a click may slip before it is a drag
const IN_FLIGHT = 2; // unanswered messages: Python works on one while the last is painted

/** @param {{model: any, el: HTMLElement}} host */
function render({ model, el }) {
  const cursor = el.appendChild(document.createElement("span"));
  Object.assign(el, { tabIndex: 0, role: "application" });
  el.classList.add("st-pointer");
  el.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes the arrow keys

  /** @type {PointerEvent | null} */
  let pressed = null;
  let here = [0.5, 0.5]; // the cursor, in shares of the picture from its lower left
  let path = [here]; // where it has been since it was pressed. A click has one point
  let seen = 0; // the index of the last point that Python has had
  let unanswered = 0;

  /** @param {PointerEvent} event */
  function sharesAt({ x, y }) {
    const box = el.getBoundingClientRect();
    return [(x - box.left) / box.width, (box.bottom - y) / box.height];
  }

  /** @param {number[]} shares */
  function moveTo(shares) {
    here = shares.map((share) => Math.min(Math.max(share, 0), 1));
    cursor.style.cssText = `left: ${100 * here[0]}%; bottom: ${100 * here[1]}%`;
    path = [...path, here];
  }

  function beginPath() {
    path = [here];
    seen = 0;
  }

  /** @param {boolean} shift @param {boolean} ended */
  function send(shift, ended) {
    model.send({ path, seen, shift, ended });
    seen = path.length - 1;
    unanswered += 1;
  }

  function sendDrag() {
    if (pressed && seen < path.length - 1 && unanswered < IN_FLIGHT) send(pressed.shiftKey, false);
  }

  el.onpointerdown = (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    event.preventDefault();
    el.setPointerCapture(event.pointerId);
    el.focus({ preventScroll: true });
    el.classList.add("st-touched");
    pressed = event;
    unanswered = 0;
    moveTo(sharesAt(event));
    beginPath();
  };
  el.onpointermove = (event) => {
    if (pressed?.pointerId !== event.pointerId) return;
    if (path.length > 1 || Math.hypot(event.x - pressed.x, event.y - pressed.y) > SLACK) {
      moveTo(sharesAt(event));
    }
    sendDrag();
  };
  el.onpointerup = el.onpointercancel = (event) => {
    if (pressed?.pointerId !== event.pointerId) return;
    const adds = pressed.shiftKey || pressed.ctrlKey || pressed.metaKey;
    if (path.length > 1 || event.type === "pointerup") send(adds, true);
    pressed = null;
    beginPath();
  };
  el.onkeydown = (event) => {
    const by = ARROWS[event.key];
    if (!by && event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    event.stopPropagation();
    el.classList.remove("st-touched");
    if (event.repeat && unanswered >= IN_FLIGHT) return;
    if (by) moveTo(here.map((share, axis) => share + by[axis] * model.get("stride")[axis]));
    if (!by || !event.shiftKey) beginPath();
    if (!by || event.shiftKey) send(event.shiftKey, true);
  };
  el.onblur = () => {
    el.classList.remove("st-touched");
    if (!pressed) beginPath();
  };

  function show() {
    el.style.touchAction = model.get("drags") ? "pinch-zoom" : "auto";
    el.ariaLabel = model.get("label");
  }

  model.on("change", show);
  model.on("msg:custom", () => {
    unanswered = Math.max(unanswered - 1, 0);
    sendDrag();
  });
  show();
}

export default { render };
