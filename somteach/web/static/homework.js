/** The page that classroom/handouts.py writes: it finds a student's variant, and keeps their work. */
import { answerForm, isReadable } from "./answer_form.js";
import { button, download, keep, make, recall } from "./dom.js";

/**
 * @typedef {import("./answer_form.js").Form} Form
 * @typedef {import("./answer_form.js").Work} Work
 * @typedef {{id: string, points: number, wording: string, form: Form | null,
 *   variants: Record<string, Pick<Form, "question" | "steps">>}} Question
 * @typedef {Work & {text: string}} Answer
 */

/** @param {string} id */
const part = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
/** @type {{format: number, paper: string, rounds: number, codes: Record<string, string>,
 *   questions: string}} */
const page = JSON.parse(part("data").innerHTML);

/** The code of the variants that go with an id, if it is on the roster. @param {string} id */
async function codeOf(id) {
  const [text, salt] = [id, page.paper].map((each) => new TextEncoder().encode(each));
  const key = await crypto.subtle.importKey("raw", text, "PBKDF2", false, ["deriveBits"]);
  const how = { name: "PBKDF2", hash: "SHA-256", salt, iterations: page.rounds };
  const hash = new Uint8Array(await crypto.subtle.deriveBits(how, key, 64));
  return page.codes[Array.from(hash, (byte) => byte.toString(16).padStart(2, "0")).join("")];
}

/** @returns {Promise<Question[]>} */
function unpackQuestions() {
  const bytes = Uint8Array.from(atob(page.questions), (letter) => letter.charCodeAt(0));
  const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(text).json();
}

/** What a student should know about an answer before handing it in.
 * @param {Form | null} form @param {Answer} answer */
function progress(form, answer) {
  if (!form) return answer.text.trim() ? "written" : "empty";
  let begun = 0;
  for (const [step, typed] of Object.entries(answer.typed)) {
    if (Object.values(typed).some((text) => text.trim())) begun += 1;
    for (const { kind, rows } of form.sections) {
      const boxes = rows.flatMap((row) => row.boxes);
      const unreadable = boxes.find((box) => !isReadable(form, kind, typed[box] ?? ""));
      if (unreadable) return `step ${step}, ${unreadable} cannot be read`;
    }
  }
  return `${begun} of ${form.steps.length} steps begun`;
}

/** A page that the student can open to see what they hand in. `grade` reads the JSON in it.
 * @param {string} id @param {Record<string, string | Work["typed"]>} answers */
function answerFile(id, answers) {
  const body = make("body", "", {}, make("h1", "", {}, `${document.title}: answers of ${id}`));
  for (const [question, answer] of Object.entries(answers)) {
    const steps = Object.entries(answer).flatMap(([step, typed]) =>
      Object.entries(typed).map(([box, text]) => `step ${step}, ${box}: ${text}`),
    );
    const text = typeof answer === "string" ? answer : steps.join("\n");
    body.append(make("h2", "", {}, question), make("pre", "", {}, text));
  }
  const json = JSON.stringify({ format: page.format, paper: page.paper, id, answers });
  const data = { type: "application/json", id: "somteach-answers" };
  body.append(make("script", "", data, json.replaceAll("<", "\\u003c")));
  body.style.cssText = "font-family: sans-serif; max-width: 50em; margin: auto";
  const wrap = "<style>pre { white-space: pre-wrap }</style>";
  return `<!doctype html><meta charset="utf-8">${wrap}${body.outerHTML}`;
}

/** @param {string} id @param {string} code */
async function showPaper(id, code) {
  /** @type {Record<string, string | Work["typed"]>} */
  const answers = {};
  const status = make("p", "st-note", { role: "status" });
  const summary = make("ul");
  const sections = (await unpackQuestions()).map((question, index) => {
    const form = question.form && { ...question.form, ...question.variants[code] };
    const key = `homework ${page.paper} ${code} ${question.id}`;
    /** @type {Answer} */
    const answer = recall(key) ?? { step: 1, typed: {}, text: "" };
    const line = summary.appendChild(make("li"));
    function describe() {
      answers[question.id] = form ? answer.typed : answer.text;
      line.textContent = `Question ${index + 1}: ${progress(form, answer)}.`;
    }
    function onEdit() {
      describe();
      part("unkept").hidden = keep(key, answer);
      status.hidden = true;
    }
    describe();
    const writing = make("textarea", "", { value: answer.text, rows: 7 });
    writing.ariaLabel = `your answer to question ${index + 1}`;
    writing.placeholder = "Your answer. Put a formula between dollar signs: $\\eta < 1$.";
    writing.oninput = () => {
      answer.text = writing.value;
      onEdit();
    };
    const points = make(
      "small",
      "",
      {},
      `${question.points} point${question.points === 1 ? "" : "s"}`,
    );
    return make(
      "section",
      "card",
      { id: `question-${question.id}` },
      make("h2", "st-row st-spread", {}, `Question ${index + 1}: ${question.id}`, points),
      make("div", "prose", { innerHTML: question.wording }),
      form ? answerForm(form, answer, { onEdit }).element : writing,
    );
  });
  function handIn() {
    const name = `${id}-answers.html`;
    download(name, answerFile(id, answers));
    status.textContent = `Now upload ${name} to your course site. This page sends nothing.`;
    Object.assign(status, { hidden: false, className: "st-note good" });
  }
  const save = button("Download my answers", handIn, "st-primary");
  const end = make("section", "card", {}, make("h2", "", {}, "Hand in"), summary, save, status);
  part("paper").replaceChildren(...sections, end);
  part("message").textContent = `These are the questions for ${id}. Check that it is your id.`;
}

part("who").onsubmit = async (event) => {
  event.preventDefault();
  const id = part("id").value.normalize().trim().replace(/\s+/g, " ");
  part("paper").replaceChildren();
  if (!isSecureContext) {
    part("message").textContent = "Save this page, and open it from your own computer or phone.";
    return;
  }
  const code = (await codeOf(id)) ?? (await codeOf(id.toLowerCase()));
  part("message").textContent = "That id is not on the class list. Try another of yours.";
  if (!code) return;
  keep(`homework ${page.paper}`, id);
  await showPaper(id, code);
};
part("id").value = recall(`homework ${page.paper}`) ?? "";
if (part("id").value) part("open").click();
