// Narrowing the overview by words, regulation and verdict.

import { el, note, say } from "./dom.js";
import { groupOf, groupTitle, verdictOf } from "./route.js";

/** @typedef {(model: Summary, check: number, headline?: Headline) => boolean} Sieve */

/**
 * Whether a result passes the filters. Each word must stand in its model, its rule, or what is said about it.
 * @param {Context} context
 * @returns {Sieve}
 */
export function sieve({ overview, filters }) {
  const words = filters.search.toLowerCase().split(/\s+/).filter(Boolean);
  const inGroup = overview.checks.map((check) => !filters.group || groupOf(check) === filters.group);
  const lacking = overview.checks.map((check) => {
    const text = [check.name, check.article, check.regulation, check.summary].join(" ").toLowerCase();
    return words.filter((word) => !text.includes(word));
  });
  /** @type {Map<Summary, { files: string, said: string[] }>} */
  const texts = new Map(words.length > 0 ? overview.models.map((model) => [model, searchText(model)]) : []);
  return (model, check, headline) => {
    const verdict = headline?.verdict ?? verdictOf(overview, model, check);
    if (filters.onlyNew && !(headline ? [headline] : model.headlines).some((it) => it.check === check && it.new > 0))
      return false;
    if (!verdict || !inGroup[check] || (filters.verdict && verdict !== filters.verdict)) return false;
    const text = texts.get(model);
    return lacking[check].every((word) => text?.files.includes(word) || text?.said[check]?.includes(word));
  };
}

/** @param {Summary} model */
function searchText(model) {
  /** @type {string[]} */
  const said = [];
  for (const { check, message } of model.headlines) said[check] = `${said[check] ?? ""} ${message.toLowerCase()}`;
  for (const { asks, holds_up } of model.questions) {
    const asked = ` ${asks.join(" ").toLowerCase()}`;
    for (const [check] of holds_up) said[check] += asked;
  }
  return { files: model.files.join(" ").toLowerCase(), said };
}

/** @param {Filters} filters */
export function isNarrowed(filters) {
  return Boolean(filters.search.trim() || filters.group || filters.verdict || filters.onlyNew);
}

/** @param {Context} context @param {() => void} refresh */
export function filterBar({ overview, filters, isPrint }, refresh) {
  if (isPrint) {
    const chosen = [
      filters.search,
      filters.group,
      filters.verdict && say(`verdict-${filters.verdict}`),
      filters.onlyNew && say("only-new"),
    ];
    return isNarrowed(filters) && note(say("filtered", { filters: chosen.filter(Boolean).join(", ") }));
  }
  /** @param {"search" | "group" | "verdict"} name */
  const change = (name) => (/** @type {{ target: HTMLInputElement }} */ event) => {
    filters[name] = event.target.value;
    refresh();
  };
  /** @param {"group" | "verdict"} name @param {string} label @param {Iterable<string[]>} choices */
  const menu = (name, label, choices) => {
    const options = [["", say("all")], ...choices];
    const list = options.map(([value, text]) => el("option", { value, selected: value === filters[name] }, text));
    return el("label", {}, label, el("select", { name, change: change(name) }, list));
  };
  const toggle = () => {
    filters.onlyNew = !filters.onlyNew;
    refresh();
  };
  const field = { type: "search", value: filters.search, placeholder: say("search-hint"), input: change("search") };
  return el(
    "div",
    { class: "filters", role: "search", "aria-label": say("filters") },
    el("label", { class: "wide" }, say("search"), el("input", field)),
    menu("group", say("regulation"), new Map(overview.checks.map((check) => [groupOf(check), groupTitle(check)]))),
    menu(
      "verdict",
      say("verdict"),
      overview.verdicts.map((verdict) => [verdict, say(`verdict-${verdict}`)]),
    ),
    overview.baseline &&
      el("label", {}, el("input", { type: "checkbox", checked: filters.onlyNew, change: toggle }), say("only-new")),
  );
}
