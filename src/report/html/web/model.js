// The page of one model, and of one of its results.

import { badge, el, note, say, sign, where } from "./dom.js";
import { questionRow } from "./overview.js";
import { assumptionsPart, evidenceList, matchParts, part, provisionPart, recordParts, remedyParts } from "./reasons.js";
import { addressOf, citation, modelLink, verdictOf } from "./route.js";
import { Run } from "./run.js";
import { Stage } from "./stage.js";
import { ageTag, waiverLine } from "./triage.js";
import { pinVariables, variableTable } from "./variables.js";

/** A wider drawing gets the whole width of the page, and the reasons go beside its run. */
const WIDE_DRAWING = 1300;

/** @typedef {{ model: Summary, detail: Detail, sheets: Sheet[] }} Opened */

/** @param {Context} context @param {number} at @returns {Promise<Opened>} */
export async function openModel(context, at) {
  const detail = await context.detail(at);
  const called = await Promise.all(detail.calls.map((other) => context.detail(other)));
  return { model: context.overview.models[at], detail, sheets: [detail, ...called].flatMap((it) => it.sheets) };
}

/** @param {Context} context @param {Route} route */
export async function modelPage(context, route) {
  const { overview } = context;
  const at = overview.models.findIndex((model) => model.files.includes(route.model ?? ""));
  if (at < 0) return el("div", {}, el("h1", { tabindex: -1 }, route.model), note(say("missing")));
  const opened = await openModel(context, at);
  const { model } = opened;
  const check = overview.checks.findIndex((it, place) => it.name === route.check && model.cells[place] > 0);
  const questions = el(
    "ul",
    { class: "rows" },
    model.questions.map((question) => questionRow(context, model, question)),
  );
  return el(
    "div",
    {},
    check >= 0 && el("div", { class: "crumbs" }, modelLink(model), neighbours(overview, model, check)),
    check >= 0 ? resultView(context, opened, check, Number(route.finding ?? 1) - 1) : plainView(context, opened, route),
    check < 0 &&
      model.questions.length > 0 &&
      el("section", { class: "card list needs-review" }, el("h2", {}, say("section-needs-review")), questions),
    allResults(context, model, check),
  );
}

/** @param {Context} context @param {Opened} opened */
function stageFor({ hooks }, { model, detail, sheets }) {
  /** @param {import("./board.js").Spot} spot */
  const pick = ({ id, group, board }) => {
    const kind = ["node", "pool", "message"].find((name) => group.classList.contains(name)) ?? "edge";
    hooks.pick?.({
      model,
      file: board.sheet.file,
      element: id,
      label: group.querySelector("title")?.textContent ?? "",
      kind,
    });
  };
  if (sheets.length === 0) return undefined;
  const stage = new Stage(sheets, hooks.pick && pick);
  pinVariables(stage, detail.variables);
  stage.show(0);
  return stage;
}

/** @param {Context} context @param {Opened} opened @param {Route} route */
function plainView(context, opened, route) {
  const { model, detail } = opened;
  const stage = stageFor(context, opened);
  return el(
    "article",
    { class: "card result" },
    el("h1", { tabindex: -1, class: "path" }, model.title),
    [route.check && say("missing"), model.provisional && say("provisional"), ...model.errors].map(
      (text) => text && el("p", { class: "caution" }, text),
    ),
    stage && [stage.element, context.hooks.panel?.(model, stage), variableTable(context, stage, detail.variables)],
    assumptionsPart(context, detail),
  );
}

/** @param {Context} context @param {Opened} opened @param {number} at the check @param {number} nth its finding */
export function resultView(context, opened, at, nth) {
  const { model, detail } = opened;
  const check = context.overview.checks[at];
  const outcome = detail.results.find((it) => it.check === at);
  const findings = outcome?.findings ?? [];
  const finding = findings.at(nth) ?? findings.at(0);
  const verdict = finding?.verdict ?? verdictOf(context.overview, model, at) ?? "";
  const stage = stageFor(context, opened);
  const run = stage && finding && showFinding(stage, finding, check);
  const needsTable = !context.isPrint || finding?.variable;
  const variables = stage && needsTable && variableTable(context, stage, detail.variables, finding?.variable);
  const tabs = findings.map((it, number) => {
    const attributes = {
      href: addressOf(model, check, number),
      class: "chip",
      "aria-current": it === finding && "true",
    };
    return el("a", attributes, say("finding-number", { number: number + 1 }), where(it.location));
  });
  const about = say(verdict === "satisfied" && !check.regulation ? "about-sound" : `about-${verdict}`);
  const reasons = finding
    ? [remedyParts(context, { model, check, finding }, verdict), matchParts(finding, stage)]
    : check.regulation && passParts(stage, check, verdict, outcome);
  return el(
    "article",
    { class: `card result ${verdict}` },
    el(
      context.isPrint ? "h2" : "h1",
      { tabindex: -1 },
      badge(verdict),
      check.name,
      citation(check),
      finding && ageTag(context.overview, verdict, !finding.known),
    ),
    context.isPrint && note(modelLink(model)),
    tabs.length > 1 && el("nav", { class: "chips", "aria-label": say("findings") }, tabs),
    el("p", { class: "message" }, finding?.message ?? about, where(finding?.location), where(finding?.code)),
    waiverLine(finding?.waiver),
    model.provisional && el("p", { class: "caution" }, say("provisional")),
    el(
      "div",
      { class: stage && stage.board(stage.current).width > WIDE_DRAWING && run ? "columns wide" : "columns" },
      stage?.element,
      el("div", { class: "below" }, stage && [run?.element, context.hooks.panel?.(model, stage), variables]),
      el(
        "aside",
        {},
        provisionPart(check),
        reasons,
        assumptionsPart(context, detail, outcome),
        recordParts(outcome, finding),
      ),
    ),
  );
}

/** @param {Stage} stage @param {Finding} finding @param {Check} check */
function showFinding(stage, finding, check) {
  const find = (/** @type {string | null} */ element) => stage.find(element, finding.location);
  const [culprit, cause] = [find(finding.element), (finding.pattern?.elements ?? []).map(find)];
  stage.flag([culprit], "culprit", "!");
  stage.flag(cause, "pattern", "◆");
  stage.flag(
    (finding.elements ?? []).map(find).filter((spot) => spot !== culprit && !cause.includes(spot)),
    "involved",
    "*",
  );
  // What goes wrong with tokens goes wrong at the gateways, so those are stops too.
  const run = finding.trace.length > 0 ? new Run(stage, finding, !check.regulation) : undefined;
  if (culprit) stage.reveal(culprit);
  return run;
}

/**
 * The evidence for a result without findings.
 * @param {Stage | undefined} stage @param {Check} check @param {string} verdict @param {Outcome} [outcome]
 */
function passParts(stage, check, verdict, outcome) {
  const [triggers, discharges] = [outcome?.triggers ?? [], outcome?.discharges ?? []];
  const spots = (/** @type {Evidence[]} */ all) => all.map((it) => stage?.find(it.element, it.location));
  stage?.flag(spots(triggers), "trigger", say("sign-trigger"));
  stage?.flag(spots(discharges), "discharge", "✓");
  stage?.reveal(spots([...triggers, ...discharges])[0]);
  const isKept = verdict === "satisfied";
  return [
    triggers.length > 0
      ? part("triggers", evidenceList(triggers, stage))
      : isKept && part("triggers", note(say("no-single-step"))),
    isKept &&
      part(
        "discharges",
        discharges.length > 0
          ? evidenceList(discharges, stage)
          : note(say(check.modality === "prohibition" ? "no-discharge" : "no-single-step")),
      ),
  ];
}

/** Links to the results before and after this one that have its verdict. @param {Overview} overview @param {Summary} model @param {number} check */
function neighbours(overview, model, check) {
  const alike = overview.models.flatMap((other) =>
    other.cells.flatMap((cell, at) => (cell === model.cells[check] ? [{ other, at }] : [])),
  );
  const own = alike.findIndex(({ other, at }) => other === model && at === check);
  /** @param {number} by @param {string} text */
  const link = (by, text) => {
    const next = alike[own + by];
    return next && el("a", { href: addressOf(next.other, overview.checks[next.at]), class: "chip" }, text);
  };
  const position = say("position", { at: own + 1, count: alike.length });
  return el(
    "nav",
    { class: "pager", "aria-label": say("neighbours") },
    link(-1, say("previous")),
    position,
    link(1, say("next")),
  );
}

/** @param {Context} context @param {Summary} model @param {number} current */
function allResults({ overview }, model, current) {
  const groups = overview.verdicts.map((verdict) => {
    const links = overview.checks.flatMap((check, at) => {
      const attributes = {
        href: addressOf(model, check),
        class: "chip",
        title: check.summary ?? undefined,
        "aria-current": at === current && "true",
      };
      return verdictOf(overview, model, at) === verdict ? [el("a", attributes, check.name)] : [];
    });
    const summary = el(
      "summary",
      {},
      sign(verdict),
      say(`verdict-${verdict}`),
      el("span", { class: "count" }, String(links.length)),
    );
    return (
      links.length > 0 &&
      el("details", { open: verdict !== "not-triggered" }, summary, el("p", { class: "chips" }, links))
    );
  });
  return groups.some(Boolean) && el("section", { class: "card all-results" }, el("h2", {}, say("all-results")), groups);
}
