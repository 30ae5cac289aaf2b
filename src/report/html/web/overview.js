// The first page: violations, then open questions, then what is lawful, each kept apart; then the matrix.

import { button, el, fill, note, paged, say, sign, where } from "./dom.js";
import { filterBar, isNarrowed, sieve } from "./filters.js";
import { countsSection, matrixSection, sum, tally } from "./matrix.js";
import { addressOf, citation, modelLink } from "./route.js";
import { ageTag, baselineNote, triageSections, waiverLine } from "./triage.js";

/** The verdicts that have a list, in the order shown. */
export const LISTED = ["violation", "needs-review", "unknown", "non-violation", "warning", "waived", "compensated"];
/** These lists are shown even if they are empty, since that is news. */
const ALWAYS_LISTED = new Set(["violation", "needs-review", "non-violation"]);
const TILES = [
  "violation",
  "needs-review",
  "unknown",
  "non-violation",
  "warning",
  "waived",
  "satisfied",
  "manual",
  "not-triggered",
];
/** More questions about one step than this are folded. */
const UNFOLDED_QUESTIONS = 3;

/** @typedef {{ model: Summary, headline: Headline } | { model: Summary, question: Question }} Row */

/** @param {Context} context */
export function overviewPage(context) {
  const { overview } = context;
  const body = el("div");
  const refresh = () => {
    const passes = sieve(context);
    const lists = LISTED.map((verdict) => listSection(context, verdict, passes));
    fill(
      body,
      errorSection(context),
      lists,
      triageSections(context),
      countsSection(overview),
      matrixSection(context, passes),
    );
  };
  refresh();
  const regulations = overview.coverage.map(
    ({ name, title, edition }) => `${title ?? name}${edition ? ` (${edition})` : ""}`,
  );
  const scope = [say("scope", { models: overview.models.length, checks: overview.checks.length }), ...regulations];
  const heading = el("h1", { tabindex: -1 }, say("title"));
  return el(
    "div",
    {},
    heading,
    note(scope.join(" · ")),
    tiles(overview),
    baselineNote(overview),
    filterBar(context, refresh),
    body,
  );
}

/** @param {Overview} overview */
function tiles(overview) {
  const counts = tally(overview);
  /** @param {string} verdict @param {number} count @param {string} label */
  const tile = (verdict, count, label) => {
    const click = () => {
      const section = document.getElementById(verdict) ?? document.getElementById("matrix");
      section?.scrollIntoView();
      section?.querySelector("a")?.focus({ preventScroll: true });
    };
    const attributes = { type: "button", class: `tile ${verdict} ${count ? "" : "empty"}`, click };
    return el("button", attributes, el("b", {}, String(count)), el("span", {}, sign(verdict), label));
  };
  const errors = overview.models.filter((model) => !model.cells.some(Boolean)).length;
  const shown = TILES.filter((verdict) => ALWAYS_LISTED.has(verdict) || overview.verdicts.includes(verdict));
  return el(
    "div",
    { class: "tiles" },
    errors > 0 && tile("error", errors, say("section-error")),
    shown.map((verdict) => {
      // A check with a waived finding may be violated elsewhere, and then counts as both.
      const count =
        verdict === "waived"
          ? overview.models.flatMap((model) => model.headlines).filter((it) => it.verdict === verdict).length
          : sum(counts.map((row) => row[overview.verdicts.indexOf(verdict)] ?? 0));
      return tile(verdict, count, say(`${verdict === "needs-review" ? "verdict" : "section"}-${verdict}`));
    }),
  );
}

/** @param {string} verdict @param {number} count @param {Child[]} children */
function section(verdict, count, ...children) {
  const heading = el("h2", {}, sign(verdict), say(`section-${verdict}`), el("span", { class: "count" }, String(count)));
  return el(
    "section",
    { class: `card list ${verdict} ${count ? "" : "empty"}`, id: verdict },
    heading,
    note(say(`about-${verdict}`)),
    children,
  );
}

/** No filter hides these. @param {Context} context */
function errorSection(context) {
  const models = context.overview.models.filter((model) => !model.cells.some(Boolean));
  const list = el("ul", { class: "rows" });
  const rest = paged(context, list, models, (model) => {
    const reasons = model.errors.length > 0 ? model.errors : [say("no-checks")];
    return el(
      "li",
      {},
      el("div", {}, modelLink(model)),
      el(
        "div",
        {},
        reasons.map((reason) => el("p", {}, reason)),
      ),
    );
  });
  return models.length > 0 && section("error", models.length, list, rest);
}

/** @param {Context} context @param {string} verdict @param {import("./filters.js").Sieve} passes */
function listSection(context, verdict, passes) {
  const { overview, filters } = context;
  const isOpen = verdict === "needs-review";
  /** @type {Row[]} */
  const rows = overview.models.flatMap((model) => {
    const alike = new Map(model.headlines.filter((it) => it.verdict === verdict).map((it) => [it.check, it]));
    const questions = isOpen
      ? model.questions.filter((it) => it.holds_up.some(([check]) => passes(model, check, alike.get(check))))
      : [];
    const own = [...alike.values()].filter((it) => !(isOpen && it.is_asked) && passes(model, it.check, it));
    return [...questions.map((question) => ({ model, question })), ...own.map((headline) => ({ model, headline }))];
  });
  if (rows.length === 0 && (filters.verdict ? filters.verdict !== verdict : !ALWAYS_LISTED.has(verdict))) return null;
  const list = el("ul", { class: "rows" });
  const rest = paged(context, list, rows, (row) =>
    "question" in row ? questionRow(context, row.model, row.question) : headlineRow(overview, row.model, row.headline),
  );
  return section(
    verdict,
    rows.length,
    rows.length > 0 ? [list, rest] : el("p", {}, say(isNarrowed(filters) ? "no-match" : "none")),
  );
}

/** @param {Overview} overview @param {Summary} model @param {Headline} headline */
function headlineRow(overview, model, headline) {
  const check = overview.checks[headline.check];
  const { location } = headline;
  const isPlain = location && model.files.length === 1 && location.file === model.files[0];
  const place = isPlain
    ? el("span", { class: "where" }, say("line", { line: String(location.line) }))
    : where(location);
  const count = headline.count > 1 && el("span", { class: "tag" }, say("findings-count", { count: headline.count }));
  return el(
    "li",
    {},
    el(
      "div",
      {},
      el("a", { href: addressOf(model, check, headline.finding), class: "rule" }, check.name),
      citation(check),
      note(check.summary),
    ),
    el(
      "div",
      {},
      el("p", { class: "gist" }, headline.message),
      waiverLine(headline.waiver),
      note(modelLink(model), place, count, ageTag(overview, headline.verdict, headline.new > 0)),
    ),
  );
}

/** @param {Context} context @param {Summary} model @param {Question} question */
export function questionRow(context, model, { step, asks, holds_up }) {
  const rules = holds_up.map(([at, finding]) => {
    const check = context.overview.checks[at];
    return el("a", { href: addressOf(model, check, finding), class: "chip" }, check.name);
  });
  const lines = asks.map((ask) => askLine(context, model, ask));
  const folded = asks.length > UNFOLDED_QUESTIONS && [
    el("p", { class: "ask" }, say("about-step", { step: step ?? "" })),
    el("details", { open: context.isPrint }, el("summary", {}, say("all-questions", { count: asks.length })), lines),
  ];
  return el(
    "li",
    { class: "question" },
    el("div", {}, folded || lines, note(modelLink(model))),
    el("div", {}, note(say("holds-up", { count: rules.length })), el("p", { class: "chips" }, rules)),
  );
}

/** @param {Context} context @param {Summary} model @param {Ask} ask */
export function askLine({ hooks }, model, [shown, key]) {
  const answers = [
    button(say("yes"), () => hooks.answer?.(key, true, model)),
    button(say("no"), () => hooks.answer?.(key, false, model)),
  ];
  return el("p", { class: "ask" }, shown, hooks.answer && el("span", { class: "actions" }, answers));
}
