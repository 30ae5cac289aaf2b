// What the report shows of a project's questions, waivers, baseline, variables and faults.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { marked, open, project, read, report, run, texts } from "./harness.js";

const stuck = read("tests/report/cases/stuck.bpmn");

test("an unread step is listed once, with the rules that wait for it", async (t) => {
  const steps = "1. The customer enters her name and address.\n2. Der Rest wird später erledigt.\n";
  const page = await open(
    t,
    report(project({ "join.md": `# Use case: Join\n\nMain flow:\n\n${steps}` }), "--rules", "gdpr"),
  );
  const row = page.locator("#needs-review li", { hasText: "Der Rest" });
  assert.equal(await row.count(), 1);
  assert.ok((await row.locator(".chip").count()) > 3);
  await row.locator(".chip").first().click();
  assert.match(await page.locator(".questions-part").innerText(), /Der Rest/);
});

test("a waived violation stands apart, with its owner and reason", async (t) => {
  const folder = project({ "stuck.bpmn": stuck });
  const fingerprint = /\b[0-9a-f]{16}\b/.exec(run(folder, "waive").stdout)?.[0] ?? "";
  run(
    folder,
    "waive",
    "--finding",
    fingerprint,
    "--owner",
    "Desk",
    "--reason",
    "<b>Soon</b>",
    "--expires",
    "2999-01-01",
  );
  const page = await open(t, report(folder));
  assert.equal(await page.locator("#violation li").count(), 0);
  assert.deepEqual(await texts(page, "#waived .waiver"), ["Waived by Desk until 2999-01-01: <b>Soon</b>"]);
  await page.locator("#waived .rule").click();
  assert.equal(await page.locator(".fingerprint-part code").innerText(), fingerprint);
});

test("against a baseline, findings are new, known or fixed", async (t) => {
  const folder = project({ "known.bpmn": stuck, "mended.bpmn": stuck });
  run(folder, "check", "--all-findings", "--format", "json", "-o", "before.json");
  writeFileSync(join(folder, "mended.bpmn"), stuck.replace("parallelGateway", "exclusiveGateway"));
  writeFileSync(join(folder, "new.bpmn"), stuck);
  const page = await open(t, report(folder, "--baseline", "before.json"));
  assert.deepEqual(await texts(page, ".baseline"), ["Findings against the baseline: 1 new, 1 known, 1 fixed."]);
  assert.deepEqual(await texts(page, "#violation .tag"), ["Known", "New"]);
  assert.deepEqual(await texts(page, "#fixed .note"), ["mended.bpmn"]);
  await page.getByLabel("Only what is new").check();
  assert.deepEqual(await texts(page, "#violation .path"), ["new.bpmn"]);
});

test("a file that cannot be read comes first, whatever the filters", async (t) => {
  const page = await open(t, report(project({ "broken.bpmn": stuck.slice(0, 300), "stuck.bpmn": stuck })));
  await page.getByLabel("Search").fill("stuck");
  assert.match(await page.locator("main section").first().innerText(), /Not checked.*broken\.bpmn.*malformed XML/s);
});

test("variables have badges on the drawing and rows in a table", async (t) => {
  const page = await open(t, report("tests/report/variables"), { model: "fees.bpmn", check: "variables/never-set" });
  assert.deepEqual(await marked(page, ".culprit"), ["charge"]);
  assert.deepEqual(await texts(page, ".pin.use title"), ["Variables written: days", "Variables read: days, rate"]);
  assert.deepEqual(await texts(page, ".variables tbody th"), ["rate", "days"]);
  await page.locator(".variables").getByRole("button", { name: "Count the days" }).click();
  assert.deepEqual(await marked(page, ".pointed"), ["count"]);
});

test("the page speaks German", async (t) => {
  const page = await open(t, report(project({ "stuck.bpmn": stuck }), "--lang", "de"));
  assert.equal(await page.locator("html").getAttribute("lang"), "de");
  assert.deepEqual(await texts(page, "header a"), ["Übersicht", "Abdeckung", "Eingaben"]);
});
