/** The frame round the three views, for a notebook and for the page. */
import { button, download, keep, make, recall } from "./dom.js";
import { practiceView } from "./practice.js";
import { problemView } from "./problem.js";
import { makeServices } from "./services.js";
import { solutionView } from "./solution.js";

/**
 * @typedef {{problem: string, title: string, question: string,
 *   texts: Record<string, string>}} Opened
 * @typedef {{problemForm?: import("./problem_form.js").ProblemForm, start?: Opened,
 *   form?: import("./answer_form.js").Form, seed?: number | null}} Setup
 * @typedef {{name: string, problem: string, template: string}} Practiced
 */

const WIDE = 1000; // pixels: there is room for the question beside the work

/** @param {HTMLElement} root @param {Setup} setup @param {import("./services.js").Host} host */
export function drawApp(root, { problemForm, start, form, seed }, host) {
  const services = makeServices(host);
  const key = `state ${host.isPage} ${seed} ${start?.problem}`;
  /** @type {{tab: string, texts: Record<string, string>, problem?: string}} */
  const state = recall(key) ?? { tab: "Problem", texts: {} };
  /** @type {Practiced[]} */
  let practiced = [];
  /** @type {Opened | null | undefined} */
  let opened = start;
  let wanted = ""; // the tab last asked for, which may still be waiting for Python

  const tabs = ["Problem", "Practice", "Solution"].map((tab) => button(tab, () => show(tab)));
  const title = make("span", "st-heading");
  const menu = make("select", "", { ariaLabel: "earlier problems" });
  const fresh = button("Fresh problem", drawFresh);
  const choices = make("span", "st-row st-end", {}, menu, fresh);
  const bar = make("div", "st-row st-bar", {}, title, choices);
  const stage = make("div");
  const sharing = make("span", "st-row st-end", {}, button("Save as a file", saveFile));
  if (host.isPage) sharing.prepend(button("Copy a link", copyLink));
  const editor =
    problemForm &&
    problemView(services, problemForm, {
      onEdit(texts) {
        opened = null;
        remember({ texts });
      },
      onFile: (text) => open(text, "Problem"),
      onSolve: () => show("Solution"),
      onPractice: () => show("Practice"),
    });
  menu.onchange = () => open(practiced[menu.selectedIndex].problem, "Practice");

  /** @param {Partial<typeof state>} changes */
  function remember(changes) {
    keep(key, Object.assign(state, changes));
  }

  /** The problem on show, or null once the form has said what is wrong with it. */
  async function current() {
    opened ??= await editor?.read(true);
    return opened;
  }

  /** @param {string} tab @returns {Promise<void>} */
  async function show(tab, takeFocus = true) {
    wanted = tab;
    if (tab === "Problem") return place(tab, editor?.element);
    const shown = await current();
    if (!shown) return;
    const view = await (tab === "Practice"
      ? practice(shown)
      : solutionView(services, shown, host.isPage));
    if (!view || shown !== opened || tab !== wanted) return; // the student has moved on meanwhile
    title.textContent = start ? `Practice: ${shown.title}` : shown.title;
    remember({ problem: shown.problem });
    place(tab, view.element);
    view.question.open = root.clientWidth >= WIDE;
    if (takeFocus) view.focus();
  }

  /** @param {string} tab @param {HTMLElement | string} element */
  function place(tab, element = "") {
    if (tab !== state.tab) services.notice.replaceChildren();
    remember({ tab });
    for (const each of tabs) each.ariaCurrent = each.textContent === tab ? "page" : null;
    bar.hidden = tab === "Problem";
    fresh.hidden = tab !== "Practice";
    menu.hidden = tab !== "Practice" || practiced.length < 2;
    stage.replaceChildren(element);
    if (host.isPage) scrollTo(0, 0);
  }

  /** @param {Opened} shown */
  async function practice({ problem, title }) {
    const described = problem === start?.problem ? form : await services.ask("form", { problem });
    if (!described) return null;
    list({ name: start ? "the original" : title, problem, template: problem });
    const names = practiced.map(({ name }, index) => (start ? name : `${index + 1}. ${name}`));
    menu.replaceChildren(...names.map((name) => new Option(name)));
    menu.selectedIndex = practiced.findIndex((each) => each.problem === problem);
    return practiceView(services, problem, described);
  }

  /** Add a problem to the menu that leads back to it. @param {Practiced} entry */
  function list(entry) {
    practiced = recall(`practiced ${key}`) ?? practiced; // another tab may have added to it
    if (!practiced.some(({ problem }) => problem === entry.problem)) practiced.push(entry);
    keep(`practiced ${key}`, practiced);
  }

  async function drawFresh() {
    const { template } = practiced[menu.selectedIndex];
    const seen = practiced.filter((each) => each.template === template).map((each) => each.problem);
    const drawn = await services.ask("fresh", { problem: template, seen, seed });
    if (!drawn) return;
    const name = `${start ? "" : `${drawn.title}, `}fresh problem ${seen.length}`;
    list({ name, problem: drawn.problem, template });
    await open(drawn.problem, "Practice");
  }

  /** Show the problem in the text of a file or a link. @param {string} text @param {string} tab */
  async function open(text, tab, takeFocus = true) {
    const reply = text === start?.problem ? start : await services.ask("open", { problem: text });
    if (!reply) return;
    // A problem that is left for another in the menu is in the menu too, and needs no Undo.
    if (tab === "Practice") editor?.fill(reply.texts);
    else editor?.startFrom(reply.texts);
    opened = reply;
    await show(tab, takeFocus);
  }

  async function saveFile() {
    const shown = await current();
    if (shown) download("problem.toml", shown.problem);
  }

  async function copyLink() {
    const shown = await current();
    const link = new URL(`#problem=${encodeURIComponent(shown?.problem ?? "")}`, location.href);
    const remark = "It leads to a file on this device, so to share the problem, save it as a file.";
    if (shown) services.copy(link.href, "The link", link.protocol === "file:" ? remark : "");
  }

  const nav = make("nav", "st-row st-tabs", { ariaLabel: "views" }, ...tabs);
  const top = make("div", "st-row st-top", { hidden: !editor }, nav, sharing);
  root.classList.add("st-web");
  root.append(top, bar, stage, services.notices);

  /** Go back to where the student left off, unless a link has a problem to open. */
  async function resume(linked = "") {
    const { tab, texts, problem: last } = state;
    editor?.fill(texts);
    await show(start ? "Practice" : "Problem", false); // this much needs no Python
    if (linked) await open(linked, "Problem");
    else if (!start) await show(tab, false);
    else if (last && last !== start.problem) await open(last, "Practice", false);
  }

  return { resume };
}
