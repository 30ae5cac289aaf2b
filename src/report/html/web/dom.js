// Building blocks of every view. Strings only ever become text nodes or attribute values here, never markup.

/** Each verdict has a sign of its own, so that none depends on its colour. @type {Record<string, string>} */
const SIGNS = {
  violation: "✕",
  "needs-review": "?",
  unknown: "…",
  "non-violation": "○",
  warning: "!",
  waived: "W",
  compensated: "±",
  satisfied: "✓",
  excepted: "§",
  manual: "M",
  "not-triggered": "–",
  error: "∅",
};
/** Gravest first. */
export const VERDICTS = Object.keys(SIGNS);
/** How many entries of a list are shown at first, and how many are printed. */
const FIRST_ENTRIES = 12;
const PRINTED_ENTRIES = 500;

/** @type {Record<string, string>} */
let wording = {};

/** @param {Record<string, string>} words */
export function useWords(words) {
  wording = words;
}

/** @param {string} key @param {string} otherwise */
export function sayOr(key, otherwise) {
  return Object.hasOwn(wording, key) ? wording[key] : otherwise;
}

/** @param {string} key @param {Record<string, string | number>} values */
export function say(key, values = {}) {
  return sayOr(key, key).replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString(wording.language));
}

/**
 * An attribute whose value is a function is a listener, and one that is false or absent is left off.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} attributes
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  append(element, children);
  return element;
}

/** @param {Element} parent @param {Child} child */
export function append(parent, child) {
  if (Array.isArray(child)) child.forEach((one) => append(parent, one));
  else if (child) parent.append(child);
}

/** @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
  parent.replaceChildren();
  append(parent, children);
}

/** @param {string} text @param {() => unknown} click @param {string} [name] for a button that shows only a sign */
export function button(text, click, name) {
  return el("button", { type: "button", click, "aria-label": name, title: name }, text);
}

/** @param {string} verdict */
export function sign(verdict) {
  return el("span", { class: `sign ${verdict}`, "aria-hidden": "true" }, SIGNS[verdict]);
}

/** @param {string} verdict */
export function badge(verdict) {
  return el("span", { class: `badge ${verdict}` }, sign(verdict), say(`verdict-${verdict}`));
}

/** @param {Child[]} children */
export function note(...children) {
  return el("p", { class: "note" }, children);
}

/** @param {string} path */
export function baseName(path) {
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
}

/** @param {Place | null | undefined} place */
export function where(place) {
  return place && el("span", { class: "where", title: place.file }, `${baseName(place.file)}:${place.line}`);
}

/** @param {Child[]} headings @param {Child} rows */
export function table(headings, rows) {
  const head = el(
    "thead",
    {},
    el(
      "tr",
      {},
      headings.map((heading) => el("th", { scope: "col" }, heading)),
    ),
  );
  return el("table", {}, head, el("tbody", {}, rows));
}

/**
 * Puts the first entries into `list`, and returns what offers the rest. Only what is shown is ever built.
 * @template Item
 * @param {Context} context @param {Element} list @param {Item[]} items @param {(item: Item) => Element} render
 */
export function paged(context, list, items, render, first = FIRST_ENTRIES) {
  const rest = el("p", { class: "rest" });
  let shown = 0;
  /** @param {number} count */
  const extend = (count) => {
    const added = items.slice(shown, shown + count).map(render);
    shown += added.length;
    append(list, added);
    const left = { count: items.length - shown };
    const more = () =>
      (extend(Math.max(shown, 4 * first))[0].querySelector("a") ?? rest.querySelector("button"))?.focus();
    fill(rest, left.count > 0 && (context.isPrint ? say("not-printed", left) : button(say("show-more", left), more)));
    return added;
  };
  extend(context.isPrint ? Math.max(first, PRINTED_ENTRIES) : first);
  return rest;
}

/** @type {Promise<unknown>} */
let lastPress = Promise.resolve();
addEventListener("pointerdown", ({ button: which, target }) => {
  // A menu that opens swallows the release.
  if (which !== 0 || (target instanceof Element && target.closest("select"))) return;
  const over = new AbortController();
  lastPress = new Promise((resolve) => over.signal.addEventListener("abort", () => setTimeout(resolve)));
  for (const end of ["pointerup", "pointercancel", "contextmenu", "blur"])
    addEventListener(end, () => over.abort(), { signal: over.signal });
});

/** Waits for the click under way, if any. An element that is replaced between press and release would not get it. */
export function clickDone() {
  return lastPress;
}
