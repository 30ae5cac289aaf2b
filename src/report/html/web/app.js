// The frame of the report, and which page it shows.

import { coveragePage, inputsPage } from "./coverage.js";
import { button, clickDone, el, fill, say, useWords } from "./dom.js";
import { modelPage } from "./model.js";
import { overviewPage } from "./overview.js";
import { wholeReport } from "./print.js";
import { address, currentRoute } from "./route.js";

/**
 * Shows a report in `root`. The page must hold the style sheet and the drawings' symbols.
 * `update` shows a newer report, at the same address and with the same filters.
 * @param {HTMLElement} root @param {Source} source @param {Hooks} hooks
 */
export function mount(root, source, hooks = {}) {
  useWords(source.overview.words);
  /** @type {Context} */
  const context = {
    ...source,
    hooks,
    filters: { search: "", group: "", verdict: "", idle: false, onlyNew: false },
    isPrint: false,
  };
  /** @type {NonNullable<Hooks["pages"]>} */
  const pages = {
    "": { title: say("overview"), render: overviewPage },
    coverage: { title: say("coverage"), render: coveragePage },
    inputs: { title: say("inputs"), render: inputsPage },
    ...hooks.pages,
  };
  const [menu, main, paper] = [el("nav", { "aria-label": say("pages") }), el("main"), el("div", { class: "paper" })];
  const toContent = () => main.querySelector("h1")?.focus({ preventScroll: true });
  const skip = el("button", { type: "button", class: "skip", click: toContent }, say("skip"));
  const header = el(
    "header",
    {},
    skip,
    el("b", { class: "brand" }, "abide"),
    menu,
    button(say("print"), () => print()),
  );
  fill(root, header, paper, main, el("footer", {}, say("footer", { version: source.overview.version })));

  let latest = 0;
  async function render() {
    const [route, turn] = [currentRoute(), ++latest];
    const name = route.page && Object.hasOwn(pages, route.page) ? route.page : "";
    const isModel = !name && route.model !== undefined;
    const content = await (isModel ? modelPage(context, route) : pages[name].render(context, route));
    await clickDone();
    if (turn !== latest) return;
    const link = (/** @type {string} */ page) =>
      el("a", { href: address({ page }), "aria-current": !isModel && page === name && "page" }, pages[page].title);
    fill(menu, Object.keys(pages).map(link));
    fill(main, content);
  }

  /** How far each address was scrolled, so that going back finds its place in a long list. @type {Map<string, number>} */
  const scrolled = new Map();
  history.scrollRestoration = "manual";
  addEventListener("hashchange", async ({ oldURL, newURL }) => {
    scrolled.set(new URL(oldURL).hash, scrollY);
    await render();
    toContent();
    scrollTo(0, scrolled.get(new URL(newURL).hash) ?? 0);
  });
  addEventListener("beforeprint", async () => {
    const { page, model } = currentRoute();
    if (!page && !model) fill(paper, await wholeReport(context));
  });
  addEventListener("afterprint", () => fill(paper));

  return {
    shown: render(),
    /** @param {Source} newer */
    update(newer) {
      Object.assign(context, newer);
      return render();
    },
  };
}
