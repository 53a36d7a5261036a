/** The problem form: it draws the fields that problem_form.py describes, and holds their text. */
import { make } from "./dom.js";

/**
 * @typedef {Record<string, string>} Texts
 * @typedef {{key: string, label: string, help: string, kind: string, options: Texts,
 *   when: string[], folded: boolean}} Field
 * @typedef {{group: string, title: string, texts: Texts}} Example
 * @typedef {{models: Record<string, Field[]>, examples: Example[]}} ProblemForm
 */

/** @param {ProblemForm} description @param {() => void} onEdit */
export function problemForm({ models, examples }, onEdit) {
  const prefix = `st-${Math.random().toString(36).slice(2)}`; // a notebook may hold several forms
  const inView = make("div", "st-fields");
  const folded = make("div", "st-fields");
  const more = make("details", "", {}, make("summary", "", {}, "More settings"), folded);
  /** @type {Texts} */
  let texts = {};
  /** @type {ReturnType<typeof drawField>[]} */
  let drawn = [];

  /** @param {Field} field */
  function drawControl(field) {
    const options = Object.entries(field.options).map(([value, words]) => new Option(words, value));
    if (options.length) return make("select", "", {}, ...options);
    const plain = { autocapitalize: "off", spellcheck: false };
    if (field.kind !== "matrix") return make("input", "", { ...plain, autocomplete: "off" });
    const placeholder = examples.find((each) => each.texts.model === texts.model)?.texts[field.key];
    return make("textarea", "", { ...plain, rows: 4, wrap: "off", placeholder: placeholder ?? "" });
  }

  /** @param {Field} field */
  function drawField(field) {
    const id = `${prefix}-${field.key}`;
    const control = Object.assign(drawControl(field), { id, value: texts[field.key] ?? "" });
    const help = make("small", "", { id: `${id}-help` }, field.help);
    const error = make("p", "st-note bad", { id: `${id}-error`, role: "alert", hidden: true });
    control.setAttribute("aria-describedby", `${error.id} ${help.id}`);
    control.oninput = () => {
      texts[field.key] = control.value;
      if (field.key === "model" || field.kind === "matrix") dropExampleTitle();
      if (field.key === "model") fill(texts)[0].control.focus(); // it comes first
      showAsked();
      onEdit();
    };
    const label = make("label", "", { htmlFor: id }, field.label);
    const element = make("div", `st-field st-${field.kind}`, {}, label, control, error, help);
    // A setting and its parts, such as rate and rate.factor, stay side by side.
    const parent = field.folded ? folded : inView;
    if (!field.key.includes(".")) parent.append(make("div", "st-setting"));
    parent.lastElementChild?.append(element);
    return { field, element, control, error };
  }

  /** With other numbers, it is that example no longer. */
  function dropExampleTitle() {
    if (!examples.some(({ title }) => title === texts.title)) return;
    texts.title = "";
    for (const { field, control } of drawn) if (field.key === "title") control.value = "";
  }

  function showAsked() {
    for (const { field, element } of drawn) {
      const [key, ...values] = field.when;
      element.hidden = Boolean(key) && !values.includes(texts[key]);
    }
  }

  /** Draw the fields of a model, with this text in them. @param {Texts} given */
  function fill(given) {
    texts = { ...given, model: given.model in models ? given.model : Object.keys(models)[0] };
    inView.replaceChildren();
    folded.replaceChildren();
    drawn = models[texts.model].map(drawField);
    more.open = drawn.some(
      ({ field }) => field.folded && field.key !== "title" && texts[field.key],
    );
    showAsked();
    return drawn;
  }

  /** Put an error beside its field, and take away any other. Returns that field's control. */
  function showError(key = "", message = "") {
    for (const { field, control, error } of drawn) {
      const isWrong = field.key === key;
      Object.assign(error, { hidden: !isWrong, textContent: isWrong ? message : "" });
      control.ariaInvalid = String(isWrong);
      more.open ||= isWrong && field.folded;
    }
    return drawn.find(({ field }) => field.key === key)?.control;
  }

  return { element: make("div", "", {}, inView, more), texts: () => texts, fill, showError };
}
