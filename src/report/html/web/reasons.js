// What stands beside the drawing: the provision, the repair, why the words matched, and what was assumed.

import { button, el, note, say, sayOr, where } from "./dom.js";
import { askLine } from "./overview.js";
import { groupTitle } from "./route.js";

/** More assumptions than this are folded. */
const UNFOLDED_ASSUMPTIONS = 4;

/** @param {string} key @param {Child[]} children */
export function part(key, ...children) {
  return el("section", { class: `reason ${key}-part` }, el("h3", {}, say(key)), children);
}

/** @param {[string, Child][]} pairs those without a value are left off */
export function facts(pairs) {
  return el(
    "dl",
    {},
    pairs.map(([name, value]) => value && [el("dt", {}, name), el("dd", {}, value)]),
  );
}

/** @param {Check} check */
export function provisionPart(check) {
  const summary = check.summary;
  if (!check.regulation) return summary && part("rule", el("blockquote", {}, summary), note(groupTitle(check)));
  const list = facts([
    [say("regulation"), check.regulation],
    [say("edition"), check.edition],
    [say("article-heading"), check.article],
    [say("modality"), sayOr(`modality-${check.modality}`, check.modality ?? "")],
    [say("reading"), check.reading],
  ]);
  return part("provision", summary && el("blockquote", {}, summary), list);
}

/** What a person can do about a finding. @param {Context} context @param {Target} target @param {string} verdict */
export function remedyParts(context, target, verdict) {
  const { hooks, overview } = context;
  const { repair, questions, english_questions, pattern } = target.finding;
  const actions = [
    hooks.repair && repair && button(say("apply-repair"), () => hooks.repair?.(target)),
    hooks.waive && verdict === "violation" && button(say("waive"), () => hooks.waive?.(target)),
  ];
  const advice = repair
    ? [el("p", {}, repair), overview.repairs_sought && note(say("repair-verified"))]
    : note(say(overview.repairs_sought ? "no-repair" : "repair-not-sought"));
  return [
    questions &&
      part(
        "questions",
        questions.map((ask, at) => askLine(context, target.model, [ask, english_questions?.[at] ?? ask])),
        !hooks.answer && note(say("how-to-answer")),
      ),
    pattern && part("pattern", el("p", {}, say(`pattern-${pattern.kind}`))),
    (repair || verdict === "violation") && part("repair", advice, el("p", { class: "actions" }, actions)),
  ];
}

/** @param {Evidence[]} all @param {import("./stage.js").Stage | undefined} stage */
export function evidenceList(all, stage) {
  const entries = all.map(({ label, element, location, act, certain, elsewhere, reasons }) => {
    const click = () => stage?.point(stage.find(element, location));
    return el(
      "li",
      {},
      elsewhere && note(say("match-elsewhere")),
      el("p", {}, el("button", { type: "button", class: "quote", click }, label || element), where(location)),
      el("p", {}, `${say(certain ? "match-certain" : "match-doubtful")} `, el("code", {}, act)),
      !elsewhere &&
        el(
          "ul",
          { class: "grounds" },
          reasons.map((reason) => el("li", {}, reason)),
        ),
    );
  });
  return el("ul", { class: "evidence" }, entries);
}

/** @param {Finding} finding @param {import("./stage.js").Stage | undefined} stage */
export function matchParts({ matches, bindings }, stage) {
  return [
    matches && part("matches", evidenceList(matches, stage)),
    bindings && part("bindings", facts(Object.entries(bindings).map(([name, value]) => [`?${name}`, value]))),
  ];
}

/** @param {Context} context @param {Detail} detail @param {Outcome} [outcome] */
export function assumptionsPart(context, detail, outcome) {
  const period = outcome?.deadline_not_shown;
  const own = [
    ...(outcome?.exceptions ?? []).map((exception) => say("exception", { exception })),
    ...(period ? [say("deadline-not-shown", { period })] : []),
    ...(outcome?.presumed ?? []),
  ];
  const lines = [
    ...own.map((line) => el("li", {}, line)),
    ...detail.assumptions.map((it) => el("li", {}, it.message, where(it.location))),
  ];
  const folded = lines.splice(Math.max(own.length, UNFOLDED_ASSUMPTIONS));
  const summary = el("summary", {}, say("show-more", { count: folded.length }));
  return (
    lines.length > 0 &&
    part(
      "assumptions",
      el("ul", {}, lines),
      folded.length > 0 && el("details", { open: context.isPrint }, summary, el("ul", {}, folded)),
    )
  );
}

/** @param {Outcome | undefined} outcome @param {Finding | undefined} finding */
export function recordParts(outcome, finding) {
  const open = (outcome?.outranked ?? []).map((message) => el("li", {}, message));
  return [
    open.length > 0 && part("outranked", el("ul", {}, open)),
    finding?.fingerprint && part("fingerprint", el("code", {}, finding.fingerprint)),
  ];
}
