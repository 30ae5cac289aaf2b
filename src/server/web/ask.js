// Questions about a model, put together from menus and by clicking in its drawing.

import { clickDone, el, fill, note, say, sign } from "../../report/html/web/dom.js";
import { openModel } from "../../report/html/web/model.js";
import { assumptionsPart } from "../../report/html/web/reasons.js";
import { address } from "../../report/html/web/route.js";
import { Run } from "../../report/html/web/run.js";
import { Stage } from "../../report/html/web/stage.js";
import { isOvertaken, post } from "./api.js";
import { wordsFor } from "./bar.js";

/** What a form leaves to be filled in. */
const SLOT = /PROCESS|TASK|MESSAGE/g;
/** The verdict whose sign and colour an answer borrows. */
const LOOKS = { yes: "satisfied", no: "violation", depends: "needs-review", unknown: "unknown" };
/** What is asked about an element that the chosen form has no slot for. @type {Record<string, string>} */
const FIRST_FORMS = { PROCESS: "can PROCESS end", TASK: "can TASK run", MESSAGE: "can PROCESS send MESSAGE" };

/** @typedef {import("../../report/html/web/board.js").Spot} Spot */

/** It outlasts each new state, so the question is answered again when the model changes. */
export class AskPage {
  /** @param {import("./workbench.js").Workbench} workbench */
  constructor(workbench) {
    this.workbench = workbench;
    this.file = "";
    /** @type {Names} */
    this.names = { forms: [], processes: [], black_boxes: [], tasks: [], messages: [] };
    /** @type {Sheet[]} */
    this.sheets = [];
    /** The form, as it is put about some run. None until something is asked. */
    this.form = "";
    this.isAboutEveryRun = true;
    /** For each kind of slot, what fills the first and the second. @type {Record<string, (Named | undefined)[]>} */
    this.chosen = {};
    /** Which of two tasks the next click chooses. */
    this.nextTask = 0;
    /** A question in the user's own words, in place of the form. */
    this.typed = "";
    this.latest = 0;
    this.renders = 0;
    /** @type {Stage | undefined} */
    this.stage = undefined;
    this.controls = el("div", { class: "question-form" });
    this.result = el("div", { role: "status" });
    this.picture = el("div", { class: "stage" });
    this.below = el("div", { class: "below" });
  }

  /** @param {Context} context @param {Route} route */
  async render(context, route) {
    const [{ models }, turn] = [context.overview, ++this.renders];
    const heading = el("h1", { tabindex: -1 }, say("ask-title"));
    const wanted = models.findIndex((model) => model.files.includes(route.model ?? this.file));
    if (models.length === 0) return el("div", {}, heading, note(say("no-models")));
    const { revision } = this.workbench.state;
    const { model, sheets } = await openModel(context, Math.max(wanted, 0));
    if (model.files[0] !== this.file) Object.assign(this, { file: model.files[0], form: "", typed: "", chosen: {} });
    /** @type {() => string} */
    const change = () => (location.hash = address({ page: "ask", model: menu.value }));
    const options = models.map((it) => el("option", { value: it.files[0], selected: it === model }, it.title));
    const menu = el("select", { "aria-label": say("ask-model"), change }, options);
    const top = el("div", { class: "tools" }, heading, menu);
    try {
      this.names = await post("query", { revision, model: this.file });
    } catch (error) {
      return el("div", {}, top, !isOvertaken(error) && el("p", { class: "caution" }, wordsFor(error)));
    }
    await clickDone();
    // All renders share the parts below, so one that finishes late would take them from the one on the screen.
    if (turn !== this.renders) return top;
    this.sheets = sheets;
    this.showControls();
    this.showAnswer(undefined, note(say("ask-hint")));
    this.ask();
    const columns = el("div", { class: "columns" }, this.picture, this.below);
    return el("div", { class: "asking" }, top, el("article", { class: "card" }, this.controls, this.result, columns));
  }

  /** The words of the chosen form. */
  pattern() {
    return this.names.forms.find(([some]) => some === this.form)?.[Number(this.isAboutEveryRun)] ?? "";
  }

  /** @param {string} slot */
  choices(slot) {
    const { processes, black_boxes, tasks, messages } = this.names;
    return { PROCESS: [...processes, ...black_boxes], TASK: tasks, MESSAGE: messages }[slot] ?? [];
  }

  /** Each slot of the form, with what fills it. A process that is left open is any. */
  slots() {
    return [...this.form.matchAll(SLOT)].map(([slot], at, all) => {
      const nth = all.slice(0, at).filter(([other]) => other === slot).length;
      const usual = slot === "PROCESS" ? undefined : (this.choices(slot)[nth] ?? this.choices(slot)[0]);
      return { slot, nth, name: this.chosen[slot]?.[nth] ?? usual };
    });
  }

  question() {
    const anyProcess = /PROCESS (start|end|send|receive)\b/.test(this.form) ? "a process" : "the model";
    const words = this.slots().map(({ name }) => (name ? `"${name.id}"` : anyProcess));
    return this.typed || this.pattern().replace(SLOT, () => words.shift() ?? "");
  }

  /** @param {() => unknown} change */
  change(change) {
    const focused = this.controls.querySelector(":focus")?.getAttribute("name");
    this.typed = "";
    change();
    this.showControls();
    /** @type {HTMLElement | null} */ (this.controls.querySelector(`[name="${focused}"]`))?.focus();
    this.ask();
  }

  showControls() {
    /** @param {string} name @param {string} label @param {string[]} texts @param {number} current @param {(at: number) => unknown} choose */
    const menu = (name, label, texts, current, choose) => {
      const options = texts.map((text, at) => el("option", { selected: at === current }, text));
      const change = (/** @type {{ target: HTMLSelectElement }} */ { target }) =>
        this.change(() => choose(target.selectedIndex));
      return el("label", {}, label, el("select", { name, change }, options));
    };
    const isFillable = (/** @type {string} */ form) =>
      (form.match(SLOT) ?? []).every((it) => this.choices(it).length > 0);
    const forms = [["", ""], ...this.names.forms.filter(([some]) => isFillable(some))];
    const shown = forms.map((form) =>
      form[Number(this.isAboutEveryRun)].replace(SLOT, (it) => `‹${it.toLowerCase()}›`),
    );
    const current = forms.findIndex(([some]) => some === this.form && !this.typed);
    const slots = this.slots().map(({ slot, nth, name }) => {
      const known = this.choices(slot);
      const isExtra = name && !known.some(({ id }) => id === name.id);
      const all = [...(slot === "PROCESS" ? [undefined] : []), ...known, ...(isExtra ? [name] : [])];
      const texts = all.map((it) => (it ? it.label || it.id : say("any-process")));
      const at = all.findIndex((it) => it?.id === name?.id);
      const label = say(`slot-${slot.toLowerCase()}${nth > 0 ? "-then" : ""}`);
      return menu(
        `${slot.toLowerCase()}-${nth}`,
        label,
        texts,
        at,
        (place) => ((this.chosen[slot] ??= [])[nth] = all[place]),
      );
    });
    const own = el("input", { name: "words", value: this.typed, placeholder: say("own-words-hint") });
    const submit = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.change(() => (this.typed = own.value.trim()));
    };
    const runs = [say("some-run"), say("every-run")];
    fill(
      this.controls,
      menu("runs", say("runs"), runs, Number(this.isAboutEveryRun), (at) => (this.isAboutEveryRun = at > 0)),
      menu("form", say("question"), shown.with(0, say("choose")), current, (at) => (this.form = forms[at][0])),
      !this.typed && slots,
      el("form", { submit }, el("label", {}, say("own-words"), own), el("button", { type: "submit" }, say("ask"))),
    );
  }

  /** Only what can be asked about stays a button, and a thin line gets a wider one to hit. @param {Spot} spot */
  offer(spot) {
    const { id, group, passage } = spot;
    const label = group.querySelector("title")?.textContent;
    if (!group.matches('[role="button"]')) return;
    // The ends of a use case share one id, so only a diagram's events and branches can be named.
    const parts = `.pool, .edge.message, .node:has(> circle.body)${label ? ", .edge" : ""}`;
    const isDiagram = spot.board.sheet.text.length === 0;
    if (this.names.tasks.some((task) => task.id === id) || (isDiagram && group.matches(parts))) {
      group.ariaLabel = label || id;
      passage?.classList.add("offered");
      passage?.addEventListener("click", () => this.pick(spot));
      const line = /** @type {Element | undefined} */ (group.querySelector(".line")?.cloneNode());
      ["marker-start", "marker-end", "style"].forEach((name) => line?.removeAttribute(name));
      line?.setAttribute("class", "target");
      if (line && group.matches(".edge")) group.append(line);
    } else {
      ["role", "tabindex"].forEach((name) => group.removeAttribute(name));
      group.classList.add("idle");
    }
  }

  /** @param {Spot} spot */
  pick({ id, group }) {
    const slot = group.matches(".pool") ? "PROCESS" : group.matches(".edge.message") ? "MESSAGE" : "TASK";
    const label = group.querySelector("title")?.textContent ?? "";
    const known = this.choices(slot);
    const namesake = slot !== "TASK" && label ? known.find((it) => it.label === label) : undefined;
    this.change(() => {
      if (!this.form.includes(slot)) Object.assign(this, { form: FIRST_FORMS[slot], chosen: {} });
      const count = this.slots().filter((it) => it.slot === slot).length;
      (this.chosen[slot] ??= [])[count > 1 ? this.nextTask++ % count : 0] = known.find((it) => it.id === id) ??
        namesake ?? { id, label };
    });
  }

  async ask() {
    const [question, turn] = [this.question(), ++this.latest];
    if (!question) return;
    this.result.ariaBusy = "true";
    const asked = post("query", { revision: this.workbench.state.revision, model: this.file, question });
    const [answer, error] = await asked.then(
      (found) => [found],
      (failure) => [undefined, failure],
    );
    await clickDone();
    if (turn !== this.latest || isOvertaken(error)) return;
    this.showAnswer(answer, answer ? verdictLine(answer) : el("p", { class: "caution" }, wordsFor(error)));
  }

  /** @param {Answer | undefined} answer @param {Child} words */
  showAnswer(answer, words) {
    const [earlier, finding] = [this.stage, answer?.findings.find((it) => it.trace.length > 0)];
    const focused = earlier?.element.querySelector(":focus")?.getAttribute("data-id");
    const stage = (this.stage = new Stage(this.sheets, (spot) => this.pick(spot)));
    stage.decorate((board) => [...board.spots.values()].flat().forEach((spot) => this.offer(spot)));
    const isSame = earlier?.sheets === this.sheets;
    stage.show(isSame ? earlier.current : 0);
    // The reader's zoom.
    if (isSame) stage.board(earlier.current).svg.style.cssText = earlier.board(earlier.current).svg.style.cssText;
    const named = this.typed ? [] : this.slots().map(({ name }) => stage.find(name?.id ?? null));
    stage.flag(named, "involved", "?");
    stage.legend.replaceChildren();
    if (named.some(Boolean)) stage.explain("involved", "?", say("key-asked"));
    const faults = (answer?.findings ?? []).filter((it) => it.trace.length === 0);
    stage.flag(
      faults.map((it) => stage.find(it.element, it.location)),
      "culprit",
      "!",
    );
    const run = finding && new Run(stage, finding, false);
    const context = /** @type {Context} */ ({ isPrint: false });
    const assumptions = answer && assumptionsPart(context, /** @type {Detail} */ ({ assumptions: answer.assumptions }));
    const scrolled = isSame ? earlier.board(earlier.current).svg.parentElement : null;
    const [left, top] = [scrolled?.scrollLeft ?? 0, scrolled?.scrollTop ?? 0];
    fill(this.picture, stage.element);
    if (!run) stage.board(stage.current).svg.parentElement?.scrollTo(left, top);
    if (focused) stage.find(focused)?.group.focus({ preventScroll: true });
    fill(this.below, run?.element, assumptions);
    fill(this.result, words);
    this.result.ariaBusy = null;
  }
}

/** @param {Answer} answer */
function verdictLine({ answer, message, depends_on, findings, provisional }) {
  const details = [...findings.map((it) => it.message), ...depends_on, ...(provisional ? [say("provisional")] : [])];
  return el(
    "div",
    { class: `answer ${LOOKS[answer]}` },
    el("p", {}, sign(LOOKS[answer]), el("b", {}, say(`answer-${answer}`)), el("span", {}, message)),
    details.map((line) => note(line)),
  );
}
