/** The solution view: one worked step at a time, and the whole of it to print or copy. */
import { questionPane, stepChips } from "./answer_form.js";
import { button, make } from "./dom.js";

/**
 * @param {import("./services.js").Services} services
 * @param {import("./app.js").Opened} opened
 * @param {boolean} canPrint
 */
export async function solutionView({ ask, copy }, { problem, question }, canPrint) {
  const first = await ask("worked_step", { problem, step: 1 });
  if (!first) return null;
  const result = first.steps + 1;
  let step = 1;
  const chips = make("nav", "st-row", { ariaLabel: "steps" });
  const jump = make("input", "st-jump", { type: "number", ariaLabel: "go to step", min: "1" });
  const worked = make("div", "st-worked", { ariaLive: "polite" });
  const paper = make("div", "st-paper");
  const previous = button("Previous", () => go(step - 1));
  const next = button("Next", () => go(step + 1), "st-primary");
  jump.onchange = () => go(Math.min(Math.max(Math.round(Number(jump.value)), 1), result));
  jump.hidden = first.steps < 10;

  /** @param {number} wanted */
  async function go(wanted) {
    step = wanted;
    const reply = await ask("worked_step", { problem, step });
    if (reply && step === wanted) draw(reply.html);
  }

  /** @param {string} html */
  function draw(html) {
    const hadFocus = chips.contains(document.activeElement) || document.activeElement === next;
    const last = button("Result", () => go(result), "st-chip");
    last.ariaCurrent = step === result ? "step" : null;
    chips.replaceChildren(...stepChips(first.steps, step, go), last);
    worked.innerHTML = html;
    jump.value = String(Math.min(step, first.steps));
    previous.disabled = step === 1;
    next.disabled = step === result;
    if (hadFocus) (next.disabled ? last : next).focus();
  }

  draw(first.html);
  const whole = ask("document", { problem }).then((reply) => {
    paper.innerHTML = reply?.html ?? "";
    return reply;
  });
  const printer = button("Print", () => whole.then(() => print()));
  printer.hidden = !canPrint;
  const latex = button("Copy as LaTeX", async () => copy((await whole).latex, "The LaTeX"));
  const asked = questionPane(question);
  const buttons = make("span", "st-row st-end", {}, previous, next);
  const stepper = make("div", "st-row", {}, chips, jump, buttons);
  const sheet = make("div", "", {}, stepper, worked, make("div", "st-row", {}, printer, latex));
  const element = make("div", "", {}, make("div", "st-answer", {}, asked, sheet), paper);
  return { element, question: asked, focus: () => next.focus() };
}
