// Waiving a violation, and finding and applying its repair.

import { button, el, fill, note, say } from "../../report/html/web/dom.js";
import { isOvertaken, post } from "./api.js";
import { wordsFor } from "./bar.js";

/** The length that a waiver is offered with. */
const USUAL_DAYS = 90;
const DAY = 24 * 60 * 60 * 1000;
/** No repair is sought for a state that lasts less than this many milliseconds, as while someone types. */
const SETTLED = 200;

/** @typedef {import("./workbench.js").Workbench} Workbench */

/**
 * It stays open, and says why, if `submit` is refused.
 * @param {string} title @param {Child} content @param {string} [action]
 * @param {(fields: Record<string, FormDataEntryValue>) => Promise<void>} [submit]
 */
function dialog(title, content, action, submit) {
  const failure = el("p", { class: "caution", role: "alert", hidden: true });
  const confirm = el("button", { type: "submit", class: "primary" }, action);
  const send = async (/** @type {Event} */ event) => {
    event.preventDefault();
    confirm.disabled = true;
    try {
      await submit?.(Object.fromEntries(new FormData(form)));
      frame.close();
    } catch (error) {
      fill(failure, wordsFor(error));
      failure.hidden = confirm.disabled = false;
    }
  };
  const cancel = button(say(submit ? "cancel" : "close"), () => frame.close());
  const actions = el("p", { class: "actions" }, cancel, submit && confirm);
  const form = el("form", { submit: send }, el("h2", {}, title), content, failure, actions);
  /** @type {HTMLDialogElement} */
  const frame = el("dialog", { "aria-label": title, close: () => frame.remove() }, form);
  document.body.append(frame);
  frame.showModal();
}

/** @param {Workbench} workbench @param {Target} target */
export function waive({ state: { revision }, bar }, { check, finding }) {
  const day = (/** @type {number} */ ahead) => new Date(Date.now() + ahead * DAY).toISOString().slice(0, 10);
  const owner = el("input", { name: "owner", required: true, value: localStorage.getItem("owner") ?? "" });
  const expires = el("input", { name: "expires", type: "date", required: true, min: day(0), value: day(USUAL_DAYS) });
  const content = [
    el("p", {}, finding.message),
    el("label", {}, say("owner"), owner),
    el("label", {}, say("reason"), el("textarea", { name: "reason", required: true, rows: 3 })),
    el("label", {}, say("expires"), expires),
    note(say("about-waiver")),
  ];
  dialog(say("waive-title", { check: check.name }), content, say("save-waiver"), async (fields) => {
    await post("waive", { ...fields, revision, fingerprint: finding.fingerprint });
    localStorage.setItem("owner", owner.value);
    bar.tell(say("done-waiver"));
  });
}

/** Each repair takes several checks, so only that of the finding in view is sought. */
export class Repairs {
  /** @param {Workbench} workbench */
  constructor(workbench) {
    this.workbench = workbench;
    /** @type {WeakMap<Finding, Offer>} */
    this.offers = new WeakMap();
    /** The views whose search has come to an end, and the one whose search goes on. @type {Set<string>} */
    this.sought = new Set();
    this.pending = "";
  }

  view() {
    return this.workbench.state.revision + location.hash;
  }

  isSought() {
    return this.sought.has(this.view());
  }

  /** @param {Summary} model */
  async seekSoon(model) {
    const [{ workbench }, view] = [this, this.view()];
    if (this.isSought() || this.pending === view) return;
    this.pending = view;
    try {
      const finding = await workbench.shownFinding(model);
      await new Promise((resolve) => setTimeout(resolve, SETTLED));
      if (finding?.verdict !== "violation" || view !== this.view()) return;
      /** @type {Offer} */
      const offer = await post("repair/seek", { revision: workbench.state.revision, fingerprint: finding.fingerprint });
      finding.repair = offer.edits.join(" ");
      this.offers.set(finding, offer);
      this.sought.add(view);
      if (view === this.view()) await workbench.render();
    } catch (error) {
      if (!isOvertaken(error)) workbench.bar.complain(error);
    } finally {
      if (this.pending === view) this.pending = "";
    }
  }

  /** Shows what would change, before anything does. @param {Target} target */
  confirm({ check, finding }) {
    const [{ state, bar }, offer] = [this.workbench, this.offers.get(finding)];
    const title = say("repair-title", { check: check.name });
    const edits = (offer?.edits ?? []).map((edit) => el("p", {}, edit));
    if (!offer?.diff) return dialog(title, [edits, note(say("by-hand"))]);
    const lines = offer.diff.split(/\r?\n/).map((line) => {
      const tag = /^(\+\+\+|---|@@)/.test(line) ? "small" : line[0] === "+" ? "ins" : line[0] === "-" ? "del" : "span";
      return el(tag, {}, line);
    });
    const diff = el("pre", { class: "diff", tabindex: 0 }, lines);
    dialog(title, [edits, diff], say("write-repair"), async () => {
      await post("repair/apply", { revision: state.revision, fingerprint: finding.fingerprint });
      bar.tell(say("done-repair"));
    });
  }
}
