// One sheet on the page: its drawing, the text of a use case beside it, and what is marked on both.

import { append, el, say } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";
/** Below this scale a drawing scrolls instead of shrinking, until the reader asks to fit it. */
const LEGIBLE = 0.7;
const LARGEST = 1.1;
/** An element nearer than this to the edge of its pane is moved to the middle. */
const ELBOW_ROOM = 50;
/** Where on a shape a pin sits, as shares of its width and height. @type {Record<string, [number, number]>} */
const CORNERS = { start: [0, 0], end: [1, 0], middle: [0.5, 0.5], foot: [1, 1], below: [0, 1.05] };

/** @type {WeakMap<Sheet, { svg: Element, ids: Set<string | null> }>} */
const parsedSheets = new WeakMap();

/** The drawing is abide's own markup, with every label escaped. @param {Sheet} sheet */
export function parsed(sheet) {
  let known = parsedSheets.get(sheet);
  if (!known) {
    const svg = new DOMParser().parseFromString(sheet.svg, "image/svg+xml").documentElement;
    known = { svg, ids: new Set([...svg.querySelectorAll("[data-id]")].map((group) => group.getAttribute("data-id"))) };
    parsedSheets.set(sheet, known);
  }
  return known;
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Child[]} children */
function drawn(tag, attributes, ...children) {
  const element = /** @type {SVGElement} */ (document.createElementNS(SVG, tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  append(element, children);
  return element;
}

/** One element, where a board shows it. */
export class Spot {
  /** @param {Board} board @param {SVGElement} group */
  constructor(board, group) {
    this.board = board;
    this.group = group;
    this.id = group.dataset.id ?? "";
    /** Its line in the text of a use case. @type {HTMLElement | undefined} */
    this.passage = undefined;
  }

  /** @param {string} name a class of `stage.css` */
  mark(name, isOn = true) {
    for (const part of [this.group, this.passage]) part?.classList.toggle(name, isOn);
    if (isOn) this.board.element.classList.add("is-marked");
  }

  /**
   * Sticks a small label onto the element.
   * @param {string} text @param {string} name its class @param {string} corner one of `CORNERS`
   * @param {{ shift?: number, title?: string }} options
   */
  pin(text, name, corner, { shift = 0, title } = {}) {
    const [x, y, width, height] = (this.group.dataset.at ?? "").split(" ").map(Number);
    const [across, down] = CORNERS[corner];
    // The corners of a gateway's box are empty, and its label may reach into them.
    const drop = down === 0 && this.group.querySelector("path.body") && width === height ? height / 5 : 0;
    const length = Math.max(18, 6.5 * text.length + 8);
    const pin = drawn(
      "g",
      { class: `pin ${name}`, transform: `translate(${x + across * width + shift} ${y + down * height + drop})` },
      title && drawn("title", {}, title),
      drawn("rect", { x: -length / 2, y: -9, width: length, height: 18, rx: 9 }),
      drawn("text", { y: 4 }, text),
    );
    this.board.svg.append(pin);
    return pin;
  }

  /** Scrolls the drawing and the text, but never the page. */
  reveal() {
    for (const part of [this.group, this.passage]) {
      const pane = part?.closest(".pane");
      if (!part || !pane) continue;
      const [own, seen] = [part.getBoundingClientRect(), pane.getBoundingClientRect()];
      if (Math.min(own.left - seen.left, seen.right - own.right) < ELBOW_ROOM)
        pane.scrollLeft += (own.left + own.right - seen.left - seen.right) / 2;
      if (Math.min(own.top - seen.top, seen.bottom - own.bottom) < ELBOW_ROOM)
        pane.scrollTop += (own.top + own.bottom - seen.top - seen.bottom) / 2;
    }
  }
}

export class Board {
  /** @param {Sheet} sheet @param {string} title */
  constructor(sheet, title) {
    this.sheet = sheet;
    this.svg = /** @type {SVGSVGElement} */ (document.importNode(parsed(sheet).svg, true));
    this.width = this.svg.viewBox.baseVal.width;
    this.svg.style.maxWidth = `${this.width * LARGEST}px`;
    this.svg.style.minWidth = `${this.width * LEGIBLE}px`;
    /** @type {Map<string, Spot[]>} */
    this.spots = new Map();
    /** The edges that leave each element. @type {Map<string, Spot[]>} */
    this.exits = new Map();
    for (const group of /** @type {NodeListOf<SVGElement>} */ (this.svg.querySelectorAll("[data-id]"))) {
      const spot = new Spot(this, group);
      if (spot.id) enlist(this.spots, spot.id, spot);
      if (group.classList.contains("edge")) enlist(this.exits, group.dataset.from ?? "", spot);
    }
    const picture = el(
      "div",
      { class: "pane picture", tabindex: 0, role: "group", "aria-label": say("drawing", { title }) },
      this.svg,
    );
    const text = sheet.text.length > 0 && el("div", { class: "pane text", tabindex: 0 }, this.passages());
    this.element = el(
      "figure",
      { class: text ? "board use-case" : "board" },
      el("figcaption", {}, title),
      text,
      picture,
    );
  }

  /** @param {string} id @param {number} [line] tells apart the steps of a use case that share a number */
  spot(id, line) {
    const namesakes = this.spots.get(id);
    return namesakes?.find((spot) => spot.group.dataset.line === String(line)) ?? namesakes?.[0];
  }

  passages() {
    return this.sheet.text.map(({ section, element, line, number, text, depth }, at, all) => {
      const passage = el(
        "p",
        { class: `passage depth-${Math.min(depth, 3)}` },
        number && el("b", {}, number),
        el("span", {}, text),
      );
      const spot = this.spot(element, line);
      if (spot) spot.passage = passage;
      return [section !== all[at - 1]?.section && el("p", { class: "part" }, say(`text-${section}`)), passage];
    });
  }

  /** @param {number | undefined} factor none to fit the whole width */
  zoom(factor) {
    const scale = factor && Math.min(3, Math.max(0.1, (this.svg.getBoundingClientRect().width / this.width) * factor));
    const width = scale ? `${this.width * scale}px` : "";
    Object.assign(this.svg.style, { width, minWidth: width, maxWidth: width || `${this.width * LARGEST}px` });
  }
}

/** @template Key, Item @param {Map<Key, Item[]>} lists @param {Key} key @param {Item} item */
export function enlist(lists, key, item) {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}
