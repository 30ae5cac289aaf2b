// The editor beside the report. What is typed is checked at once, and reaches the file only when it is saved.

import { button, el, fill, note, say, sign } from "../../report/html/web/dom.js";
import { describe, get, post } from "./api.js";
import { faultList, wordsFor } from "./bar.js";
import { changedVerdicts, verdictsByLine } from "./verdicts.js";

/** How long typing must pause before the text is checked, in milliseconds. */
const PAUSE = 120;

export class Editor {
  /** @param {import("./workbench.js").Workbench} workbench */
  constructor(workbench) {
    this.workbench = workbench;
    this.name = "";
    /** That of the text which the server last knew of. @type {string | null} */
    this.version = null;
    /** Something was typed that the server has not taken. */
    this.isAhead = false;
    this.timer = 0;
    /** Each exchange with the server waits for the one before it. @type {Promise<unknown>} */
    this.turn = Promise.resolve();
    /** The verdicts when the file was opened. */
    this.before = workbench.state.overview;

    /** @type {HTMLSelectElement} */
    this.menu = el("select", { "aria-label": say("file"), change: () => this.open(this.menu.value) });
    this.saving = el("button", { type: "button", class: "primary", click: () => this.save(this.name) }, say("save"));
    this.discarding = button(say("discard"), () => this.discard(this.name));
    const create = () => this.open(prompt(say("new-file-name"), "house.rules") ?? this.name);
    const buttons = [this.discarding, this.saving, button("✕", () => this.close(), say("close"))];
    /** It lies behind the text and wraps as that does, so each number stands beside its line. */
    this.gutter = el("div", { class: "gutter", "aria-hidden": "true" });
    /** @type {HTMLTextAreaElement} */
    this.text = el("textarea", {
      "aria-label": say("text"),
      spellcheck: "false",
      input: () => this.typed(),
      scroll: () => (this.gutter.scrollTop = this.text.scrollTop),
      keydown: (/** @type {KeyboardEvent} */ event) => this.press(event),
    });
    this.refusal = el("p", { class: "caution", role: "alert", hidden: true });
    this.effects = el("div", { class: "effects", tabindex: 0 });
    this.element = el(
      "section",
      { class: "editor", "aria-label": say("editor"), hidden: true },
      el(
        "div",
        { class: "tools" },
        this.menu,
        button("+", create, say("new-file")),
        el("span", { class: "pager" }, buttons),
      ),
      el("div", { class: "source" }, this.gutter, this.text),
      this.refusal,
      this.effects,
    );
    addEventListener("beforeunload", (event) => this.isAhead && event.preventDefault());
  }

  /** @param {string} [name] the default is the file that was open last @param {number} [line] */
  open(name, line) {
    const { files, overview } = this.workbench.state;
    const usual = files.find((file) => file.is_read && /\.(md|txt|rules)$/i.test(file.name)) ?? files[0];
    const wanted = name || this.name || usual.name;
    return this.inTurn(async () => {
      await this.send();
      if (wanted !== this.name || this.element.hidden) this.before = overview;
      await this.load(wanted);
      this.element.hidden = false;
      this.show(this.workbench.state);
      this.goTo(line);
    });
  }

  close() {
    this.element.hidden = true;
  }

  /** @param {string} name */
  save(name) {
    return this.inTurn(async () => {
      await this.send();
      await this.workbench.act("save", { name }, say("done-save", { name }));
    });
  }

  /** @param {string} name */
  discard(name) {
    return this.inTurn(async () => {
      await this.workbench.act("discard", { name }, say("done-discard", { name }));
      if (name === this.name) await this.load(name);
    });
  }

  /** @param {State} state */
  show(state) {
    if (this.element.hidden) return;
    const file = state.files.find(({ name }) => name === this.name);
    const names = [...(file ? [] : [this.name]), ...state.files.map(({ name }) => name)];
    const options = names.map((name) => el("option", { value: name, selected: name === this.name }, name));
    fill(this.menu, options);
    const errors = state.overview.models.filter((model) => model.files.includes(this.name)).flatMap((it) => it.errors);
    fill(
      this.effects,
      el("h2", {}, say(state.faults.length + errors.length > 0 ? "errors" : "changed-verdicts")),
      file?.is_read === false && note(say("not-read")),
      state.faults.length > 0 && faultList(this.workbench, state.faults),
      errors.map((error) => el("p", { class: "faults" }, error)),
      state.faults.length + errors.length === 0 && changedVerdicts(this.before, state.overview),
    );
    this.showStatus();
    // Another program, a repair or an undo has changed the file.
    if ((file?.version ?? null) !== this.version) this.inTurn(() => this.follow());
  }

  showStatus() {
    const { drafts, overview, faults } = this.workbench.state;
    this.saving.disabled = this.discarding.disabled = !this.isAhead && !drafts.includes(this.name);
    const marks = verdictsByLine(overview, this.name);
    for (const fault of faults.filter((it) => it.location?.file === this.name))
      marks.set(fault.location?.line, { verdict: "error", message: describe(fault) });
    const numbers = this.text.value.split("\n").map((text, at) => {
      const mark = marks.get(at + 1);
      const number = el("span", { title: mark?.message }, mark && sign(mark.verdict), String(at + 1));
      return el("div", { class: mark?.verdict, "data-text": text }, number);
    });
    fill(this.gutter, numbers);
    this.gutter.scrollTop = this.text.scrollTop;
  }

  typed() {
    this.isAhead = true;
    this.showStatus();
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.inTurn(() => this.send()), PAUSE);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (!(event.ctrlKey || event.metaKey) || event.key !== "s") return;
    event.preventDefault();
    this.save(this.name);
  }

  /** A failure is shown, and the text stays as it was typed. @param {() => Promise<void>} exchange */
  inTurn(exchange) {
    this.turn = this.turn.then(exchange).catch((error) => {
      if (this.element.hidden) return this.workbench.bar.complain(error);
      fill(this.refusal, wordsFor(error));
      this.refusal.hidden = false;
      this.menu.value = this.name;
    });
    return this.turn;
  }

  async send() {
    if (!this.isAhead) return;
    const text = this.text.value;
    this.version = (await post("draft", { name: this.name, version: this.version, text })).version;
    this.isAhead = text !== this.text.value;
    this.refusal.hidden = true;
    this.showStatus();
  }

  async follow() {
    const file = this.isAhead ? undefined : await get("file", { name: this.name });
    if (file && !this.isAhead && file.version !== this.version) this.take(this.name, file);
  }

  /** @param {string} name */
  async load(name) {
    this.take(name, await get("file", { name }));
  }

  /** @param {string} name @param {{ text: string, version: string | null }} file */
  take(name, { text, version }) {
    const scrolled = name === this.name ? this.text.scrollTop : 0;
    Object.assign(this, { name, version, isAhead: false });
    this.text.value = text;
    this.text.setSelectionRange(0, 0);
    this.text.scrollTop = scrolled;
    this.refusal.hidden = true;
    this.showStatus();
  }

  /** @param {number} [line] */
  goTo(line) {
    this.text.focus({ preventScroll: true });
    if (!line) return;
    const lines = this.text.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    this.text.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    const row = /** @type {HTMLElement | undefined} */ (this.gutter.children[line - 1]);
    this.text.scrollTop = (row?.offsetTop ?? 0) - this.text.clientHeight / 2;
  }
}
