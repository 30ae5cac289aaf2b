// Addresses within the report, and the names that its links show.

import { el, say, sayOr } from "./dom.js";

/** @returns {Route} */
export function currentRoute() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** @param {Route} route */
export function address(route) {
  return `#${new URLSearchParams(Object.entries(route).filter(([, value]) => value))}`;
}

/** @param {Summary} model @param {Check} [check] */
export function addressOf(model, check, finding = 0) {
  return address({ model: model.files[0], check: check?.name, finding: finding ? String(finding + 1) : "" });
}

/** @param {Summary} model */
export function modelLink(model) {
  return el("a", { href: addressOf(model), class: "path" }, model.title);
}

/** The regulation or the family of checks. @param {Check} check */
export function groupOf(check) {
  return check.name.split("/")[0];
}

/** @param {Check} check */
export function groupTitle(check) {
  return check.regulation ?? sayOr(`group-${groupOf(check)}`, groupOf(check));
}

/** @param {Check} check */
export function citation({ article }) {
  return article && el("span", { class: "article" }, say("article", { article }));
}

/** @param {Overview} overview @param {Summary} model @param {number} check @returns {string | undefined} */
export function verdictOf(overview, model, check) {
  return overview.verdicts[model.cells[check] - 1];
}
