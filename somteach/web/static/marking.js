/** The page that classroom/results/pages.py writes: it shows answers, and collects marks. */
import { button, download, keep, make, recall } from "./dom.js";

/**
 * @typedef {{student: string, version: string, html: string, key: string | null, files: string[],
 *   computed: string, notes: string[], isOpen: boolean,
 *   entered: {file: string, mark: string, comment: string}[]}} Answer
 * @typedef {{id: string, points: number, wording: string, model: string,
 *   answers: Answer[]}} Question
 * @typedef {{mark: string, comments: string[], draft: string}} Entry
 */

/** @param {string} id */
const part = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
/** @type {{paper: string, columns: string[], questions: Question[], files: Record<string, string>}} */
const page = JSON.parse(part("data").innerHTML);
const KEYS = "abcdefghijklmnopqrstuvwxyz"; // one for each reusable comment

/** @type {Map<string, unknown>} What a browser that stores nothing would lose. */
const unkept = new Map();
/** @param {string} key */
const stored = (key) => unkept.get(key) ?? recall(`marking ${page.paper} ${key}`);
/** @param {string} key @param {unknown} value */
function store(key, value) {
  if (!keep(`marking ${page.paper} ${key}`, value) || unkept.size) unkept.set(key, value);
  part("unkept").hidden = !unkept.size;
}

const place = stored("place") ?? {};
let question =
  page.questions.find(({ id }) => id === place.question) ??
  page.questions.find(({ answers }) => answers.some(({ isOpen }) => isOpen)) ??
  page.questions[0];
let answer =
  question.answers.find(({ student }) => student === place.student) ?? question.answers[0];

const fileName = () =>
  `${part("marker")
    .value.trim()
    .replace(/[^\p{L}\p{N}]+/gu, "-")}.csv`;
const entryKey = (q = question, a = answer) => `${q.id} ${a.student} ${a.version}`;

/** This marker's entry: from the browser, or else from the file that they saved before.
 * @returns {Entry} */
function entryOf(q = question, a = answer) {
  const { mark = "", comment = "" } = a.entered.find(({ file }) => file === fileName()) ?? {};
  return stored(entryKey(q, a)) ?? { mark, comments: comment ? [comment] : [], draft: "" };
}

/** @param {Partial<Entry>} change */
function changeEntry(change) {
  store(entryKey(), { ...entryOf(), ...change });
  part("saved").textContent = "";
  drawEntry();
}

/** This marker's comments on the question, and then other markers'. @returns {string[]} */
function reusable() {
  const others = question.answers.flatMap(({ entered }) =>
    entered.filter(({ file }) => file !== fileName()).map(({ comment }) => comment),
  );
  return [...new Set([...(stored(question.id) ?? []), ...entryOf().comments, ...others])].filter(
    Boolean,
  );
}

/** @param {string} text */
function toggleComment(text) {
  const { comments } = entryOf();
  const others = comments.filter((comment) => comment !== text);
  changeEntry({ comments: others.length < comments.length ? others : [...comments, text] });
  part("mark").focus();
}

function finishComment() {
  const text = part("comment").value.trim();
  if (!text) return;
  store(question.id, [...new Set([...reusable(), text])]);
  part("comment").value = "";
  changeEntry({ comments: [...new Set([...entryOf().comments, text])], draft: "" });
}

/** @param {string} mark @param {number} points */
function isInRange(mark, points) {
  return /^(\d*[.,]?\d+)?$/.test(mark) && Number(mark.replace(",", ".")) <= points;
}

/** @param {Question} q */
const waiting = (q) => q.answers.filter((a) => a.isOpen && !entryOf(q, a).mark);

function drawEntry() {
  const entry = entryOf();
  const isBad = !isInRange(entry.mark, question.points);
  Object.assign(part("mark"), { className: isBad ? "bad" : "", ariaInvalid: String(isBad) });
  part("range").textContent = `${isBad ? "only 0 to" : "out of"} ${question.points}`;
  const comments = reusable().map((text, index) => {
    const chip = button(text, () => toggleComment(text));
    chip.prepend(make("kbd", "", {}, KEYS[index] ?? "·"));
    chip.onmousedown = (event) => event.preventDefault(); // leaving a box redraws the chips
    return Object.assign(chip, {
      ariaPressed: String(entry.comments.includes(text)),
      tabIndex: -1,
    });
  });
  part("comments").replaceChildren(...comments);
  const tabs = page.questions.map((q) => {
    const left = waiting(q);
    const label = left.length ? `${q.id} · ${left.length} to mark` : `${q.id} ✓`;
    const tab = button(label, () => show(q, waiting(q)[0] ?? q.answers[0]), "st-chip");
    tab.onmousedown = (event) => event.preventDefault();
    return Object.assign(tab, { ariaCurrent: q === question ? "page" : null });
  });
  part("questions").replaceChildren(...tabs);
}

/** @param {Question} q @param {Answer} a */
function show(q, a) {
  finishComment();
  [question, answer] = [q, a];
  store("place", { question: q.id, student: a.student });
  const position = q.answers.indexOf(a) + 1;
  part("position").textContent = `Answer ${position} of ${q.answers.length}`;
  part("previous").disabled = position === 1;
  part("next").disabled = position === q.answers.length;
  for (const [id, html] of Object.entries({ wording: q.wording, model: q.model, key: a.key })) {
    part(id).innerHTML = html ?? "";
  }
  part("answer").innerHTML = a.html + a.files.map((file) => page.files[file]).join("");
  const others = a.entered.filter(({ file, mark }) => mark && file !== fileName());
  const notes = [...a.notes, ...others.map(({ file, mark }) => `${file} gives it ${mark}.`)];
  part("notes").replaceChildren(...notes.map((note) => make("p", "st-note warning", {}, note)));
  part("computed").textContent = a.computed && `Computed mark: ${a.computed}`;
  part("mark").value = entryOf().mark;
  part("comment").value = entryOf().draft;
  drawEntry();
  scrollTo(0, 0);
  part("mark").focus({ preventScroll: true });
  part("mark").select();
}

/** @param {number} by */
function move(by) {
  if (!isInRange(entryOf().mark, question.points)) return;
  show(question, question.answers[question.answers.indexOf(answer) + by] ?? answer);
}

function save() {
  if (!part("marker").reportValidity()) return;
  const rows = [page.columns];
  for (const q of page.questions) {
    for (const a of q.answers) {
      const { mark, comments, draft } = entryOf(q, a);
      const comment = [...comments, draft].join(" ").trim();
      if (mark || comment) rows.push([a.student, q.id, mark, comment, a.version]);
    }
  }
  /** No spreadsheet may take a cell for a formula. @param {string} text */
  const cell = (text) => `"${text.replace(/^'*[-=+@]/, "'$&").replaceAll('"', '""')}"`;
  download(fileName(), `\ufeff${rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("")}`);
  part("saved").textContent = `Put ${fileName()} in the marks folder, over any earlier one.`;
}

part("mark").oninput = () => changeEntry({ mark: part("mark").value.trim() });
part("comment").oninput = () => changeEntry({ draft: part("comment").value });
part("comment").onchange = finishComment;
part("entry").onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const comment = event.target === part("mark") && reusable()[[...KEYS].indexOf(event.key)];
  if (comment) toggleComment(comment);
  else if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
  else move(event.shiftKey ? -1 : 1);
  event.preventDefault();
};
document.onkeydown = (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  save();
};
part("previous").onclick = () => move(-1);
part("next").onclick = () => move(1);
part("save").onclick = save;
part("marker").value = stored("marker") ?? "";
part("marker").oninput = () => store("marker", part("marker").value);
part("marker").onchange = () => show(question, answer);
show(question, answer);
