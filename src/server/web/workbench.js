// Puts the report on the page with the workbench's hooks, and keeps it current.

import { mount } from "../../report/html/web/app.js";
import { button, clickDone, el, fill, say, useWords } from "../../report/html/web/dom.js";
import { address, currentRoute } from "../../report/html/web/route.js";
import { get, isOvertaken, post, states, takeToken } from "./api.js";
import { AskPage } from "./ask.js";
import { Bar } from "./bar.js";
import { Repairs, waive } from "./decisions.js";
import { acceptDrops } from "./drop.js";
import { Editor } from "./editor.js";

const root = /** @type {HTMLElement} */ (document.getElementById("report"));

export class Workbench {
  /** @param {State} state */
  constructor(state) {
    this.state = state;
    /** Of the present state. @type {Map<number, Promise<Detail>>} */
    this.details = new Map();
    const words = { ...state.overview.words, ...state.words };
    useWords(words);
    document.documentElement.lang = words.language;
    this.bar = new Bar(this);
    this.editor = new Editor(this);
    this.repairs = new Repairs(this);
    const asking = new AskPage(this);
    this.report = mount(
      root,
      { overview: { ...state.overview, words }, detail: (at) => this.detail(at) },
      {
        answer: (question, yes) => this.act("answer", { question, yes }, say("done-answer")),
        repair: (target) => this.repairs.confirm(target),
        waive: (target) => waive(this, target),
        panel: (model, stage) => this.equip(model, stage),
        pages: { ask: { title: say("ask"), render: (context, route) => asking.render(context, route) } },
      },
    );
    root.querySelector("header nav")?.after(this.bar.tools);
    root.querySelector("header")?.after(this.bar.notices);
    document.body.append(this.editor.element, this.bar.toast);
    acceptDrops(this);
    this.show(state);
  }

  /** @param {State} state */
  show(state) {
    if (state.overview.words.language !== document.documentElement.lang) return location.reload();
    if (state !== this.state) this.details = new Map();
    this.state = state;
    document.title = `${state.folder} – abide`;
    this.bar.show(state);
    this.editor.show(state);
    // While a rule is half typed, the last verdicts stay in sight, but plainly out of date.
    this.setStale(state.faults.length > 0);
    if (state.faults.length === 0) this.render();
  }

  render() {
    return this.report.update({ overview: this.state.overview, detail: (at) => this.detail(at) });
  }

  /** @param {boolean} isStale */
  setStale(isStale) {
    root.querySelector("main")?.toggleAttribute("inert", isStale);
  }

  /** @param {number} at @returns {Promise<Detail>} */
  detail(at) {
    const { revision, overview, faults } = this.state;
    overview.repairs_sought = this.repairs.isSought();
    // What was asked of an old state is never shown, since the next one is drawn in its place.
    const never = new Promise(() => {});
    const fetched = () =>
      get("model", { revision, at: String(at) }).catch((error) => {
        if (!isOvertaken(error)) this.bar.complain(error);
        this.details.delete(at);
        return never;
      });
    const detail = this.details.get(at) ?? (faults.length > 0 ? never : fetched());
    this.details.set(at, detail);
    return detail;
  }

  /**
   * Puts buttons above each drawing, and nothing below it.
   * @param {Summary} model @param {import("../../report/html/web/stage.js").Stage} stage
   */
  equip(model, stage) {
    this.repairs.seekSoon(model);
    const edit = async () => {
      const place = (await this.shownFinding(model))?.location;
      const own = [place?.file, ...model.files].find((file) => this.state.files.some(({ name }) => name === file));
      await this.editor.open(own, own === place?.file ? place?.line : undefined);
    };
    const ask = el("a", { class: "button", href: address({ page: "ask", model: model.files[0] }) }, say("ask-about"));
    const tools = el("span", { class: "model-tools" }, button(say("edit-source"), edit), ask);
    stage.tools.lastElementChild?.before(tools);
    return null;
  }

  /** The finding that the address names. @param {Summary} model */
  async shownFinding(model) {
    const [{ overview }, route] = [this.state, currentRoute()];
    const at = overview.models.indexOf(model);
    const results = at < 0 ? [] : (await this.detail(at)).results;
    const outcome = results.find(({ check }) => overview.checks[check].name === route.check);
    const finding = outcome?.findings.at(Number(route.finding ?? 1) - 1) ?? outcome?.findings.at(0);
    return finding && Object.assign(finding, { verdict: finding.verdict ?? outcome?.verdict });
  }

  /** Changes something, and says how it went. @param {string} path @param {object} body @param {string} done */
  async act(path, body, done) {
    try {
      await post(path, body);
      this.bar.tell(done);
      return true;
    } catch (error) {
      this.bar.complain(error);
      return false;
    }
  }
}

async function start() {
  takeToken();
  addEventListener("hashchange", () => takeToken() && location.reload());
  /** @type {Workbench | undefined} */
  let workbench;
  for await (const news of states()) {
    await clickDone();
    if (!(news instanceof Error)) {
      if (workbench) workbench.show(news);
      else workbench = new Workbench(news);
    } else if (workbench) {
      workbench.bar.showOffline(news);
      workbench.setStale(true);
    } else {
      fill(root, el("p", { class: "waiting", role: "alert" }, news.message));
    }
  }
}

start();
