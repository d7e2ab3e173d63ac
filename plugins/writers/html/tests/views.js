// Each kind of view, on a page whose every text is markup, and the reports of real GPUs.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { analyze, centerOf, eachTab, expectCount, openTab, pageTest, save, setting, simulation } from "./browser.js";

const MARKUP = `</script><!--<script><img src=x onerror="alert('x')">&amp;`;
const everyView = setting("EVERY_VIEW");

pageTest("markup stays text in every kind of view, and in an exported chart", everyView, async (page) => {
  await eachTab(page, async (name) => {
    // A legend cuts names short, and a timeline has text only for the slice that is chosen.
    if (name === "Timeline")
      for (const key of ["Right", "Up", "Up"]) await page.locator(".tracks").press(`Arrow${key}`);
    assert.ok((await page.locator("main").textContent())?.includes(MARKUP.slice(0, 9)), name);
    await expectCount(page, 'img, main script, a[href^="javascript"]', 0);
  });
  await openTab(page, "Scatter");
  assert.ok(readFileSync(await save(page, "SVG"), "utf8").includes("&lt;/script&gt;&lt;!--&lt;script&gt;&lt;img"));
});

pageTest("the policy admits only the page's own script and style", everyView, async (page) => {
  const policy = await page.locator('meta[http-equiv="Content-Security-Policy"]').getAttribute("content");
  assert.match(
    policy ?? "",
    /^default-src 'none'; script-src 'sha256-[^' ]+'; style-src 'sha256-[^' ]+'; img-src data:;/,
  );
});

pageTest("N/A and flagged values say why, and N/A sorts last both ways", everyView, async (page) => {
  await openTab(page, "All Tables");
  const table = page.locator('[data-view="Table"]');
  assert.deepEqual(await table.locator(".footnotes li").allTextContents(), ["N/A: the clock is unknown", "above 100%"]);
  const ids = () => table.locator("td.id").allTextContents();
  await table.getByRole("button", { name: "Share" }).click();
  assert.deepEqual(await ids(), ["7.1.2", "7.1.0", "7.1.1"]);
  await table.getByRole("button", { name: "Share" }).click();
  assert.deepEqual(await ids(), ["7.1.0", "7.1.2", "7.1.1"]);
});

pageTest("stacked bars share one scale, and a gain says that it is of wall time", everyView, async (page) => {
  await openTab(page, "Bars");
  const widths = await page.locator("g > .segment").evaluateAll((bars) => bars.map((it) => it.getAttribute("width")));
  const quarters = widths.map((width) => Math.round((3 * Number(width)) / Number(widths[0])));
  assert.deepEqual(quarters, [3, 1, 1, 1]);
  assert.deepEqual(await page.locator(".gain").allTextContents(), ["up to 40.0% of wall time"]);
});

pageTest("a tree puts children under their parents, folds, and calls the unknown unknown", everyView, async (page) => {
  await openTab(page, "Tree");
  assert.deepEqual(await page.locator("td.id").allTextContents(), ["a", "c", "b"]);
  assert.deepEqual(await page.locator("td .badge").allTextContents(), ["Yes", "No", "Unknown"]);
  await page.locator("button.fold").click();
  assert.deepEqual(await page.locator("td.id:visible").allTextContents(), ["a", "b"]);
});

pageTest("an arrow leads from the baseline to the new point", everyView, async (page) => {
  await openTab(page, "Scatter");
  const [from, head, to] = await Promise.all(
    [".origin", ".head", ".point"].map((it) => centerOf(page, `[data-rank] ${it}`)),
  );
  // The line has the same slope, over three decades to the arrow's one.
  const line = await page
    .locator(".roof .line")
    .evaluate((path) => /** @type {SVGPathElement} */ (path).getBBox().width);
  assert.ok(Math.abs(3 * (to.x - from.x) - line) < 3 && to.y < from.y);
  assert.ok(Math.hypot(head.x - to.x, head.y - to.y) < 25);
});

pageTest("a measured zero is not N/A in a diagram or a heat map", everyView, async (page) => {
  await openTab(page, "Diagram");
  assert.equal(await page.locator(".arrow .value").textContent(), "0.00%");
  assert.match((await page.locator(".block .value").first().textContent()) ?? "", /^N\/A/);
  await openTab(page, "Heat");
  const classes = await page.locator(".heat").evaluateAll((all) => all.map((cell) => cell.getAttribute("class")));
  assert.deepEqual(classes, ["heat", "heat unknown", "heat"]);
});

pageTest("a listing's line lights the lines that refer to it", everyView, async (page) => {
  await openTab(page, "Listing");
  await page.locator(".pane .code").first().click();
  await expectCount(page, ".pane-frame:last-child .linked", 1);
});

const longName = `${MARKUP}${"x".repeat(400)}end`;
const named = analyze("names", ...simulation("names", [{ name: longName, parameters: { loads: 2, valu_fma_f32: 8 } }]));

pageTest("a kernel's name stays text, is cut at 200 characters, and is whole on hover", named, async (page) => {
  await page.getByRole("option").click();
  const name = page.locator(".subject code");
  assert.equal(await name.textContent(), `${longName.slice(0, 199)}…`);
  assert.equal(await name.getAttribute("title"), longName);
  await eachTab(page, () => expectCount(page, "img", 0));
  await openTab(page, "Roofline");
  await page.locator("[data-rank] .point").last().hover();
  assert.equal(await page.locator("#tooltip strong").textContent(), longName);
});

/** @param {string} name @param {number} loads */
const tuned = (name, loads) => simulation(name, [{ name: "saxpy", parameters: { loads, valu_fma_f32: 16 } }]);
const compared = analyze("compared", ...tuned("before", 16), ...tuned("after", 2));

pageTest("a comparison opens first, and a kernel that loads less moves up and to the right", compared, async (page) => {
  assert.equal(await page.locator("#workloads option:checked").textContent(), "All workloads");
  await eachTab(page, async () => assert.equal(await page.locator("#picker").isVisible(), false));
  await page.locator("#tabs a").nth(1).click();
  const [from, to] = [await centerOf(page, "[data-rank] .origin"), await centerOf(page, "[data-rank] .point")];
  assert.ok(to.x > from.x + 30 && to.y < from.y - 30);
  await page.locator("[data-rank] .point").click();
  await page.locator(".subject", { hasText: "saxpy" }).waitFor();
  assert.match((await page.locator("#workloads option:checked").textContent()) ?? "", /^New: after/);
  await page.getByLabel("Workload", { exact: true }).selectOption({ index: 1 });
  await expectCount(page, ".origin", 0);
});

const stalls = analyze("stalls", "--example", "--plugin", "membw");

pageTest("the stall tree has a tab of its own", stalls, async (page) => {
  await openTab(page, "Memory Bandwidth Analysis");
  assert.ok((await page.locator(".tree button.fold").count()) >= 3);
});

for (const recording of ["mi200", "mi200-roofline-only"]) {
  const file = analyze(recording, "-p", join(setting("SHARED"), "recordings", recording));
  pageTest(`the vector copy of ${recording} is bound by memory, and not called simulated`, file, async (page) => {
    assert.match(await page.locator("main").innerText(), /(memory|bandwidth)[- ]bound|bound by (memory|bandwidth)/i);
    await eachTab(page, async () => assert.equal(await page.locator("#simulated").isVisible(), false));
    await openTab(page, "Roofline");
    await expectCount(page, '[data-line="HBM"]', 1);
  });
}
