// Writes reports with the real binary and opens them in Chromium and Firefox, which must load nothing else and log no error.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("playwright-core").Browser} Browser */

/** @param {string} name */
export function setting(name) {
  return process.env[name] ?? assert.fail(`${name} is not set. Run .ci/checks/html.`);
}

const folder = mkdtempSync(join(tmpdir(), "rpc-html-"));
const downloads = mkdtempSync(join(folder, "downloads-"));
/** In milliseconds. */
const PATIENCE = 20_000;

/** @param {string} variable It names the program, if that is not on the path. @param {string[]} names */
function program(variable, ...names) {
  const folders = setting("PATH").split(delimiter);
  const found = names.flatMap((name) => folders.map((entry) => join(entry, name))).find(existsSync);
  return process.env[variable] ?? found ?? assert.fail(`Install ${names[0]}, or set ${variable}.`);
}

/** @type {Record<string, () => Promise<Browser>>} */
const LAUNCHERS = {
  chromium: () =>
    chromium.launch({
      executablePath: program("CHROMIUM", "chromium"),
      args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
    }),
  // This channel drives an ordinary Firefox, through WebDriver BiDi.
  firefox: () =>
    firefox.launch({
      channel: "moz-firefox",
      downloadsPath: downloads,
      // The panel of downloads would take the keyboard from the page.
      firefoxUserPrefs: { "browser.download.alwaysOpenPanel": false, "browser.download.panel.shown": true },
      executablePath: program("FIREFOX", "firefox-esr", "firefox"),
    }),
};
const wanted = process.env.BROWSERS?.split(",") ?? Object.keys(LAUNCHERS);
/** Opening a page takes longer than most tests, so each browser keeps one. @type {Map<string, Promise<Page>>} */
const pages = new Map();
/** What the test that is running has caused. @type {string[]} */
let faults = [];
let openAddress = "";

/** On a laptop's screen. @param {string} name */
async function newPage(name) {
  const browser = await LAUNCHERS[name]();
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, offline: true });
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(`${error.stack}`));
  page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`));
  page.on("request", (request) => {
    if (request.url().split("#")[0] !== openAddress) faults.push(`request: ${request.url()}`);
  });
  page.setDefaultTimeout(PATIENCE);
  return page;
}

after(async () => {
  for (const page of pages.values()) await (await page).context().browser()?.close();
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
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), `${lines.join("\n")}\n`);
}

/** @param {string} name @param {object} content */
export function writeJson(name, content) {
  writeLines(name, [JSON.stringify(content)]);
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

/** The kernel of `threadTrace`. Its load is on line 2, its wait on line 3, and its two sums on line 4. */
const TRACED_SOURCE = ["void sum(const float* x) {", "  float next = *x++;", "  use(next);", "  total += next;", "}"];
/** For each instruction: its text, its line, its category, and the cycles from a round's start to its start and its end. @type {[string, number, number, number, number][]} */
const TRACED_ROUND = [
  ["v_add_f32_e32 v3, v3, v1", 4, 6, 0, 12],
  ["global_load_dword v1, v0, s[0:1]", 2, 3, 12, 24],
  ["s_waitcnt vmcnt(0)", 3, 9, 24, 96],
  ["v_add_f32_e32 v2, v2, v1", 4, 6, 96, 100],
];

/**
 * A thread trace whose waves start together. In each round of 100 cycles they execute for 24, wait for 72, and execute for 4.
 * @param {string} name @param {number} waves @param {number} rounds @returns {string[]} The flags that analyze it.
 */
export function threadTrace(name, waves, rounds) {
  const [traced, hits] = [`${name}/ui_output_agent_1_dispatch_1`, waves * rounds];
  const code = TRACED_ROUND.map(([text, line, , from, to], at) => {
    return [text, 0, at + 1, `/app/sum.hip:${line}`, 1, 256 + 8 * at, hits, hits * (to - from), 0, 0];
  });
  writeJson(`${traced}/code.json`, { code: [["; sum", 0, 0, "sum", 1, 256, 0, 0, 0, 0], ...code], version: "3.0.0" });
  writeJson(`${traced}/snapshots.json`, { "/": { app: { "sum.hip": "source_0_sum.hip" } } });
  writeLines(`${traced}/source_0_sum.hip`, TRACED_SOURCE);
  const starts = Array.from({ length: rounds }, (_, round) => 1000 + 100 * round);
  const instructions = starts.flatMap((start) =>
    TRACED_ROUND.map(([, , category, from, to], at) => [start + from, category, 0, to - from, at + 1]),
  );
  const timeline = starts.flatMap(() => [24, 72, 4].map((cycles, at) => [2 + (at % 2), cycles]));
  for (let wave = 0; wave < waves; wave++) {
    const [simd, slot, extent] = [wave % 4, wave >> 2, { begin: 1000, cu: 1, end: 1000 + 100 * rounds, id: 0 }];
    const content = { ...extent, instructions, simd, slot, timeline, waitcnt: [[3, [[2, 0]]]] };
    writeJson(`${traced}/se0_sm${simd}_sl${slot}_wv0.json`, { name: "SE0", wave: content });
  }
  writeJson(`${traced}/filenames.json`, { gfxip: 9, gfxv: "vega", version: "3.0.0", wave_filenames: {} });
  return ["-p", name];
}

/** A test in each browser. @param {string} title @param {string} file @param {(page: Page) => Promise<void>} check @param {string} [only] The one browser that can be driven to do this. */
export function pageTest(title, file, check, only) {
  for (const name of wanted.filter((name) => name === (only ?? name))) {
    test(`${name}: ${title}`, async () => {
      const opened = pages.get(name) ?? newPage(name);
      pages.set(name, opened);
      const page = await opened;
      [faults, openAddress] = [[], pathToFileURL(file).href];
      try {
        await page.goto(openAddress);
        await check(page);
      } finally {
        await page.goto("about:blank");
        assert.deepEqual(faults, []);
      }
    });
  }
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

/** @param {Page} page @param {"PNG" | "SVG"} format @returns {Promise<string>} The file, under the name that the page gave it. */
export async function save(page, format) {
  for (const name of readdirSync(downloads)) rmSync(join(downloads, name));
  const click = () => page.getByRole("button", { name: format }).first().click();
  if (page.context().browser()?.browserType() === chromium) {
    const [download] = await Promise.all([page.waitForEvent("download"), click()]);
    await download.saveAs(join(downloads, download.suggestedFilename()));
    return join(downloads, download.suggestedFilename());
  }
  // The driver misses a download in Firefox. That keeps the file empty until all of it is there.
  await click();
  for (let waited = 0; waited < PATIENCE; waited += 50) {
    const files = readdirSync(downloads).map((name) => join(downloads, name));
    const saved = files.find((file) => !file.endsWith(".part") && statSync(file).size > 0);
    if (saved) return saved;
    await setTimeout(50);
  }
  return assert.fail(`No ${format} was saved.`);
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

/** Unfolds every finding. @param {Page} page @returns {Promise<string[]>} The cited numbers that have no explanation. */
export async function unexplained(page) {
  await page.locator(".finding").evaluateAll((all) => all.forEach((it) => it.setAttribute("open", "")));
  await expectCount(page, ".finding:not(:has(.detail))", 0);
  return page.locator(".cited :is(dt, tbody th):not(:has(.why))").allTextContents();
}
