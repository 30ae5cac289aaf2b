// Waivers, and what has changed since the baseline.

import { el, note, paged, say, where } from "./dom.js";

/** The verdicts that someone should act on. Only of these is it news that they are new. */
const FAULTS = new Set(["violation", "needs-review", "unknown", "warning"]);

/** @param {Grant | null | undefined} waiver */
export function waiverLine(waiver) {
  return waiver && el("p", { class: "waiver" }, say("waived-by", { ...waiver }));
}

/** @param {Overview} overview @param {string} verdict @param {boolean} isNew */
export function ageTag({ baseline }, verdict, isNew) {
  return (
    baseline && FAULTS.has(verdict) && el("span", { class: isNew ? "tag new" : "tag" }, say(isNew ? "new" : "known"))
  );
}

/** @param {Overview} overview */
export function baselineNote({ baseline, models }) {
  if (!baseline) return null;
  const counts = { added: 0, known: 0, fixed: baseline.fixed.length };
  for (const headline of models.flatMap((model) => model.headlines).filter((it) => FAULTS.has(it.verdict))) {
    counts.added += headline.new;
    counts.known += headline.count - headline.new;
  }
  return el(
    "p",
    { class: "baseline" },
    say("against-baseline", counts),
    baseline.incomplete && ` ${say("incomplete-baseline")}`,
  );
}

/** @param {Context} context */
export function triageSections(context) {
  const { idle_waivers, baseline } = context.overview;
  /** @template Item @param {string} name @param {Item[]} items @param {(item: Item) => Child} render */
  const section = (name, items, render) => {
    const list = el("ul", { class: "rows plain" });
    const rest = paged(context, list, items, (item) => el("li", {}, render(item)));
    const heading = el("h2", {}, say(`section-${name}`), el("span", { class: "count" }, String(items.length)));
    return items.length > 0 && el("section", { class: `card list ${name}`, id: name }, heading, list, rest);
  };
  return [
    section("idle-waivers", idle_waivers, ({ message, location }) => [message, where(location)]),
    section("fixed", baseline?.fixed ?? [], ({ check, element, site }) => [
      el("b", {}, check),
      " ",
      site.step || element,
      note(site.file),
    ]),
  ];
}
