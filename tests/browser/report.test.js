// The HTML report, as a reader uses it.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import axe from "axe-core";
import { marked, open, project, read, report, scratch, texts } from "./harness.js";

const shop = report("examples/shop/violating", "--rules", "appi");
const library = report("tests/report/cases");
const EXPRESS = { model: "shop.md", check: "appi/purpose-notice" };
const DEADLOCK = { model: "stuck.bpmn", check: "soundness/option-to-complete" };
const RECORD = { model: "checkout.bpmn", check: "appi/disclosure-record" };

test("it opens on violations, then questions, then non-violations, then the matrix", async (t) => {
  const page = await open(t, shop);
  const order = await page.locator("main section").evaluateAll((all) => all.map((section) => section.id));
  assert.deepEqual(order, ["violation", "needs-review", "non-violation", "counts", "matrix"]);
  const [headings, counts] = [
    await texts(page, "#counts thead th"),
    await texts(page, "#counts tbody tr:first-child > *"),
  ];
  const count = (/** @type {string} */ name) => Number(counts[headings.findIndex((heading) => heading.endsWith(name))]);
  assert.equal(count("Violation"), await page.locator("#violation li").count());
  assert.equal(count("Violation"), await page.locator("#matrix td .violation").count());
  assert.equal(count("Triggered"), count("Results") - count("Not triggered"));
});

test("search and filters narrow the lists and the matrix", async (t) => {
  const page = await open(t, shop);
  await page.getByLabel("Search").fill("shop.md REFUSED");
  assert.deepEqual(await texts(page, "#violation .rule"), ["appi/no-disclosure-after-refusal"]);
  assert.deepEqual(await texts(page, "#matrix thead a"), ["shop.md"]);
  await page.getByLabel("Search").fill("");
  await page.locator("select[name=group]").selectOption("appi");
  await page.locator("select[name=verdict]").selectOption("satisfied");
  assert.deepEqual(await texts(page, "#matrix tbody b"), ["appi/disclosure-record"]);
  assert.equal(await page.locator("#violation").count(), 0);
});

test("the keyboard leads through the matrix to a result", async (t) => {
  const page = await open(t, shop);
  await page.locator("#matrix td a[tabindex='0']").focus();
  for (const key of ["ArrowRight", "ArrowDown", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await page.locator("h1:focus").waitFor();
  assert.match(await page.locator("h1").innerText(), /Violation\s+appi\/purpose-notice/);
  assert.deepEqual(await texts(page, ".crumbs > a"), ["shop.md"]);
});

test("a use case shows its run on text and chart, with its reasons", async (t) => {
  const page = await open(t, shop, EXPRESS);
  assert.deepEqual(await texts(page, ".passage.passed b"), ["3", "1a", "1a1", "1a2"]);
  assert.deepEqual(await marked(page, ".culprit"), ["UC1 step 3"]);
  const reasons = await page.locator("aside").innerText();
  for (const expected of [
    /Edition\s+2022/,
    /Article\s+21\(1\)/,
    /resume at/,
    /kind of personal information/,
    /cart holds/,
  ]) {
    assert.match(reasons, expected);
  }
  await page.locator(".steps [aria-current]").focus();
  await page.keyboard.press("ArrowUp");
  assert.deepEqual(await marked(page, ".current"), ["UC1 step 1a2"]);
  assert.deepEqual(await texts(page, ".passage.passed b"), ["1a", "1a1", "1a2"]);
});

test("a deadlock shows its pattern, and its token passes through the called process", async (t) => {
  const page = await open(t, library, DEADLOCK);
  assert.deepEqual(await marked(page, ".node.pattern"), ["fine", "join", "split", "thank"]);
  assert.deepEqual(await marked(page, ".culprit"), ["join"]);
  assert.equal(await page.locator(".board:not([hidden]) .pin.token").count(), 1);
  assert.ok(
    (await marked(page, ".passed")).includes("f2"),
    "the flow after the call has a namesake in the called file",
  );
  await page.getByRole("button", { name: "To the start" }).click();
  assert.deepEqual(await marked(page, ".passed"), ["f1", "start"]);
  await page.locator(".steps").getByText("Glue the spine").click();
  assert.deepEqual(await marked(page, ".passed"), ["f1", "f2", "glue", "start"]);
  assert.deepEqual(await texts(page, ".stage option:checked"), ["Binding (binding.bpmn)"]);
});

test("a collapsed subprocess opens on a click", async (t) => {
  const page = await open(t, library, { model: "notation.bpmn" });
  await page.locator("[data-id=fetch]").click();
  assert.deepEqual(await marked(page, ".node"), ["in", "lift", "out"]);
});

test("a pass shows what triggered the rule and what discharged it", async (t) => {
  const page = await open(t, shop, RECORD);
  assert.deepEqual(await texts(page, "g.trigger[data-id] > title"), ["Send customer address to advertising partner"]);
  assert.deepEqual(await texts(page, "g.discharge[data-id] > title"), ["Record disclosure"]);
  assert.deepEqual(await texts(page, ".discharges-part .quote"), ["Record disclosure"]);
});

test("markup in labels and rules stays text", async (t) => {
  const file = report("tests/report/markup", "--rules", "labels.rules");
  for (const route of [{ page: "" }, { page: "coverage" }, { model: "labels.bpmn", check: "labels/ban" }]) {
    const page = await open(t, file, /** @type {{}} */ (route));
    assert.match(await page.locator("main").innerText(), /<img src=x> stays text/);
    assert.equal(
      await page.locator("main :is(img, script, [onclick], [onerror], [href='#x'], parsererror)").count(),
      0,
    );
    assert.equal(await page.title(), "Compliance report");
    if (route.model)
      assert.deepEqual(await texts(page, "[data-id=t] > title"), ["</script><script>document.title=1</script>"]);
  }
});

test("on paper the overview brings every violation with its drawing, the coverage and the hashes", async (t) => {
  const page = await open(t, shop);
  const results = await page.locator("#violation li").count();
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  await page.emulateMedia({ media: "print" });
  assert.ok((await page.locator(".paper .result g.culprit[data-id]:visible").count()) >= results);
  const widths = await page.locator(".paper .picture").evaluateAll((all) => all.map((it) => it.clientWidth));
  assert.ok(
    widths.every((width) => width > 500),
    `${widths}`,
  );
  assert.deepEqual(await texts(page, "h1:visible"), ["Compliance report", "Coverage", "Inputs"]);
});

test("no page breaks a rule of WCAG 2.1 AA that a tool can test", async (t) => {
  /** @type {[string, {}][]} */
  const pages = [
    [shop, {}],
    [shop, EXPRESS],
    [shop, RECORD],
    [library, DEADLOCK],
    [shop, { page: "coverage" }],
    [shop, { page: "inputs" }],
  ];
  for (const [file, route] of pages) {
    const page = await open(t, file, route);
    await page.evaluate(axe.source);
    /** @type {axe.AxeResults} */
    const { violations } = await page.evaluate(
      `axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"], preload: false })`,
    );
    assert.deepEqual(
      violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
      [],
    );
  }
});

test("of many models only a screenful is built, and search finds any of them", async (t) => {
  const model = read("tests/report/cases/stuck.bpmn");
  const folder = project(Object.fromEntries(Array.from({ length: 2000 }, (_, at) => [`model-${at}.bpmn`, model])));
  const page = await open(t, report(folder));
  assert.ok((await page.locator("main *").count()) < 3000);
  await page.locator("#matrix").getByRole("button", { name: "Next" }).click();
  assert.deepEqual(await texts(page, "#matrix [role=status]"), ["Models 21 to 40 of 2,000"]);
  await page.getByLabel("Search").fill("model-1999");
  await page.locator("#violation .rule").first().click();
  await page.locator("g.culprit").first().waitFor();
  assert.deepEqual(await texts(page, ".crumbs > a"), ["model-1999.bpmn"]);
});

test("a workbench gets buttons and clicks through its hooks", async (t) => {
  const hooks = `{
    repair: ({ check }) => (document.title = "repair " + check.name),
    waive: ({ finding }) => (document.title = "waive " + finding.element),
    pick: ({ kind, element }) => (document.title = kind + " " + element),
  }`;
  const file = join(scratch, "hooked.html");
  const html = read(library).replace(/<meta http-equiv.*/, "");
  writeFileSync(file, html.replace(/\}\);(<\/script>\n<\/body>)/, `}, ${hooks});$1`));
  const page = await open(t, file, DEADLOCK);
  for (const [target, expected] of [
    ["text=Apply the repair", "repair soundness/option-to-complete"],
    ["button:text-is('Waive')", "waive join"],
    ["[data-id=thank]", "node thank"],
  ]) {
    await page.locator(target).click();
    assert.equal(await page.title(), expected);
  }
});
