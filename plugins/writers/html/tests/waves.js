// A thread trace: its source beside its instructions, and the timeline of its waves' states.

import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { analyze, eachTab, expectCount, openTab, pageTest, save, threadTrace } from "./browser.js";

/** @import { Page } from "./browser.js" */

/** Two waves of 400 cycles. */
const short = analyze("short-waves", ...threadTrace("short-waves", 2, 4));
/** In the canvas: the middle of the picture of all waves, and the top of the first slot's states. */
const [OVERVIEW_Y, FIRST_SLOT_Y] = [58, 91];

/** @param {Page} page @param {number} share Of the trace's length. */
async function pixelAt(page, share) {
  const { width } = (await page.locator(".tracks canvas").boundingBox()) ?? assert.fail("There is no canvas.");
  return Math.round(168 + (width - 168) * share);
}

/** Of the 17 pixels of the first slot, how many are green for executing, and blue for waiting. @param {Page} page @param {number} share */
async function stackAt(page, share) {
  const read = (/** @type {HTMLCanvasElement} */ canvas, /** @type {number[]} */ [x, y]) => {
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    copy?.drawImage(canvas, 0, 0);
    const bytes = copy?.getImageData(x, y, 1, 17).data ?? [];
    const blueness = Array.from({ length: 17 }, (_, at) => bytes[4 * at + 2] - bytes[4 * at + 1]);
    return [blueness.filter((it) => it < -15).length, blueness.filter((it) => it > 15).length];
  };
  return page.locator(".tracks canvas").evaluate(read, [await pixelAt(page, share), FIRST_SLOT_Y]);
}

/** @param {Page} page @param {number} share @param {number} y */
async function tipAt(page, share, y) {
  await page.locator(".tracks canvas").hover({ position: { x: await pixelAt(page, share), y } });
  return page.locator("#tooltip").innerText();
}

/** @param {Page} page @param {string} selector */
const locations = (page, selector) => page.locator(`${selector} .id`).allTextContents();

pageTest("a source line marks its scattered instructions, and an instruction its line", short, async (page) => {
  await eachTab(page, async (name) => {
    assert.ok(await page.locator("main").evaluate((main) => main.scrollWidth <= main.clientWidth), name);
  });
  await openTab(page, "Thread Trace");
  await expectCount(page, "tr.chosen", 1);
  await page.locator(".code", { hasText: "total += next" }).click();
  assert.deepEqual(await locations(page, "tr.linked"), ["0x100", "0x118"]);
  await page.getByLabel("Next marked line").click();
  assert.match(await page.locator(".stepper").innerText(), /2 of 2 marked lines/);
  await page.locator(".code", { hasText: "global_load_dword" }).click();
  assert.deepEqual(await locations(page, "tr.linked"), ["2", "0x110"]);
  const isInSight = (/** @type {Element[]} */ panes) => panes.every((pane) => pane.scrollWidth <= pane.clientWidth);
  assert.ok(await page.locator(".pane").evaluateAll(isInSight));
});

pageTest("a state is drawn at its cycles, and leads to its instruction and on to the listing", short, async (page) => {
  await openTab(page, "Waves");
  assert.deepEqual(await stackAt(page, 123 / 400), [17, 0]);
  assert.deepEqual(await stackAt(page, 180 / 400), [0, 17]);
  assert.match(await tipAt(page, 180 / 400, OVERVIEW_Y), /All waves.*Waiting\s+2 waves$/s);
  assert.match(readFileSync(await save(page, "SVG"), "utf8"), /Waves of sum.*>Executing<.*<image/);
  await page.locator(".tracks canvas").click({ position: { x: await pixelAt(page, 180 / 400), y: FIRST_SLOT_Y + 8 } });
  assert.match(await page.locator(".slice-details").innerText(), /waiting.*Duration\s+72 cycles\s+Start\s+124 cycles/s);
  await page.getByRole("button", { name: "s_waitcnt vmcnt(0) (sum.hip:3)" }).click();
  assert.equal(await page.getByRole("button", { name: "Instructions" }).getAttribute("aria-pressed"), "true");
  await page.keyboard.press("ArrowRight");
  await page.getByRole("link", { name: "0x118 beside its source" }).click();
  await expectCount(page, "tr.chosen", 1);
  assert.deepEqual(await locations(page, "tr:is(.chosen, .linked)"), ["4", "0x118"]);
});

const long = analyze("long-waves", ...threadTrace("long-waves", 8, 12_800));

pageTest("a long trace is summarised in under 5 MB, and short states keep their share", long, async (page) => {
  assert.ok(statSync(long).size < 5e6);
  await openTab(page, "Waves");
  // A round has four instructions and two states. A wave has its own slice, and its first state, besides.
  assert.match(await page.locator(".timeline .note").innerText(), /Summarised .* of 614416 slices are kept/);
  // 28% of 17 pixels, in the summarised part and in the complete one.
  for (const share of [0.1, 0.5]) assert.deepEqual(await stackAt(page, share), [5, 12]);
  assert.match(await tipAt(page, 0.1, FIRST_SLOT_Y + 8), /Executing\s+2[789]\.\d%\s+Waiting\s+7[012]\.\d%/);
  await page.getByRole("button", { name: "Show the stretch that has every slice" }).click();
  await page.locator(".tracks").press("ArrowRight");
  assert.match(await page.locator(".slice-details").innerText(), /Wave state/);
});
