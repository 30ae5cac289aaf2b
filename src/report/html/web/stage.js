// The sheets of a model and of the processes that it calls, one in view at a time.

import { Board, enlist, parsed } from "./board.js";
import { baseName, button, el, say } from "./dom.js";

const ZOOM_STEP = 1.25;

/** @typedef {import("./board.js").Spot} Spot */

export class Stage {
  /** @param {Sheet[]} sheets at least one @param {(spot: Spot) => void} [pick] */
  constructor(sheets, pick) {
    this.sheets = sheets;
    this.pick = pick;
    /** Those built so far. @type {Map<number, Board>} */
    this.boards = new Map();
    /** The sheets that show each element. @type {Map<string | null, number[]>} */
    this.homes = new Map();
    sheets.forEach((sheet, at) => parsed(sheet).ids.forEach((id) => enlist(this.homes, id, at)));
    /** What is done to each board as it is built. @type {((board: Board) => void)[]} */
    this.decorations = [];
    this.current = 0;
    /** @type {() => void} */
    const change = () => this.show(this.menu.selectedIndex);
    this.menu = el(
      "select",
      { "aria-label": say("drawings"), change },
      sheets.map((_, at) => el("option", {}, this.title(at))),
    );
    this.remark = el("span", { class: "tag" }, say("arranged"));
    this.floor = el("div");
    this.legend = el("p", { class: "legend" });
    const zoom = (/** @type {number | undefined} */ factor) => () => this.board(this.current).zoom(factor);
    const zooms = [
      button("−", zoom(1 / ZOOM_STEP), say("zoom-out")),
      button("+", zoom(ZOOM_STEP), say("zoom-in")),
      button(say("zoom-fit"), zoom(undefined)),
    ];
    const name = sheets.length > 1 ? this.menu : el("b", {}, this.title(0));
    this.tools = el("div", { class: "tools" }, name, this.remark, el("span", { class: "pager" }, zooms));
    this.element = el("div", { class: "stage" }, this.tools, this.floor, this.legend);
  }

  /** @param {number} at */
  title(at) {
    const { title, file } = this.sheets[at];
    const own = title || (this.sheets[at - 1]?.file === file ? say("diagram-number", { number: at + 1 }) : "");
    return own && file !== this.sheets[0].file ? `${own} (${baseName(file)})` : own || baseName(file);
  }

  /** @param {number} at */
  board(at) {
    let board = this.boards.get(at);
    if (!board) {
      board = new Board(this.sheets[at], this.title(at));
      board.element.hidden = true;
      this.boards.set(at, board);
      this.floor.append(board.element);
      this.listen(board);
      for (const decorate of this.decorations) decorate(board);
    }
    return board;
  }

  /** Changes each board, whether it is built already or later. @param {(board: Board) => void} decoration */
  decorate(decoration) {
    this.decorations.push(decoration);
    this.boards.forEach(decoration);
  }

  /** A click goes to the hook, or without one opens a collapsed subprocess. @param {Board} board */
  listen(board) {
    for (const spot of [...board.spots.values()].flat()) {
      const inside = this.sheets.findIndex((sheet) => sheet.subject === spot.id && sheet.file === board.sheet.file);
      const opens = inside >= 0 && spot.group.matches(".node") && this.sheets[inside] !== board.sheet;
      if (!spot.group.matches(".node, .pool, .edge") || !(this.pick || opens)) continue;
      const act = () => (this.pick ? this.pick(spot) : this.show(inside));
      spot.group.setAttribute("role", "button");
      spot.group.setAttribute("tabindex", "0");
      spot.group.addEventListener("click", act);
      spot.group.addEventListener("keydown", (event) => event.key === "Enter" && act());
    }
  }

  /** @param {number} at */
  show(at) {
    const shown = this.board(at);
    for (const board of this.boards.values()) board.element.hidden = board !== shown;
    this.current = this.menu.selectedIndex = at;
    this.remark.hidden = !shown.sheet.is_arranged;
  }

  /**
   * Ids repeat from file to file, so the place of the element, or of a step beside it, picks among them.
   * @param {string | null} element @param {Place | null} [near]
   * @returns {Spot | undefined}
   */
  find(element, near) {
    // The condition of a step is drawn with that step.
    const id = this.homes.has(element) ? element : element?.replace(/ condition$/, "");
    const homes = id ? this.homes.get(id) : undefined;
    if (!id || !homes) return undefined;
    const nearby = homes.filter((at) => this.sheets[at].file === near?.file);
    // Where a file's own diagram lacks some elements, the one that was made up has them all.
    const home = nearby.find((at) => this.sheets[at].is_arranged) ?? nearby[0] ?? homes[0];
    return this.board(home).spot(id, near?.line);
  }

  /** Brings an element into view, also if the stage is about to be put on the page. @param {Spot | undefined} spot */
  reveal(spot) {
    this.show(spot ? this.sheets.indexOf(spot.board.sheet) : this.current);
    if (this.element.isConnected) spot?.reveal();
    else requestAnimationFrame(() => spot?.reveal());
  }

  /** Shows the reader an element that they asked for. @param {Spot | undefined} spot */
  point(spot) {
    this.element.querySelectorAll(".pointed").forEach((part) => part.classList.remove("pointed"));
    spot?.mark("pointed");
    this.reveal(spot);
    this.floor.scrollIntoView({ block: "nearest" });
  }

  /** Says below the drawing what a pin means. @param {string} name @param {string} text @param {string} meaning */
  explain(name, text, meaning = say(`key-${name}`)) {
    if (this.legend.getElementsByClassName(name).length > 0) return;
    this.legend.append(el("span", {}, el("span", { class: `key ${name}`, "aria-hidden": "true" }, text), meaning));
  }

  /** Marks elements by outline and by a sign. @param {(Spot | undefined)[]} spots @param {string} name @param {string} text */
  flag(spots, name, text) {
    for (const spot of new Set(spots)) {
      if (!spot) continue;
      const isPinned = spot.group.matches(".culprit, .involved, .pattern, .trigger, .discharge");
      spot.mark(name);
      if (name === "culprit" || !spot.group.matches(".edge"))
        spot.pin(text, name, "end", { shift: isPinned ? -20 : 0 });
      if (spot.passage) spot.passage.append(el("span", { class: `key ${name}`, title: say(`key-${name}`) }, text));
      this.explain(name, text);
    }
  }
}
