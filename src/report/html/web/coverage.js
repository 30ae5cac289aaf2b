// What was checked and what was not, and of which files.

import { el, note, paged, say, table } from "./dom.js";

/** What was not checked comes first, since nothing else in the report shows it. */
const COVERAGE_PARTS = /** @type {const} */ (["manual", "left_out", "checked", "exceptions"]);
const FIRST_INPUTS = 200;

/** @param {Context} context */
export function coveragePage({ overview }) {
  const others = overview.checks.filter((check) => !check.regulation);
  const rows = others.map((check) => el("tr", {}, el("td", {}, check.name), el("td", {}, check.summary)));
  return el(
    "div",
    { class: "coverage" },
    el("h1", { tabindex: -1 }, say("coverage")),
    note(say(overview.coverage.length > 0 ? "coverage-note" : "no-regulation")),
    overview.coverage.map(regulationCard),
    rows.length > 0 &&
      el("section", { class: "card" }, el("h2", {}, say("other-checks")), table([say("rule"), say("content")], rows)),
  );
}

/** @param {Coverage} coverage */
function regulationCard(coverage) {
  const parts = COVERAGE_PARTS.map((part) => {
    const rows = coverage[part].map((it) =>
      el(
        "tr",
        {},
        [it.name, it.article, it.text].map((text) => el("td", {}, text)),
      ),
    );
    return [
      el("h3", {}, say(`coverage-${part}`), el("span", { class: "count" }, String(rows.length))),
      rows.length > 0 && table([say("rule"), say("article-heading"), say("content")], rows),
    ];
  });
  const edition = coverage.edition && note(`${say("edition")}: ${coverage.edition}`);
  return el("section", { class: "card" }, el("h2", {}, coverage.title ?? coverage.name), edition, parts);
}

/** @param {Context} context */
export function inputsPage(context) {
  const { inputs, version } = context.overview;
  const list = table([say("file"), say("role"), "SHA-256"], []);
  /** @param {Overview["inputs"][number]} input */
  const row = ({ file, role, sha256 }) =>
    el("tr", {}, el("td", {}, file), el("td", {}, say(`role-${role}`)), el("td", {}, el("code", {}, sha256)));
  const rest = paged(context, list.tBodies[0], inputs, row, context.isPrint ? inputs.length : FIRST_INPUTS);
  return el(
    "div",
    { class: "inputs" },
    el("h1", { tabindex: -1 }, say("inputs")),
    note(say("inputs-note", { version })),
    el("section", { class: "card" }, list, rest),
  );
}
