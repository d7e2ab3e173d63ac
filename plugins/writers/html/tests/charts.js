// What makes charts trustworthy: roofs that follow the switches, legible names, reasons for emptiness, and exports.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { analyze, expectCount, followLink, openTab, pageTest, save, simulation } from "./browser.js";

/** @import { Page } from "./browser.js" */

const kernels = [
  ["float", 2, "valu_fma_f32"],
  ["float", 20, "valu_fma_f32"],
  ["float", 200, "valu_fma_f32"],
  ["double", 20, "valu_fma_f64"],
].map(([type, steps, operation], at) => ({
  name: `benchmark_of_many_steps<${type}, 256, 8u, 1024, 4096, ${steps}u>`,
  parameters: { loads: 1 + 3 * at, [operation]: 10 * Number(steps) },
}));
export const alike = analyze("alike", ...simulation("alike", kernels));

/** @param {Page} page @param {string[]} names */
async function flip(page, ...names) {
  for (const name of names) await page.getByRole("button", { name, exact: true }).click();
}

/** The two ends of each roof, in pixels. @param {Page} page */
async function roofEnds(page) {
  const paths = await page.locator(".roof .line").evaluateAll((all) => all.map((it) => it.getAttribute("d") ?? ""));
  return paths.map((path) => path.split(/[ML,]/).slice(1).map(Number));
}

pageTest("slopes end on the highest ceiling on show, and ceilings start on the steepest slope", alike, async (page) => {
  await openTab(page, "Roofline");
  await flip(page, "FP64", "FP32", "FP16", "FP8", "LDS", "L1");
  const roofs = await roofEnds(page);
  const [ceilings, slopes] = [true, false].map((level) => roofs.filter(([, y, , endY]) => (y === endY) === level));
  const top = Math.min(...ceilings.map(([, y]) => y));
  assert.ok(slopes.length >= 2 && slopes.every(([, , , endY]) => endY === top));
  const [fromX, fromY, toX, toY] = slopes.sort((a, b) => a[2] - b[2])[0];
  for (const [x, y] of ceilings) assert.ok(Math.abs(fromX + ((y - fromY) / (toY - fromY)) * (toX - fromX) - x) < 1);
});

pageTest(
  "selecting a kernel switches its own roofs on, once, and a link keeps switches and zoom",
  alike,
  async (page) => {
    await openTab(page, "Roofline");
    await expectCount(page, '[data-line*="FP64"]', 0);
    await page.getByRole("option", { name: "double" }).click();
    await page.locator('[data-line*="FP64"]').first().waitFor({ state: "attached" });
    await flip(page, "FP64", "LDS");
    await page.getByLabel("Zoom in").click();
    const roofs = await roofEnds(page);
    await followLink(page, "zoom");
    assert.deepEqual(await roofEnds(page), roofs);
    await expectCount(page, '[data-line*="FP64"]', 0);
  },
);

pageTest("names in a chart keep what tells them apart, and cover no point and no other name", alike, async (page) => {
  await openTab(page, "Roofline");
  const names = await page.locator(".point-label").allTextContents();
  assert.ok(names.length >= 3 && new Set(names).size === names.length, names.join());
  const boxes = (/** @type {string} */ selector) =>
    page.locator(selector).evaluateAll((all) => all.map((it) => it.getBoundingClientRect().toJSON()));
  const [labels, points] = [await boxes(".point-label"), await boxes("[data-rank] .point")];
  for (const a of labels) {
    const covers = (/** @type {DOMRect} */ b) =>
      a !== b && a.left < b.right && b.left < a.right && a.top + 3 < b.bottom && b.top < a.bottom - 3;
    assert.ok(![...labels, ...points].some(covers));
  }
});

pageTest("a chart says why it shows nothing, or not the selected kernel", alike, async (page) => {
  await openTab(page, "Roofline");
  await flip(page, "HBM", "L2", "L1", "LDS");
  assert.equal(await page.locator(".absence").textContent(), "The switches hide every point.");
  await flip(page, "HBM");
  assert.equal(await page.locator(".absence").textContent(), "");
  for (let step = 0; step < 12; step++) await page.getByLabel("Zoom in").click();
  await page.locator("#kernel-0").click();
  await page.locator(".absence", { hasText: "The selection lies outside this zoom" }).waitFor();
});

pageTest("an export is named for its workload, and has its notes", alike, async (page) => {
  await openTab(page, "Roofline");
  const file = await save(page, "SVG");
  assert.equal(basename(file), "alike-simulation-yaml-roofline-chart.svg");
  const note = await page.locator(".scatter > .note").first().innerText();
  assert.ok(readFileSync(file, "utf8").includes(note.slice(0, 40)));
});

pageTest("the memory chart shades the most loaded unit deepest", alike, async (page) => {
  await openTab(page, "Memory Chart");
  const units = await page.locator(".block:has(.load)").evaluateAll((blocks) =>
    blocks.map((block) => ({
      load: Number.parseFloat(block.querySelector(".value")?.textContent ?? ""),
      shade: Number(block.querySelector(".load")?.getAttribute("fill-opacity")),
    })),
  );
  units.sort((a, b) => b.load - a.load);
  assert.ok(units.length >= 3 && units.slice(1).every(({ shade }) => shade < units[0].shade));
});

const longName = { name: `k<${"Tile<128, 64>, ".repeat(400)}>`, parameters: { loads: 2, valu_fma_f32: 8 } };
const verbose = analyze("verbose", ...simulation("verbose", [longName]));

pageTest("a name of 6,000 characters leaves a tooltip's values on the screen", verbose, async (page) => {
  await openTab(page, "Durations");
  await page.locator(".chart").press("ArrowRight");
  const { y, height } = (await page.locator("#tooltip dl").boundingBox()) ?? assert.fail("There is no tooltip.");
  assert.ok(y > 0 && y + height < 768);
});
