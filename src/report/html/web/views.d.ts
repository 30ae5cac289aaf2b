// The JSON that `report::html::Views` writes, and what `mount` takes.

interface Place {
  file: string;
  line: number;
  column: number;
}

interface Overview {
  version: string;
  words: Record<string, string>;
  /** Those that occur, gravest first. */
  verdicts: string[];
  checks: Check[];
  models: Summary[];
  coverage: Coverage[];
  inputs: { file: string; role: string; sha256: string }[];
  repairs_sought: boolean;
  idle_waivers: { state: string; message: string; location: Place }[];
  baseline: {
    incomplete: boolean;
    fixed: { check: string; element: string | null; site: { file: string; step: string } }[];
  } | null;
}

/** Only a rule of a regulation has more than a name and a summary. */
interface Check {
  name: string;
  regulation?: string;
  edition?: string | null;
  article?: string | null;
  modality?: string;
  summary: string | null;
  reading?: string | null;
}

interface Summary {
  kind: string;
  title: string;
  files: string[];
  errors: string[];
  provisional: boolean;
  /** For each check, 0 if it was not made, or else its place in `Overview.verdicts`, counted from 1. */
  cells: number[];
  headlines: Headline[];
  questions: Question[];
}

interface Headline {
  check: number;
  verdict: string;
  message: string;
  location: Place | null;
  finding: number;
  waiver: Grant | null;
  count: number;
  /** How many of them the baseline lacks. */
  new: number;
  is_asked: boolean;
}

interface Grant {
  owner: string;
  reason: string;
  expires: string;
}

/** A question as it is shown, and in the English under which its answer is saved. */
type Ask = [shown: string, key: string];

interface Question {
  step: string | null;
  asks: Ask[];
  holds_up: [check: number, finding: number][];
}

interface Entry {
  name: string | null;
  article: string | null;
  text: string | null;
}

interface Coverage {
  name: string;
  title: string | null;
  edition: string | null;
  checked: Entry[];
  exceptions: Entry[];
  manual: Entry[];
  left_out: Entry[];
}

interface Detail {
  /** Only those that have more to show than their verdict. */
  results: Outcome[];
  assumptions: { message: string; location: Place | null }[];
  variables: VariableUse[];
  sheets: Sheet[];
  /** The other models whose processes its runs pass through. */
  calls: number[];
}

interface VariableUse {
  variable: string;
  element: string;
  label: string;
  kind: string;
  location: Place;
}

interface Outcome {
  check: number;
  verdict: string;
  findings: Finding[];
  exceptions: string[];
  deadline_not_shown: string | null;
  presumed: string[];
  outranked: string[];
  triggers: Evidence[];
  discharges: Evidence[];
}

interface Finding {
  message: string;
  element: string | null;
  location: Place | null;
  variable?: string;
  code?: Place;
  elements?: string[];
  trace: { element: string; label: string; location: Place; note?: string }[];
  /** One for each step of the trace. */
  moves: [routine: boolean, reached: string[], left: string[]][];
  bindings?: Record<string, string>;
  matches?: Evidence[];
  questions?: string[];
  english_questions?: string[];
  pattern?: { kind: string; elements: string[] };
  repair?: string;
  /** Where it differs from that of its check. */
  verdict?: string;
  fingerprint?: string;
  waiver?: Grant;
  /** The baseline has it too. */
  known?: boolean;
}

interface Evidence {
  element: string;
  label: string;
  location: Place;
  act: string;
  certain: boolean;
  elsewhere?: boolean;
  reasons: string[];
}

interface Sheet {
  svg: string;
  title: string;
  file: string;
  /** The id of the process or subprocess that it opens up. */
  subject: string;
  is_arranged: boolean;
  /** Only for a use case. */
  text: { section: string; element: string; line: number; number: string; text: string; depth: number }[];
}

/** Where the views come from. The detail of a model is asked for only when it is shown. */
interface Source {
  overview: Overview;
  detail(model: number): Detail | Promise<Detail>;
}

/** What the address says. A model goes by its first file and a check by its name, so it outlasts a new run. */
interface Route {
  page?: string;
  model?: string;
  check?: string;
  finding?: string;
}

interface Target {
  model: Summary;
  check: Check;
  finding: Finding;
}

/** An element of a drawing. `kind` is `node`, `pool`, `message` or `edge`. */
interface Picked {
  model: Summary;
  file: string;
  element: string;
  label: string;
  kind: string;
}

/** What a workbench adds. Each action gets its buttons only if it is given. */
interface Hooks {
  answer?(key: string, yes: boolean, model: Summary): void;
  repair?(target: Target): void;
  waive?(target: Target): void;
  /** An element was clicked, or chosen with the keyboard. */
  pick?(picked: Picked): void;
  /** Goes below the drawing on each page of a model. */
  panel?(model: Summary, stage: import("./stage.js").Stage): Node | null;
  /** Further pages, by the name that `Route.page` gives them. */
  pages?: Record<string, { title: string; render(context: Context, route: Route): Node | Promise<Node> }>;
}

interface Filters {
  search: string;
  group: string;
  verdict: string;
  idle: boolean;
  onlyNew: boolean;
}

interface Context extends Source {
  hooks: Hooks;
  filters: Filters;
  /** Lists are longer, and nothing is folded. */
  isPrint: boolean;
}

type Child = Node | string | null | undefined | false | Child[];
