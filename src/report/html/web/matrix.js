// Provisions by models, and the counts for each regulation.

import { badge, baseName, button, el, fill, note, say, sign, table, VERDICTS } from "./dom.js";
import { isNarrowed } from "./filters.js";
import { addressOf, citation, groupOf, groupTitle, verdictOf } from "./route.js";

/** How many models stand side by side, and how many such blocks are printed. */
const COLUMNS = 20;
const PRINTED_BLOCKS = 5;
/** Up to this many, the names of the models lie flat. */
const FLAT_COLUMNS = 4;
/** The verdicts that do not tell whether the situation occurs, or tell that it does not. */
const UNTRIGGERED = new Set(["not-triggered", "unknown"]);
/** @type {Record<string, [down: number, right: number]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** For each check, how many models have each verdict. @param {Overview} overview */
export function tally({ checks, models, verdicts }) {
  const counts = checks.map(() => verdicts.map(() => 0));
  for (const { cells } of models) cells.forEach((cell, check) => cell && counts[check][cell - 1]++);
  return counts;
}

/** @param {number[]} numbers */
export function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

/** @param {Overview} overview */
export function countsSection(overview) {
  const counts = tally(overview);
  const columns = VERDICTS.filter((verdict) => ["violation", "satisfied", ...overview.verdicts].includes(verdict));
  const groups = new Map(overview.checks.map((check) => [groupOf(check), check]));
  const rows = [...groups].map(([group, sample]) => {
    const own = counts.filter((_, check) => groupOf(overview.checks[check]) === group);
    const each = columns.map((verdict) => sum(own.map((row) => row[overview.verdicts.indexOf(verdict)] ?? 0)));
    const triggered = sample.regulation ? sum(each.filter((_, at) => !UNTRIGGERED.has(columns[at]))) : undefined;
    const cells = [sum(each), triggered, ...each].map((count) =>
      el("td", { class: !count && "zero" }, `${count ?? ""}`),
    );
    return el("tr", {}, el("th", { scope: "row" }, groupTitle(sample)), cells);
  });
  const headings = [say("regulation"), say("results"), say("triggered"), ...columns.map(badge)];
  const body = el("div", { class: "scroll counts", tabindex: 0 }, table(headings, rows));
  return el("section", { class: "card", id: "counts" }, el("h2", {}, say("counts")), note(say("counts-note")), body);
}

/** @param {Context} context @param {import("./filters.js").Sieve} passes */
export function matrixSection(context, passes) {
  const { overview, filters } = context;
  const idle = overview.verdicts.indexOf("not-triggered") + 1;
  /** For each check that passes the filters, whether some model triggers it. @type {boolean[]} */
  const isLive = [];
  const models = overview.models.filter((model) => {
    const passing = model.cells.map((_, check) => check).filter((check) => passes(model, check));
    for (const check of passing) isLive[check] ||= model.cells[check] !== idle;
    return passing.length > 0;
  });
  const gravest = new Map(models.map((model) => [model, Math.min(...model.cells.filter(Boolean))]));
  models.sort((one, other) => (gravest.get(one) ?? 0) - (gravest.get(other) ?? 0));
  const groups = overview.checks.map(groupOf);
  const worst = tally(overview).map((counts) => counts.findIndex(Boolean));
  const ordered = isLive.flatMap((_, check) => [check]);
  ordered.sort(
    (one, other) => groups.indexOf(groups[one]) - groups.indexOf(groups[other]) || worst[one] - worst[other],
  );
  const idleCount = isNarrowed(filters) ? 0 : isLive.filter((live) => !live).length;
  const [body, range] = [el("div"), el("span", { role: "status" })];
  let first = 0;

  const blockAt = (/** @type {number} */ start) => {
    const checks = ordered.filter((check) => isLive[check] || filters.idle || idleCount === 0);
    return block(overview, checks, models.slice(start, start + COLUMNS));
  };
  const turn = (/** @type {number} */ by) => {
    if (first + by >= 0 && first + by < models.length) first += by;
    fill(
      range,
      say("model-range", { first: first + 1, last: Math.min(first + COLUMNS, models.length), count: models.length }),
    );
    fill(body, models.length > 0 ? blockAt(first) : note(say("no-match")));
  };
  turn(0);
  if (context.isPrint) {
    for (let start = COLUMNS; start < Math.min(models.length, COLUMNS * PRINTED_BLOCKS); start += COLUMNS)
      body.append(blockAt(start));
    const count = models.length - COLUMNS * PRINTED_BLOCKS;
    if (count > 0) body.append(note(say("not-printed", { count })));
  }
  const toggle = () => {
    filters.idle = !filters.idle;
    turn(0);
  };
  const tools = el(
    "div",
    { class: "tools" },
    idleCount > 0 &&
      el(
        "label",
        {},
        el("input", { type: "checkbox", checked: filters.idle, change: toggle }),
        say("show-idle", { count: idleCount }),
      ),
    models.length > COLUMNS &&
      el(
        "div",
        { class: "pager" },
        button(say("previous"), () => turn(-COLUMNS)),
        range,
        button(say("next"), () => turn(COLUMNS)),
      ),
  );
  const legend = el("p", { class: "legend" }, overview.verdicts.map(badge));
  return el(
    "section",
    { class: "card", id: "matrix" },
    el("h2", {}, say("matrix")),
    note(say("matrix-note")),
    legend,
    tools,
    body,
  );
}

/** @param {Overview} overview @param {number[]} checks @param {Summary[]} models */
function block(overview, checks, models) {
  /** @type {(HTMLElement | undefined)[][]} */
  const links = [];
  const rows = checks.map((at, row) => {
    const check = overview.checks[at];
    links[row] = models.map((model) => {
      const verdict = verdictOf(overview, model, at);
      if (!verdict) return undefined;
      const name = `${say(`verdict-${verdict}`)}: ${check.name}, ${model.title}`;
      return el("a", { href: addressOf(model, check), tabindex: -1, "aria-label": name, title: name }, sign(verdict));
    });
    const opens = row === 0 || groupOf(overview.checks[checks[row - 1]]) !== groupOf(check);
    const heading = el(
      "th",
      { scope: "row" },
      el("b", {}, check.name),
      citation(check),
      el("small", {}, check.summary),
    );
    return [
      opens && el("tr", { class: "group" }, el("th", { colspan: models.length + 1 }, groupTitle(check))),
      el(
        "tr",
        {},
        heading,
        links[row].map((link) => el("td", {}, link)),
      ),
    ];
  });
  links.flat().find(Boolean)?.setAttribute("tabindex", "0");
  const names = models.map((model) => el("a", { href: addressOf(model), title: model.title }, baseName(model.title)));
  const keydown = (/** @type {KeyboardEvent} */ event) => moveFocus(links, event);
  const manner = models.length > FLAT_COLUMNS ? "upright" : "flat";
  return el("div", { class: `scroll matrix ${manner}`, keydown }, table([say("provision"), ...names], rows));
}

/** The matrix is one stop for the Tab key. @param {(HTMLElement | undefined)[][]} links @param {KeyboardEvent} event */
function moveFocus(links, event) {
  const from = /** @type {HTMLElement} */ (event.target);
  let row = links.findIndex((cells) => cells.includes(from));
  if (row < 0 || !Object.hasOwn(ARROWS, event.key) || event.altKey) return;
  event.preventDefault();
  const [down, right] = ARROWS[event.key];
  let column = links[row].indexOf(from);
  do [row, column] = [row + down, column + right];
  while (links[row] && column in links[row] && !links[row][column]);
  const to = links[row]?.[column];
  if (!to) return;
  [from.tabIndex, to.tabIndex] = [-1, 0];
  to.focus();
}
