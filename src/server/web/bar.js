// The workbench's buttons in the header, the notices below it, and the word on how an action went.

import { button, el, fill, say } from "../../report/html/web/dom.js";
import { describe, Refused } from "./api.js";
import { chooser } from "./drop.js";

/** How long a success is shown, in milliseconds. A failure stays until it is closed. */
const SHOWN_FOR = 4000;

/** @typedef {import("./workbench.js").Workbench} Workbench */

export class Bar {
  /** @param {Workbench} workbench */
  constructor(workbench) {
    this.workbench = workbench;
    const undo = () => workbench.act("undo", { revision: workbench.state.revision }, say("done-undo"));
    this.undo = button("", undo);
    this.pulse = el("span", { class: "pulse" });
    const edit = button(say("edit"), () => workbench.editor.open());
    this.tools = el("div", { class: "bench-tools" }, this.pulse, this.undo, chooser(workbench), edit);
    this.notices = el("div", { class: "notices", role: "status" });
    this.toast = el("div", { class: "toast", role: "alert" });
    this.timer = 0;
  }

  /** @param {State} state */
  show({ folder, undo, faults, drafts, overview }) {
    const { workbench } = this;
    this.pulse.classList.remove("offline");
    fill(this.pulse, say("watching", { folder }));
    this.undo.hidden = !undo;
    this.undo.title = undo?.files.join(", ") ?? "";
    fill(this.undo, undo && say(`undo-${undo.kind}`));
    const unsaved = drafts.map((name) => {
      const save = button(say("save"), () => workbench.editor.save(name));
      const discard = button(say("discard"), () => workbench.editor.discard(name));
      const text = el("span", {}, say("unsaved", { name }));
      return el("div", { class: "notice draft" }, text, el("span", { class: "actions" }, save, discard));
    });
    const name = button(say("name-rules"), () => workbench.editor.open("abide.toml"));
    const hints = faults.length === 0 && [
      overview.models.length === 0 && el("div", { class: "notice" }, say("no-models")),
      overview.coverage.length === 0 && el("div", { class: "notice" }, el("span", {}, say("no-rules")), name),
    ];
    const list = el("div", {}, el("b", {}, say("not-checked")), faultList(workbench, faults));
    fill(this.notices, faults.length > 0 && el("div", { class: "notice error" }, list), unsaved, hints);
  }

  /** @param {Error} error */
  showOffline(error) {
    this.pulse.classList.add("offline");
    fill(this.pulse, say("offline"));
    fill(this.notices, el("div", { class: "notice error" }, wordsFor(error)));
  }

  /** @param {string} text */
  tell(text) {
    clearTimeout(this.timer);
    fill(this.toast, el("p", {}, text));
    this.timer = window.setTimeout(() => fill(this.toast), SHOWN_FOR);
  }

  /** @param {unknown} error */
  complain(error) {
    clearTimeout(this.timer);
    const close = button("✕", () => fill(this.toast), say("close"));
    fill(this.toast, el("p", { class: "failed" }, wordsFor(error), close));
  }
}

/** @param {unknown} error */
export function wordsFor(error) {
  return error instanceof Refused ? error.message : say("unreachable");
}

/** Each leads to its line, if its file can be edited. @param {Workbench} workbench @param {Fault[]} faults */
export function faultList({ editor, state }, faults) {
  const entries = faults.map((fault) => {
    const { file, line } = fault.location ?? {};
    const click = () => editor.open(file, line);
    const place = state.files.some(({ name }) => name === file)
      ? el("button", { type: "button", class: "quote", click }, `${file}:${line}`)
      : file && `${file}:${line}`;
    return el("li", {}, place, place && " ", describe(fault));
  });
  return el("ul", { class: "faults" }, entries);
}
