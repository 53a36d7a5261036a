/** The problem view: the form, the examples, and the question as Python has understood it. */
import { button, make } from "./dom.js";
import { problemForm } from "./problem_form.js";

/** @typedef {import("./problem_form.js").Texts} Texts */

const MOST_BYTES = 4e6; // enough of a file for Python to refuse it as too long
const WELCOME =
  "Type the problem from your book, or start from one of these. Then read its solution, " +
  "or work it yourself and have each figure checked.";

/**
 * @param {import("./services.js").Services} services
 * @param {import("./problem_form.js").ProblemForm} description
 * @param {{onEdit: (texts: Texts) => void, onFile: (text: string) => void, onSolve: () => void,
 *   onPractice: () => void}} host
 */
export function problemView({ send, tell }, description, { onEdit, onFile, onSolve, onPractice }) {
  const form = problemForm(description, () => changed(500));
  const { examples } = description;
  const question = make("div", "st-preview");
  const welcome = make("div", "", {}, make("p", "", {}, WELCOME));
  const picker = make("select", "", { ariaLabel: "example" }, new Option("Examples…", ""));
  const chooser = make("input", "", { type: "file", ariaLabel: "problem file", hidden: true });
  let pause = 0;

  for (const [group, members] of Map.groupBy(examples, ({ group }) => group)) {
    const buttons = members.map(({ title, texts }) => button(title, () => startFrom(texts)));
    welcome.append(make("p", "st-heading", {}, group), make("div", "st-examples", {}, ...buttons));
    const options = members.map(({ title }) => new Option(title));
    picker.append(make("optgroup", "", { label: group }, ...options));
  }
  picker.onchange = () => startFrom(examples[picker.selectedIndex - 1]?.texts ?? {});
  chooser.onchange = async () => {
    for (const file of chooser.files ?? []) onFile(await file.slice(0, MOST_BYTES).text());
    chooser.value = "";
  };

  /** @param {Texts} texts */
  const isEmpty = (texts) => Object.keys(texts).every((key) => key === "model" || !texts[key]);
  /** @param {Texts} one @param {Texts} other */
  const areSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

  /** Read the form back, after a pause of so many milliseconds. @param {number} delay */
  function changed(delay) {
    const texts = form.texts();
    onEdit(texts);
    clearTimeout(pause);
    picker.selectedIndex = examples.findIndex((example) => areSame(example.texts, texts)) + 1;
    welcome.hidden = !isEmpty(texts);
    question.hidden = isEmpty(texts);
    question.classList.add("st-stale");
    if (isEmpty(texts)) form.showError();
    else pause = setTimeout(read, delay, false);
  }

  /** @param {Texts} texts */
  function fill(texts) {
    form.fill(texts);
    changed(0);
  }

  /** Fill the form, with a way back to what was typed in it. @param {Texts} texts */
  function startFrom(texts) {
    const before = form.texts();
    const isKnown = [texts, ...examples.map((each) => each.texts)].some((t) => areSame(t, before));
    fill(texts);
    if (!isEmpty(before) && !isKnown) tell("good", "Your problem is replaced.", () => fill(before));
  }

  /** The problem in the form, or null. A field not yet filled is blamed only if we `insist`.
   * @param {boolean} insist @returns {Promise<import("./app.js").Opened | null>} */
  async function read(insist) {
    clearTimeout(pause);
    const texts = { ...form.texts() };
    const reply = await send("open", { texts }, insist);
    if (!areSame(texts, form.texts())) return null;
    const blamed = form.showError(insist || texts[reply.field] ? reply.field : "", reply.error);
    question.classList.remove("st-stale");
    if (!reply.error) {
      const title = make("p", "st-heading", {}, "The question, as it will be worked");
      question.replaceChildren(title, make("div", "", { innerHTML: reply.question }));
      return reply;
    }
    const words = blamed ? "The question will show here once the form is mended." : reply.error;
    question.replaceChildren(make("p", "st-muted", {}, words));
    if (insist && blamed) blamed.focus();
    else if (insist) tell("bad", reply.error);
    return null;
  }

  const sources = [
    picker,
    button("Open a file", () => chooser.click()),
    button("New", () => startFrom({})),
  ];
  const solve = make("button", "st-primary", { type: "submit" }, "Solve");
  const left = make(
    "form",
    "st-stack",
    {},
    make("div", "st-row st-sources", {}, ...sources, chooser),
    form.element,
    make("div", "st-row st-actions", {}, solve, button("Work it yourself", onPractice)),
  );
  left.onsubmit = (event) => {
    event.preventDefault();
    onSolve();
  };
  const right = make("div", "st-question", {}, welcome, question);
  return { element: make("div", "st-problem", {}, left, right), fill, startFrom, read };
}
