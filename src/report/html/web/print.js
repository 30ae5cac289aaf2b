// The whole report as one document: the overview, each result that calls for action, the coverage and the inputs.

import { coveragePage, inputsPage } from "./coverage.js";
import { el, note, say } from "./dom.js";
import { sieve } from "./filters.js";
import { openModel, resultView } from "./model.js";
import { overviewPage } from "./overview.js";
import { verdictOf } from "./route.js";

/** Each takes a page or more. */
const PRINTED_FINDINGS = 100;

/** Violations are printed in full, or the results with the verdict that the filter names. @param {Context} onScreen */
export async function wholeReport(onScreen) {
  const context = { ...onScreen, hooks: {}, isPrint: true };
  const [{ overview }, passes] = [context, sieve(context)];
  const verdict = context.filters.verdict || "violation";
  const wanted = overview.models.flatMap((model, at) =>
    model.cells.flatMap((_, check) => {
      const headline = model.headlines.find((it) => it.check === check && it.verdict === verdict);
      const isWanted = (headline || verdictOf(overview, model, check) === verdict) && passes(model, check, headline);
      return Array.from({ length: isWanted ? (headline?.count ?? 1) : 0 }, (_, nth) => ({ at, check, nth }));
    }),
  );
  const views = wanted.slice(0, PRINTED_FINDINGS).map(async ({ at, check, nth }) => {
    const opened = await openModel(context, at);
    const outcome = opened.detail.results.find((it) => it.check === check);
    const alike = outcome?.findings.flatMap((it, place) =>
      (it.verdict ?? outcome.verdict) === verdict ? [place] : [],
    );
    return resultView(context, opened, check, alike?.[nth] ?? 0);
  });
  const count = wanted.length - PRINTED_FINDINGS;
  const rest = count > 0 && note(say("not-printed", { count }));
  return el(
    "div",
    {},
    overviewPage(context),
    rest,
    await Promise.all(views),
    coveragePage(context),
    inputsPage(context),
  );
}
