// The workbench, as someone uses it. Each test has a server and a folder of its own.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import axe from "axe-core";
import { abide, marked, read as sample, root, scratch, texts, visit } from "./harness.js";

const HOUSE = `regulation house "House rules"
terms {
  act approve
    maybe: eyeball
}
rule approve-first {
  when pay(business, invoice)
  must approve(business, invoice) first
}
`;
const [RECEIVES, APPROVES, PAYS] = ["receives an", "approves the", "pays the"].map((it) => `The clerk ${it} invoice.`);
const FINDING = { model: "pay.md", check: "house/approve-first" };

/** @param {string[]} steps */
function useCase(...steps) {
  return `# Use case: Pay\n\nMain flow:\n\n${steps.map((step, at) => `${at + 1}. ${step}\n`).join("")}`;
}

/** @param {string[]} steps */
function project(...steps) {
  return { "abide.toml": 'rules = ["house.rules"]\n', "house.rules": HOUSE, "pay.md": useCase(...steps) };
}

/**
 * @param {import("node:test").TestContext} context
 * @param {Record<string, string> | string} files their texts, or a folder to copy
 * @param {Record<string, string>} route @param {RegExp} [expected] errors that the page may log
 */
async function serve(context, files, route = {}, expected = undefined) {
  const folder = mkdtempSync(join(scratch, "project-"));
  const path = (/** @type {string} */ name) => join(folder, name);
  if (typeof files === "string") cpSync(join(root, files), folder, { recursive: true });
  else for (const [name, text] of Object.entries(files)) writeFileSync(path(name), text);
  const options = typeof files === "string" ? ["--rules", "labels.rules"] : [];
  const server = spawn(abide, ["serve", "--port", "0", ...options], {
    cwd: folder,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [line] = await once(createInterface(server.stdout), "line");
  const url = new URL(line.match(/http:\S+/)[0]);
  // A request about a state that has just passed is refused, and the page then takes the next state.
  const allowed = new RegExp(`status of 409${expected ? `|${expected.source}` : ""}`);
  try {
    const page = await visit(context, `${url.origin}/`, `${url.hash.slice(1)}&${new URLSearchParams(route)}`, allowed);
    return { page, server, path, read: (/** @type {string} */ name) => readFileSync(path(name), "utf8") };
  } finally {
    context.after(() => server.kill());
  }
}

/** @param {import("playwright-core").Page} page @param {string} verdict */
function shows(page, verdict) {
  return page.locator(`main:not([inert]) h1 .badge.${verdict}`).waitFor();
}

/** @param {import("playwright-core").Page} page @param {string} name */
function press(page, name) {
  return page.getByRole("button", { name, exact: true }).first().click();
}

/** @param {import("playwright-core").Page} page */
async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => axe.run({ runOnly: ["wcag2a", "wcag2aa"] }));
  const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 100)}`));
  assert.deepEqual(found, []);
}

test("a file that another program saves changes the verdict, and a server that stops is noticed", async (t) => {
  const { page, path, server } = await serve(t, project(RECEIVES, PAYS), FINDING, /net::ERR/);
  assert.doesNotMatch(page.url(), /token/);
  await shows(page, "violation");
  writeFileSync(path("pay.md"), useCase(APPROVES, PAYS));
  await shows(page, "satisfied");
  await page.reload();
  await shows(page, "satisfied");
  server.kill();
  await page.getByText("The server does not answer").first().waitFor();
  assert.equal(await page.locator("main[inert]").count(), 1);
});

test("a question is answered, and the answer taken back", async (t) => {
  const { page, read } = await serve(t, project("The clerk eyeballs the invoice.", PAYS));
  await page.locator("#needs-review").getByRole("button", { name: "No" }).click();
  await page.locator("#violation .rule").waitFor();
  assert.match(read("abide-answers.toml"), /eyeball.* = "no"/);
  await press(page, "Undo the answer");
  await page.locator("#needs-review .question").waitFor();
});

test("a repair is shown, applied and undone", async (t) => {
  const { page, read } = await serve(t, project(RECEIVES, PAYS), FINDING);
  await press(page, "Apply the repair");
  assert.match((await texts(page, "dialog ins")).join("\n"), /approves the invoice/);
  assert.equal(read("pay.md"), useCase(RECEIVES, PAYS));
  await assertAccessible(page);
  await press(page, "Write the change");
  await shows(page, "satisfied");
  assert.match(read("pay.md"), /approves/);
  await press(page, "Undo the repair");
  await shows(page, "violation");
  assert.equal(read("pay.md"), useCase(RECEIVES, PAYS));
});

test("a waiver is added, and says why if it is refused", async (t) => {
  const { page, read } = await serve(t, project(RECEIVES, PAYS), FINDING, /status of 422/);
  await page.getByRole("button", { name: "Apply the repair" }).waitFor();
  await press(page, "Waive");
  await page.getByLabel("Who answers for it").fill("<b>Accounts</b>");
  await page.getByLabel("Why it is accepted").fill(" ");
  await press(page, "Save the waiver");
  await page.getByText("a waiver needs an owner and a reason").waitFor();
  await page.getByLabel("Why it is accepted").fill("Approved on paper");
  await press(page, "Save the waiver");
  await shows(page, "waived");
  assert.match(await page.locator(".waiver").innerText(), /^Waived by <b>Accounts<\/b> until .*: Approved on paper$/);
  assert.match(read("abide-waivers.toml"), /Approved on paper/);
});

test("verdicts follow a use case as it is typed, and saving keeps its line ends", async (t) => {
  const crlf = (/** @type {string} */ text) => text.replaceAll("\n", "\r\n");
  const { page, read } = await serve(t, { ...project(), "pay.md": crlf(useCase(RECEIVES, PAYS)) }, FINDING);
  await press(page, "Edit the file");
  await page.locator(".editor textarea:focus").waitFor();
  assert.deepEqual(await texts(page, ".gutter div:has(.violation)"), ["✕6"]);
  await page.keyboard.type(`2. ${APPROVES}\n3. ${PAYS}`);
  await shows(page, "satisfied");
  await page.locator(".changes li", { hasText: /approve-first.*Violation.*Satisfied/ }).waitFor();
  await assertAccessible(page);
  assert.equal(read("pay.md"), crlf(useCase(RECEIVES, PAYS)));
  await page.keyboard.press("Control+s");
  await page.getByText("pay.md is saved.").waitFor();
  assert.equal(read("pay.md"), crlf(useCase(RECEIVES, APPROVES, PAYS)));
});

test("a click counts although news arrives between press and release", async (t) => {
  const { page, path } = await serve(t, project(RECEIVES, PAYS), FINDING);
  await page.getByRole("button", { name: "Apply the repair" }).waitFor();
  await page.getByRole("button", { name: "Edit the file" }).hover();
  await page.mouse.down();
  const news = page.waitForResponse(/api\/state/);
  writeFileSync(path("pay.md"), useCase(APPROVES, PAYS));
  await (await news).finished();
  // A page that does not wait for the release has this long to replace the button.
  await page.waitForTimeout(500);
  await page.mouse.up();
  await page.locator(".editor textarea:focus").waitFor();
  await shows(page, "satisfied");
});

test("a rule is edited through an error, and never overwrites another's change", async (t) => {
  const { page, path, read } = await serve(t, project(RECEIVES, PAYS), FINDING);
  await press(page, "Edit");
  const text = page.getByLabel("Text of the file");
  await page.locator(".editor textarea:focus").waitFor();
  assert.equal(await text.inputValue(), HOUSE);
  await text.fill(HOUSE.replace("when pay", "when pya"));
  await page.locator(".effects").getByText("house.rules:7").waitFor();
  assert.equal(await page.locator("main[inert]").count(), 1);
  await text.fill(HOUSE.replace("when pay", "when cancel"));
  await shows(page, "not-triggered");

  writeFileSync(path("house.rules"), `# Theirs\n${HOUSE}`);
  await press(page, "Save");
  await page.getByText("house.rules has changed since it was read").waitFor();
  assert.equal(read("house.rules"), `# Theirs\n${HOUSE}`);
  await press(page, "Discard");
  await shows(page, "violation");
  writeFileSync(path("house.rules"), `# Again\n${HOUSE}`);
  await page.waitForFunction(() => document.querySelector("textarea")?.value.startsWith("# Again"));
});

test("a dropped file is checked, and kept only when saved", async (t) => {
  const { page, path, read } = await serve(t, {});
  const stuck = sample("tests/report/cases/stuck.bpmn");
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "stuck.bpmn"));
    return transfer;
  }, stuck);
  await page.dispatchEvent("main", "dragover", { dataTransfer });
  await page.locator(".veil").waitFor();
  await page.dispatchEvent(".veil", "drop", { dataTransfer });
  await page.getByRole("link", { name: "soundness/option-to-complete", exact: true }).click();
  await shows(page, "violation");
  assert.ok(!existsSync(path("stuck.bpmn")));
  await press(page, "Save");
  await page.getByText("stuck.bpmn is saved.").waitFor();
  assert.equal(read("stuck.bpmn"), stuck);
});

test("questions are asked by clicking and from menus, and their runs are shown", async (t) => {
  const { page } = await serve(t, { "a.bpmn": sample("examples/shop/violating/checkout.bpmn") }, { page: "ask" });
  const answer = (/** @type {RegExp} */ hasText) => page.locator(".answer", { hasText }).waitFor();
  const element = (/** @type {string} */ id) => page.locator(`g[data-id="${id}"]`);
  await element("notify").click();
  await answer(/No\..*Notify customer/);
  assert.ok((await marked(page, ".passed")).includes("express"));
  await page.locator("select[name=runs]").selectOption("Some run");
  await answer(/Yes\..*Notify customer/);
  assert.match((await texts(page, ".steps li")).at(-1) ?? "", /Notify customer/);
  await element("shop").click({ position: { x: 12, y: 12 } });
  await answer(/Yes\..*Web shop.*end/);
  await element("address").press("Enter");
  await answer(/Yes\..*send/);
  await page.locator("select[name=form]").selectOption("can ‹task› lead to ‹task›");
  await element("confirm").click();
  await element("ask").click();
  await answer(/No\..*Ask customer.*Confirm order|No\..*Confirm order.*Ask customer/);
  await assertAccessible(page);
  await page.getByLabel("Or in words or CTL").fill('EF completed("Pack goods")');
  await page.keyboard.press("Enter");
  await answer(/Yes\./);
});

test("markup in labels and names stays text", async (t) => {
  const { page, path } = await serve(t, "tests/report/markup", { page: "ask" });
  const before = await page.locator("script, img, iframe").count();
  await page.locator("g.node[data-id]").nth(1).click();
  await page.locator(".answer", { hasText: "<" }).waitFor();
  const name = "<img src=x onerror=alert(1)>.md";
  writeFileSync(path(name), useCase("The clerk types </textarea><script>alert(1)</script>."));
  await press(page, "Edit");
  await page.getByLabel("File", { exact: true }).selectOption(name);
  await page.waitForFunction(() => document.querySelector("textarea")?.value.includes("The clerk types"));
  await page.getByLabel("Text of the file").pressSequentially(" ");
  await page.locator(".notice", { hasText: name }).waitFor();
  assert.equal(await page.locator("script, img, iframe").count(), before);
});
