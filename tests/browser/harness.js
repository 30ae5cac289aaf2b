// Makes reports with the program that `ABIDE` names, and opens them in the Chromium on the path.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** Without these, Chromium reaches for the network as it starts. */
const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export const root = resolve(import.meta.dirname, "../..");
export const abide = resolve(root, process.env.ABIDE ?? "target/debug/abide");
export const scratch = mkdtempSync(join(tmpdir(), "abide-browser-"));

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);
assert.ok(executablePath, "chromium is not on the path");
const browser = await chromium.launch({ executablePath, args: FLAGS });
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

let made = 0;

/** A new folder with these files. @param {Record<string, string>} files */
export function project(files) {
  const folder = mkdtempSync(join(scratch, "project-"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

/** @param {string} path from the top of the repository */
export function read(path) {
  return readFileSync(resolve(root, path), "utf8");
}

/** @param {string} folder @param {string[]} words */
export function run(folder, ...words) {
  return spawnSync(abide, words, { cwd: resolve(root, folder), encoding: "utf8" });
}

/** The file of the report on a folder. @param {string} folder @param {string[]} options */
export function report(folder, ...options) {
  const file = join(scratch, `report-${made++}.html`);
  const { stderr } = run(folder, "check", "--format", "html", "-o", file, ...options);
  assert.ok(existsSync(file), stderr);
  return file;
}

/** @param {import("node:test").TestContext} test @param {string} file @param {Record<string, string>} route */
export function open(test, file, route = {}) {
  return visit(test, pathToFileURL(file).href, String(new URLSearchParams(route)));
}

/**
 * The test fails if the page logs an error, breaks its security policy, or asks for anything outside its address.
 * @param {import("node:test").TestContext} test @param {string} address @param {string} fragment
 * @param {RegExp} [expected] the errors that it may log
 */
export async function visit(test, address, fragment, expected) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  /** @type {string[]} */
  const faults = [];
  page.on(
    "console",
    (message) => message.type() === "error" && !expected?.test(message.text()) && faults.push(message.text()),
  );
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().startsWith(address) || faults.push(request.url()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(`${address}#${fragment}`);
  await page.locator("main h1").waitFor();
  return page;
}

/** @param {import("playwright-core").Page} page @param {string} selector */
export function texts(page, selector) {
  return page.locator(selector).allTextContents();
}

/** The ids of the elements in view that have a mark. @param {import("playwright-core").Page} page @param {string} mark */
export function marked(page, mark) {
  const groups = page.locator(`.board:not([hidden]) g${mark}[data-id]`);
  return groups.evaluateAll((all) => all.map((group) => group.getAttribute("data-id")).sort());
}
