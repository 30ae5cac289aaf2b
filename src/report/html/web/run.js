// A run, marked on the drawing, and stepped through with its tokens.

import { enlist } from "./board.js";
import { button, el, fill, say, where } from "./dom.js";

/** How many edges of a flow chart may lie between two steps of a run, as when one takes the place of another. */
const LONGEST_LEAP = 3;
/** A step that is passed more often than this shows only its last numbers. */
const MOST_NUMBERS = 2;

/** @typedef {import("./board.js").Spot} RunSpot */

export class Run {
  /** @param {import("./stage.js").Stage} stage @param {Finding} finding @param {boolean} showsRoutine */
  constructor(stage, finding, showsRoutine) {
    this.stage = stage;
    this.finding = finding;
    this.spots = finding.trace.map((step) => stage.find(step.element, step.location));
    /** The places in the trace of the steps that the reader stops at. */
    this.stops = finding.trace.flatMap((step, at) => (showsRoutine || step.note || !finding.moves[at][0] ? [at] : []));
    if (this.stops.length === 0) this.stops = finding.trace.map((_, at) => at);
    this.position = 0;
    /** Takes back what the present position has drawn. @type {(() => void)[]} */
    this.undo = [];
    this.status = el("span", { role: "status" });
    this.entries = this.stops.map((at, position) => {
      const { label, element, note, location } = finding.trace[at];
      const attributes = { type: "button", tabindex: -1, click: () => this.go(position) };
      return el(
        "button",
        attributes,
        el("span", { class: "key passed" }, String(position + 1)),
        el("span", {}, label || el("i", {}, element), note && el("em", {}, note)),
        where(location),
      );
    });
    this.list = el(
      "ol",
      { class: "steps" },
      this.entries.map((entry) => el("li", {}, entry)),
    );
    const controls = el(
      "span",
      { class: "pager" },
      button("«", () => this.go(0), say("run-start")),
      button("‹", () => this.go(this.position - 1), say("run-back")),
      button("›", () => this.go(this.position + 1), say("run-on")),
      button("»", () => this.go(Infinity), say("run-end")),
    );
    const keydown = (/** @type {KeyboardEvent} */ event) => this.press(event);
    const bar = el("div", { class: "tools" }, el("h3", {}, say("run")), this.status, controls);
    this.element = el("section", { class: "run", keydown }, bar, this.list);
    stage.explain("passed", "1");
    stage.explain("token", "");
    this.go(Infinity);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { position } = this;
    const to = {
      ArrowLeft: position - 1,
      ArrowUp: position - 1,
      ArrowRight: position + 1,
      ArrowDown: position + 1,
      Home: 0,
      End: Infinity,
    }[event.key];
    if (to === undefined || event.altKey) return;
    event.preventDefault();
    this.go(to);
    if (this.list.contains(document.activeElement)) this.entries[this.position].focus();
  }

  /** @param {number} wanted */
  go(wanted) {
    const position = (this.position = Math.max(0, Math.min(wanted, this.stops.length - 1)));
    this.undo.splice(0).forEach((undo) => undo());
    // The routine steps that follow belong to this stop.
    const end = this.stops[position + 1] ?? this.spots.length;
    const current = this.spots[this.stops[position]];
    const tokens = this.stage.sheets[0].text.length > 0 ? this.followChart(end) : this.followTokens(end);
    for (const [spot, count] of tokens)
      this.pin(spot, count > 1 ? String(count) : "", "token", spot.group.matches(".edge") ? "middle" : "foot");
    /** @type {Map<RunSpot, number[]>} */
    const numbers = new Map();
    this.stops
      .slice(0, position + 1)
      .forEach((at, nth) => this.spots[at] && enlist(numbers, originOf(this.spots[at]), nth + 1));
    for (const [spot, all] of numbers) {
      const text = `${all.length > MOST_NUMBERS ? "… " : ""}${all.slice(-MOST_NUMBERS).join(", ")}`;
      this.pin(spot, text, "passed", "start");
    }
    this.mark(current, "current");
    this.entries.forEach((entry, nth) => {
      entry.tabIndex = nth === position ? 0 : -1;
      entry.ariaCurrent = nth === position ? "step" : null;
      entry.classList.toggle("ahead", nth > position);
    });
    fill(this.status, say("run-position", { at: position + 1, count: this.stops.length }));
    const centre = () => (this.list.scrollTop = this.entries[position].offsetTop - this.list.clientHeight / 2);
    requestAnimationFrame(centre);
    this.stage.reveal(current);
  }

  /** Marks the first steps of a BPMN run, and returns where tokens then lie. @param {number} end */
  followTokens(end) {
    /** @type {Map<string, (RunSpot | undefined)[]>} */
    const held = new Map();
    this.finding.moves.slice(0, end).forEach(([, reached, left], at) => {
      const { location } = this.finding.trace[at];
      const spot = this.spots[at];
      this.mark(spot, "passed");
      this.mark(spot && originOf(spot), "passed");
      // The last step of a called process also moves its caller on, whose file may use the same ids.
      const finished = left.map((id) => held.get(id)?.at(-1));
      const exits = finished.flatMap((activity) => activity?.board.exits.get(activity.id) ?? []);
      for (const id of reached) enlist(held, id, exits.find((exit) => exit.id === id) ?? this.stage.find(id, location));
      for (const id of left) this.mark(held.get(id)?.pop(), "passed");
    });
    /** @type {Map<RunSpot, number>} */
    const counts = new Map();
    for (const spot of [...held.values()].flat()) {
      this.mark(spot, "passed");
      if (spot) counts.set(spot, (counts.get(spot) ?? 0) + 1);
    }
    return counts;
  }

  /** The same for use cases, whose one token is at the latest step. @param {number} end */
  followChart(end) {
    /** @type {Map<unknown, RunSpot>} */
    const latest = new Map();
    const spots = this.spots.slice(0, end).filter((spot) => spot !== undefined);
    for (const spot of spots) {
      const before = latest.get(spot.board);
      if (before && before !== spot) edgesBetween(before, spot).forEach((edge) => this.mark(edge, "passed"));
      this.mark(spot, "passed");
      latest.set(spot.board, spot);
    }
    return new Map(spots.slice(-1).map((spot) => [spot, 1]));
  }

  /** @param {RunSpot | undefined} spot @param {string} name */
  mark(spot, name) {
    if (!spot || spot.group.classList.contains(name)) return;
    spot.mark(name);
    this.undo.push(() => spot.mark(name, false));
  }

  /** @param {RunSpot} spot @param {string} text @param {string} name @param {string} corner */
  pin(spot, text, name, corner) {
    const pin = spot.pin(text, name, corner);
    this.undo.push(() => pin.remove());
  }
}

/** A run names a gateway by the exit that it takes, if that has a label. @param {RunSpot} spot */
function originOf(spot) {
  return spot.board.spot(spot.group.dataset.from ?? "") ?? spot;
}

/** The shortest way, if there is a short one. @param {RunSpot} from @param {RunSpot} to */
function edgesBetween(from, to) {
  /** @type {Map<string, RunSpot[]>} */
  const ways = new Map([[from.id, []]]);
  for (const [id, way] of ways) {
    if (id === to.id) return way;
    for (const edge of way.length < LONGEST_LEAP ? (from.board.exits.get(id) ?? []) : []) {
      const next = edge.group.dataset.to ?? "";
      if (!ways.has(next)) ways.set(next, [...way, edge]);
    }
  }
  return [];
}
