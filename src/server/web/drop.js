// Files that are dropped on the page, or chosen. They are checked with the folder, and written only when saved.

import { button, el, say } from "../../report/html/web/dom.js";
import { address } from "../../report/html/web/route.js";

/** @typedef {import("./workbench.js").Workbench} Workbench */

/** @param {Workbench} workbench */
export function acceptDrops(workbench) {
  const veil = el("div", { class: "veil", hidden: true }, el("p", {}, say("drop-here")));
  document.body.append(veil);
  /** @param {(event: DragEvent) => void} act @returns {(event: DragEvent) => void} */
  const forFiles = (act) => (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    act(event);
  };
  addEventListener(
    "dragover",
    forFiles(() => (veil.hidden = false)),
  );
  veil.addEventListener("dragleave", () => (veil.hidden = true));
  addEventListener(
    "drop",
    forFiles((event) => {
      veil.hidden = true;
      receive(workbench, [...(event.dataTransfer?.files ?? [])]);
    }),
  );
}

/** The same, for the keyboard. @param {Workbench} workbench */
export function chooser(workbench) {
  const change = () => {
    receive(workbench, [...(input.files ?? [])]);
    input.value = "";
  };
  const input = el("input", { type: "file", multiple: true, hidden: true, change });
  return [button(say("choose-file"), () => input.click()), input];
}

/** @param {Workbench} workbench @param {File[]} files */
async function receive(workbench, files) {
  for (const file of files) {
    const { name } = file;
    const base64 = await base64Of(file);
    if (base64 === undefined) return workbench.bar.tell(say("unreadable", { name }));
    if (!(await workbench.act("drop", { name, base64 }, say("done-drop", { name })))) return;
    if (/\.(rules|terms|toml)$/i.test(name)) await workbench.editor.open(name);
    else location.hash = address({ model: name });
  }
}

/** Nothing for what is no file, such as a folder. @param {File} file @returns {Promise<string | undefined>} */
function base64Of(file) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.addEventListener("loadend", () => resolve(reader.result?.toString().replace(/^[^,]*,?/, "")));
    reader.readAsDataURL(file);
  });
}
