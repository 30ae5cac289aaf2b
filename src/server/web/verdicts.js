// Which verdicts an edit has changed.

import { badge, el, note, say } from "../../report/html/web/dom.js";
import { addressOf, verdictOf } from "../../report/html/web/route.js";

const MOST_SHOWN = 50;

/** @param {Overview} before @param {Overview} now */
export function changedVerdicts(before, now) {
  const models = new Map(before.models.flatMap((model) => model.files.map((file) => [file, model])));
  const checks = new Map(before.checks.map((check, at) => [check.name, at]));
  const changes = now.models.flatMap((model) => {
    const earlier = models.get(model.files[0]);
    return now.checks.flatMap((check, at) => {
      const [was, is] = [
        earlier && verdictOf(before, earlier, checks.get(check.name) ?? -1),
        verdictOf(now, model, at),
      ];
      return is && was !== is ? [{ model, check, was, is }] : [];
    });
  });
  if (changes.length === 0) return note(say("no-change"));
  changes.sort((one, other) => now.verdicts.indexOf(one.is) - now.verdicts.indexOf(other.is));
  const rows = changes.slice(0, MOST_SHOWN).map(({ model, check, was, is }) => {
    const link = el("a", { href: addressOf(model, check) }, check.name);
    const verdicts = el("span", { class: "change" }, was && [badge(was), "→"], badge(is));
    return el("li", {}, el("span", {}, link, el("span", { class: "where" }, model.title)), verdicts);
  });
  const rest = changes.length > MOST_SHOWN && note(say("more-changes", { count: changes.length - MOST_SHOWN }));
  return [el("ul", { class: "changes" }, rows), rest];
}

/** The gravest verdict that points at each line of a file. @param {Overview} overview @param {string} file */
export function verdictsByLine({ models, verdicts }, file) {
  const here = models.flatMap((model) => model.headlines).filter((it) => it.location?.file === file);
  here.sort((one, other) => verdicts.indexOf(other.verdict) - verdicts.indexOf(one.verdict));
  return new Map(here.map(({ location, verdict, message }) => [location?.line, { verdict, message }]));
}
