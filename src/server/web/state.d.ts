// The JSON that `server::workbench` writes.

interface Fault {
  message: string;
  help: string | null;
  location: Place | null;
}

interface State {
  /** From the header `ETag`. */
  revision: string;
  folder: string;
  words: Record<string, string>;
  overview: Overview;
  /** Why nothing could be checked. */
  faults: Fault[];
  files: { name: string; version: string | null; is_read: boolean }[];
  drafts: string[];
  undo: { kind: string; files: string[] } | null;
}

interface Offer {
  edits: string[];
  diff: string;
}

interface Named {
  label: string;
  id: string;
}

interface Names {
  /** Each ready-made question, about some run and about every run. */
  forms: [string, string][];
  processes: Named[];
  black_boxes: Named[];
  tasks: Named[];
  messages: Named[];
}

interface Answer {
  answer: "yes" | "no" | "depends" | "unknown";
  message: string;
  depends_on: string[];
  findings: Finding[];
  provisional: boolean;
  assumptions: Detail["assumptions"];
}
