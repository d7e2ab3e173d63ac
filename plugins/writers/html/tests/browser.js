// Writes reports with the real binary and opens them in Chromium, which must load nothing else and log no error.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

/** @param {string} name */
export function setting(name) {
  return process.env[name] ?? assert.fail(`${name} is not set. Run .ci/checks/html.`);
}

const folder = mkdtempSync(join(tmpdir(), "rpc-html-"));
const onPath = setting("PATH")
  .split(delimiter)
  .map((entry) => join(entry, "chromium"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) ?? assert.fail("Install chromium, or set CHROMIUM."),
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @param {string} name @param {string[]} flags @returns {string} The file. */
export function analyze(name, ...flags) {
  const output = ["--output-format", "html", "--output-name", name];
  execFileSync(setting("RPC"), ["analyze", ...flags, ...output], { cwd: folder, stdio: "pipe" });
  return join(folder, `${name}.html`);
}

/** @param {string} name @param {object[]} kernels @returns {string[]} The flags that analyze it. */
export function simulation(name, kernels) {
  const shape = { grid_size: 1 << 22, workgroup_size: 256 };
  const description = { kernels: kernels.map((kernel) => ({ launches: 1, shape, ...kernel })) };
  writeJson(`${name}.simulation.yaml`, description);
  return ["-p", `${name}.simulation.yaml`];
}

/** @param {string} name @param {string[]} lines */
export function writeLines(name, lines) {
  writeFileSync(join(folder, name), `${lines.join("\n")}\n`);
}

/** @param {string} name @param {object} content */
export function writeJson(name, content) {
  writeFileSync(join(folder, name), JSON.stringify(content));
}

/**
 * A trace in which the range `op N` starts every 10 µs and takes 4. Its kernel starts 5 µs after it, and takes 3.
 * @param {string} name @param {number} launches @returns {string[]} The flags that analyze it.
 */
export function regularTrace(name, launches) {
  const all = [...Array(launches).keys()].map((at) => ({ at, id: at + 1, start: 1e6 + 10_000 * at }));
  writeLines(`${name}_marker_api_trace.csv`, [
    "Domain,Function,Thread_Id,Correlation_Id,Start_Timestamp,End_Timestamp",
    ...all.map(({ at, id, start }) => `MARKER_CORE_RANGE_API,op ${at % 50},7,${id},${start},${start + 4000}`),
  ]);
  writeLines(`${name}_kernel_trace.csv`, [
    "Kind,Dispatch_Id,Kernel_Name,Queue_Id,Correlation_Id,Start_Timestamp,End_Timestamp",
    ...all.map(
      ({ at, id, start }) => `KERNEL_DISPATCH,${id},kernel_${at % 50},1,${id},${start + 5000},${start + 8000}`,
    ),
  ]);
  return ["-p", `${name}_kernel_trace.csv`];
}

/** A test on a laptop's screen. @param {string} title @param {string} file @param {(page: Page) => Promise<void>} check */
export function pageTest(title, file, check) {
  test(title, async () => {
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, offline: true });
    const address = pathToFileURL(file).href;
    /** @type {string[]} */
    const faults = [];
    page.on("console", (message) => faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(`${error.stack}`));
    page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`));
    page.on(
      "request",
      (request) => request.url().split("#")[0] === address || faults.push(`request: ${request.url()}`),
    );
    page.setDefaultTimeout(20_000);
    try {
      await page.goto(address);
      await check(page);
    } finally {
      await page.close();
      assert.deepEqual(faults, []);
    }
  });
}

/** @param {Page} page @param {string} name */
export async function openTab(page, name) {
  await page.locator("#tabs").getByRole("link", { name, exact: true }).click();
  await page.locator("#tabs [aria-current]", { hasText: name }).waitFor();
}

/** Waits until there are so many. @param {Page} page @param {string} selector @param {number} count */
export async function expectCount(page, selector, count) {
  const elements = page.locator(selector);
  if (count) await elements.nth(count - 1).waitFor({ state: "attached" });
  await elements.nth(count).waitFor({ state: "detached" });
  assert.equal(await elements.count(), count);
}

/** Opens each tab in turn. @param {Page} page @param {(name: string) => Promise<void>} check */
export async function eachTab(page, check) {
  for (const name of await page.locator("#tabs a").allTextContents()) {
    await openTab(page, name);
    assert.doesNotMatch(
      await page.locator("main").innerHTML(),
      /\b(NaN|undefined|Infinity)\b(?! Cache| Fabric)|\[object/,
      name,
    );
    await check(name);
  }
}

/** @param {Page} page @param {"PNG" | "SVG"} format @returns {Promise<string>} The file. */
export async function save(page, format) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: format }).first().click(),
  ]);
  return download.path();
}

/** @param {Page} page @param {string} selector */
export async function centerOf(page, selector) {
  const box = (await page.locator(selector).boundingBox()) ?? assert.fail(`${selector} is not shown`);
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/** Opens the page anew at its address, as someone does who was sent the link. @param {Page} page @param {string} field Part of the address. */
export async function followLink(page, field) {
  await page.waitForURL((address) => address.hash.includes(field));
  const address = page.url();
  await page.goto("about:blank");
  await page.goto(address);
}
