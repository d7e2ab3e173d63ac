// The timeline: its tracks, the links of a kernel, zooming, and a trace that is too large to draw whole.

import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { analyze, followLink, openTab, pageTest, regularTrace, save, setting, writeLines } from "./browser.js";

/** @import { Page } from "./browser.js" */

/** Ten launches, over 98 µs. */
const short = analyze("short-trace", ...regularTrace("11", 10));

/** Where a time of the whole run lies in a lane. @param {Page} page @param {number} microseconds @param {number} track */
async function positionOf(page, microseconds, track) {
  const { width } = (await page.locator(".tracks canvas").boundingBox()) ?? assert.fail("There is no canvas.");
  return { x: 168 + ((width - 168) * microseconds) / 98, y: 39 + 26 * track };
}

/** @param {Page} page */
const details = (page) => page.locator(".slice-details").innerText();

/** @param {Page} page @param {number} microseconds */
async function colorOnGpu(page, microseconds) {
  const { x } = await positionOf(page, microseconds, 0);
  const read = (/** @type {HTMLCanvasElement} */ canvas, /** @type {number} */ x) => {
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    copy?.drawImage(canvas, 0, 0);
    return copy?.getImageData(x, 45, 1, 1).data.slice(0, 3).join();
  };
  return page.locator(".tracks canvas").evaluate(read, x);
}

pageTest("a kernel is drawn at its time, and leads to the range that launched it and back", short, async (page) => {
  await openTab(page, "Timeline");
  assert.equal(await colorOnGpu(page, 33), "255,255,255");
  assert.notEqual(await colorOnGpu(page, 36), "255,255,255");
  await page.locator(".tracks canvas").click({ position: await positionOf(page, 36, 0) });
  assert.match(
    await details(page),
    /kernel_3\s+Range: op 3\s+Duration\s+3.00 µs\s+Start\s+35.00 µs.*launch\s+5.00 µs/s,
  );
  await page.getByRole("button", { name: "op 3" }).click();
  assert.match(await details(page), /op 3\s+Launched: kernel_3\s+Duration\s+4.00 µs\s+Start\s+30.00 µs/);
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowDown");
  await page.locator(".slice-details a", { hasText: "kernel_4" }).click();
  await page.locator(".subject", { hasText: "kernel_4" }).waitFor();
  await page.getByRole("button", { name: "Dark theme" }).click();
  assert.equal(await colorOnGpu(page, 33), "25,29,36");
});

pageTest("dragging zooms the timeline to a range, Shift-drag pans, and a link keeps both", short, async (page) => {
  await openTab(page, "Timeline");
  const canvas = page.locator(".tracks canvas");
  const drag = async (/** @type {number} */ from, /** @type {number} */ to) => {
    await canvas.hover({ position: await positionOf(page, from, 0) });
    await page.mouse.down();
    await canvas.hover({ position: await positionOf(page, to, 0) });
    await page.mouse.up();
  };
  const inTheMiddle = async () => {
    await canvas.hover({ position: await positionOf(page, 49, 0) });
    return page.locator("#tooltip strong").innerText();
  };
  await drag(16.5, 36.5);
  assert.equal(await inTheMiddle(), "Kernel: kernel_2");
  // Half of the width is now 10 µs.
  await page.keyboard.down("Shift");
  await drag(80, 31);
  await page.keyboard.up("Shift");
  assert.equal(await inTheMiddle(), "Kernel: kernel_3");
  await followLink(page, "timeline-span=26");
  assert.equal(await inTheMiddle(), "Kernel: kernel_3");
  assert.match(readFileSync(await save(page, "SVG"), "utf8"), /11_kernel_trace.*<image/);
});

pageTest("a kernel names its launch, its operator and its Python frame", setting("EVERY_VIEW"), async (page) => {
  await openTab(page, "Timeline");
  await page.locator(".tracks").press("ArrowRight");
  assert.match(await details(page), /Launch: hipLaunchKernel\s+Operator: <\/script>.*\s+Python: train.py\(3\): step/);
  await page.getByRole("button", { name: "train.py" }).click();
  assert.equal(await page.getByRole("button", { name: "Python frames" }).getAttribute("aria-pressed"), "true");
  await page.keyboard.press("ArrowDown");
  assert.match(await details(page), /Input dims\s+<\/script>/);
});

writeLines("streams_kernel_trace.csv", [
  "Kind,Dispatch_Id,Kernel_Name,Queue_Id,Start_Timestamp,End_Timestamp",
  "KERNEL_DISPATCH,1,brief,1,1000,2000",
  "KERNEL_DISPATCH,2,lasting,2,1000,99000",
]);

pageTest(
  "the busiest stream has the first track",
  analyze("streams", "-p", "streams_kernel_trace.csv"),
  async (page) => {
    await openTab(page, "Timeline");
    await page.locator(".tracks canvas").click({ position: await positionOf(page, 50, 0) });
    assert.match(await details(page), /lasting\s+Launch: not recorded/);
  },
);

const long = analyze("long-trace", ...regularTrace("12", 400_000));

pageTest("800,000 slices are summarised in under 15 MB, and the page says so", long, async (page) => {
  assert.ok(statSync(long).size < 15e6);
  await openTab(page, "Timeline");
  assert.match(await page.locator(".timeline .note").innerText(), /Summarised .* of 800000 slices are drawn/);
  await page.getByRole("button", { name: "Show the stretch that has every slice" }).click();
  await page.locator(".tracks").press("ArrowRight");
  assert.match(await details(page), /kernel_(\d+)\s+Range: op \1\s.*Start\s+2.00 s/s);
});

pageTest("a number of the verdict unfolds to its definition and inputs, and leads to its row", short, async (page) => {
  const verdict = page.locator(".finding", { hasText: "The GPU mostly waits" }).first();
  if (!(await verdict.locator(".detail").count())) await verdict.locator("summary").click();
  await verdict.getByRole("button", { name: "Explain Idle" }).click();
  // Ten kernels of 3 µs start 10 µs apart.
  assert.match(await verdict.locator(".derivation:visible").innerText(), /the GPU runs nothing.*Time = 63(\.0+)? µs/s);
  await verdict.getByRole("link", { name: "Idle", exact: true }).click();
  assert.match(await page.locator("tr.target").innerText(), /Idle/);
});

pageTest("advice on the whole run comes before advice on its kernels' time", long, async (page) => {
  const gains = await page.locator(".findings").first().locator(".gain").allTextContents();
  assert.deepEqual(
    gains.map((gain) => gain.match(/of (\w+) time/)?.[1]),
    ["wall", "GPU"],
  );
});
