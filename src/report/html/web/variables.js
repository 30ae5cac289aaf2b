// Who reads, writes and removes each process variable: as badges on the drawing, and as a table below it.

import { enlist } from "./board.js";
import { el, paged, say, table, where } from "./dom.js";

const USES = ["read", "write", "remove"];
const BADGE_PITCH = 29;
const FIRST_VARIABLES = 50;

/** @template Key @param {VariableUse[]} uses @param {(use: VariableUse) => Key} key */
function grouped(uses, key) {
  /** @type {Map<Key, VariableUse[]>} */
  const groups = new Map();
  for (const use of uses) enlist(groups, key(use), use);
  return groups;
}

/** @param {import("./stage.js").Stage} stage @param {VariableUse[]} uses */
export function pinVariables(stage, uses) {
  const byElement = grouped(uses, (use) => use.element);
  stage.decorate((board) => {
    for (const [element, own] of board.sheet.file === stage.sheets[0].file ? byElement : []) {
      USES.filter((kind) => own.some((use) => use.kind === kind)).forEach((kind, nth) => {
        const names = [...new Set(own.filter((use) => use.kind === kind).map((use) => use.variable))];
        const options = { shift: 12 + nth * BADGE_PITCH, title: `${say(`key-${kind}`)}: ${names.join(", ")}` };
        const spot = board.spot(element);
        spot?.pin(`${say(`sign-${kind}`)}${names.length}`, `use ${kind}`, "below", options);
      });
    }
  });
  for (const kind of USES.filter((one) => uses.some((use) => use.kind === one))) {
    stage.explain(`use ${kind}`, say(`sign-${kind}`), say(`key-${kind}`));
  }
}

/**
 * The variable of a finding comes first.
 * @param {Context} context @param {import("./stage.js").Stage} stage @param {VariableUse[]} uses @param {string} [chosen]
 */
export function variableTable(context, stage, uses, chosen) {
  const variables = [...grouped(uses, (use) => use.variable)];
  variables.sort(([one], [other]) => Number(other === chosen) - Number(one === chosen));
  /** @param {VariableUse} use */
  const entry = ({ element, label, location }) => {
    const line = el("span", { class: "where" }, say("line", { line: String(location.line) }));
    const place = location.file === stage.sheets[0].file ? line : where(location);
    const click = () => stage.point(stage.find(element));
    return el("p", {}, el("button", { type: "button", class: "quote", click }, label || element), place);
  };
  const list = table([say("variable"), ...USES.map((kind) => say(`use-${kind}`))], []);
  const rest = paged(
    context,
    list.tBodies[0],
    variables,
    ([name, own]) =>
      el(
        "tr",
        { "aria-current": name === chosen && "true" },
        el("th", { scope: "row" }, el("code", {}, name)),
        USES.map((kind) => el("td", {}, own.filter((use) => use.kind === kind).map(entry))),
      ),
    FIRST_VARIABLES,
  );
  return uses.length > 0 && el("section", { class: "variables" }, el("h3", {}, say("group-variables")), list, rest);
}
