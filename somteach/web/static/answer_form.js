/** The answer form: it draws what answer_form.py describes, and holds no rule or marking. */
import { button, make } from "./dom.js";

/**
 * @typedef {{title: string, header: string[], kind: "number" | "winner",
 *   rows: {name: string, boxes: string[]}[]}} Section
 * @typedef {{pattern: string, advice: string}} Readable
 * @typedef {{question: string, precision: string, how: string, steps: string[], sections: Section[],
 *   grammar: {rewrites: string[][], number: Readable, winner: Readable}}} Form
 * @typedef {{step: number, typed: Record<string, Record<string, string>>}} Work
 * @typedef {{sign: string, tone: string, meaning: string, text?: string}} Mark
 * @typedef {{marks: Record<string, Mark>, steps: Record<string, Mark>, given: string,
 *   message: string}} Feedback
 */

const MOST_CHIPS = 8;

/** @param {Form} form @param {Section["kind"]} kind @param {string} text */
export function isReadable(form, kind, text) {
  let plain = text.toLowerCase();
  for (const [pattern, replacement] of form.grammar.rewrites) {
    plain = plain.replace(new RegExp(pattern, "g"), replacement);
  }
  return new RegExp(`^(?:${form.grammar[kind].pattern})$`).test(plain.trim());
}

/** The figures of a pasted row. Tabs, as a spreadsheet writes them, keep its empty cells.
 * @param {string} text */
function pastedFigures(text) {
  if (text.includes("\t")) return text.replace(/\r?\n$/, "").split(/\t|\r?\n/);
  const hasDecimalCommas = !text.includes(".") && /[\s;]/.test(text.trim());
  const separator = hasDecimalCommas ? /[,;]?\s+|;/ : /[\s,;]+/;
  const row = text.replace(/[[\]]|(?<![t√/])\(([^()]*)\)(?!\/)/g, " $1 ");
  return row.split(separator).filter((figure) => /[^,]/.test(figure));
}

/** @param {string} innerHTML */
export function questionPane(innerHTML, open = false) {
  const summary = make("summary", "", {}, "The question, with its rules");
  return make("details", "st-question", { open }, summary, make("div", "", { innerHTML }));
}

/**
 * A row of numbered buttons round the current step, each with its mark.
 * @param {number} count @param {number} current @param {(step: number) => void} go
 * @param {Record<string, Mark>} marks
 */
export function stepChips(count, current, go, marks = {}) {
  const length = count > MOST_CHIPS ? 5 : count;
  const first = Math.max(1, Math.min(current - 2, count - length + 1));
  const near = Array.from({ length }, (_, index) => first + index);
  return [...new Set([1, ...near, count])].map((step) => {
    const { sign = "", tone = "", meaning = "" } = marks[step] ?? {};
    const chip = button(`${step} ${sign}`.trim(), () => go(step), `st-chip ${tone}`);
    chip.ariaLabel = `step ${step} ${meaning}`.trim();
    chip.ariaCurrent = step === current ? "step" : null;
    // Marks redraw the chips as a box loses focus, which would swallow this very click.
    chip.onmousedown = (event) => event.preventDefault();
    return chip;
  });
}

/**
 * Draw a form. It changes `work` in place, and calls `onEdit` after each change. `onCheck` is
 * called when figures are finished, and the host then calls `show`. With no `onCheck`, the form
 * itself marks what cannot be read.
 * @param {Form} form
 * @param {Work} work
 * @param {{onEdit: () => void, onCheck?: () => void, tools?: Node[]}} host
 */
export function answerForm(form, work, { onEdit, onCheck, tools = [] }) {
  /** @type {{label: string, section: Section, input: HTMLInputElement, sign: HTMLElement}[]} */
  const boxes = [];
  let isUnchecked = false;
  const chips = make("nav", "st-row", { ariaLabel: "steps" });
  const heading = make("div", "st-heading", { role: "heading", ariaLevel: "3" });
  const given = make("div", "st-given");
  const message = make("div", "st-feedback", { role: "status" });
  const previous = button("Previous", () => go(work.step - 1));
  const next = button("Next", () => go(work.step + 1), "st-primary");
  const question = questionPane(form.question, !onCheck);
  const sheet = make(
    "div",
    "st-sheet",
    {},
    make("div", "st-row st-spread", {}, heading, chips),
    given,
    make("p", "st-precision", {}, make("b", "", {}, form.precision), " ", form.how),
    make("div", "st-sections", {}, ...form.sections.map(drawSection)),
    make("div", "st-row", {}, ...tools, make("span", "st-row st-end", {}, previous, next)),
    message,
  );

  /** @param {Section} section */
  function drawSection(section) {
    const header = ["", ...section.header].map((name) => make("th", "", { scope: "col" }, name));
    const rows = section.rows.map((row) => {
      const cells = row.boxes.map((label) => drawBox(section, label));
      return make("tr", "", {}, make("th", "", { scope: "row" }, row.name), ...cells);
    });
    const caption = make("caption", "", {}, section.title);
    const table = make("table", "", {}, caption, make("tr", "", {}, ...header), ...rows);
    return make("div", "st-section", {}, table);
  }

  /** @param {Section} section @param {string} label */
  function drawBox(section, label) {
    // The full keyboard, since a phone's number pad may have no minus sign.
    const input = make("input", "", { ariaLabel: label, inputMode: "text", enterKeyHint: "next" });
    Object.assign(input, { autocomplete: "off", autocapitalize: "off", spellcheck: false });
    const sign = make("span", "st-mark", { role: "img" });
    const index = boxes.push({ label, section, input, sign }) - 1;
    input.oninput = () => store(index, input.value);
    input.onblur = () => isUnchecked && check();
    input.onpaste = (event) => paste(index, event);
    input.onkeydown = (event) => {
      const down = section.header.length;
      const by = { Enter: event.shiftKey ? -1 : 1, ArrowDown: down, ArrowUp: -down }[event.key];
      if (!by || event.isComposing) return;
      event.preventDefault();
      if (boxes[index + by]) focusBox(index + by);
      else if (by > 0 && !next.disabled) next.focus();
      else check();
    };
    return make("td", "", {}, input, sign);
  }

  function check() {
    isUnchecked = false;
    (onCheck ?? markUnreadable)();
  }

  /** @param {number} index */
  function focusBox(index) {
    boxes[index].input.focus();
    boxes[index].input.select();
  }

  /** Each keystroke is filed at once, under the step on show.
   * @param {number} index @param {string} text */
  function store(index, text) {
    work.typed[work.step] = { ...work.typed[work.step], [boxes[index].label]: text };
    isUnchecked = true;
    drawMark(index);
    onEdit();
  }

  /** Spread several figures over the boxes of a section, if they fit.
   * @param {number} index @param {ClipboardEvent} event */
  function paste(index, event) {
    const { section } = boxes[index];
    const text = event.clipboardData?.getData("text") ?? "";
    const figures = isReadable(form, section.kind, text) ? [] : pastedFigures(text);
    const last = index + figures.length - 1;
    if (figures.length < 2 || boxes[last]?.section !== section) return;
    event.preventDefault();
    figures.forEach((figure, offset) => {
      boxes[index + offset].input.value = figure;
      store(index + offset, figure);
    });
    check();
    focusBox(last);
  }

  /** @param {number} index @param {Mark} [mark] */
  function drawMark(index, mark) {
    const { input, sign } = boxes[index];
    const shown = mark?.text === input.value.trim() ? mark : undefined; // never beside newer text
    input.className = shown?.tone ?? "";
    input.ariaInvalid = String(shown?.tone === "bad");
    input.title = shown?.meaning ?? "";
    Object.assign(sign, { textContent: shown?.sign, ariaLabel: shown?.meaning, hidden: !shown });
  }

  /** Show these marks and words, and take away all others. @param {Partial<Feedback>} feedback */
  function show(feedback) {
    for (const [index, box] of boxes.entries()) drawMark(index, feedback.marks?.[box.label]);
    const focused = [...chips.children].findIndex((chip) => chip.matches(":focus"));
    const redrawn = stepChips(form.steps.length, work.step, go, feedback.steps);
    chips.replaceChildren(...redrawn);
    redrawn[focused]?.focus();
    if (feedback.given) given.innerHTML = feedback.given;
    // Weights that may be out of date keep their room, so that no box moves under the pointer.
    given.style.visibility = feedback.given ? "" : "hidden";
    message.innerHTML = feedback.message ?? "";
  }

  function markUnreadable() {
    show({});
    for (const [index, { label, section, input }] of boxes.entries()) {
      if (isReadable(form, section.kind, input.value)) continue;
      const meaning = `The box for ${label} cannot be read. ${form.grammar[section.kind].advice}`;
      drawMark(index, { sign: "?", tone: "bad", meaning, text: input.value.trim() });
      message.replaceChildren(make("p", "st-note bad", {}, meaning));
    }
  }

  function drawStep() {
    heading.textContent = form.steps[work.step - 1];
    for (const { label, input } of boxes) input.value = work.typed[work.step]?.[label] ?? "";
    previous.disabled = work.step === 1;
    next.disabled = work.step === form.steps.length;
    (onCheck ? show : markUnreadable)({});
  }

  /** @param {number} step */
  function go(step) {
    work.step = step;
    isUnchecked = false;
    drawStep();
    focusBox(0);
    onEdit();
    onCheck?.();
  }

  drawStep();
  const element = make("div", "st-answer", {}, question, sheet);
  return { element, question, message, show, focus: () => focusBox(0) };
}
