// The report of the example's five kernels: selection, the roofline, themes, export, search and the keyboard.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { analyze, centerOf, eachTab, expectCount, openTab, pageTest, save } from "./browser.js";

export const example = analyze("example", "--example");
const POINTS = ".chart [data-rank] .point";
const SELECTED = '#kernels [aria-selected="true"]';

/** @param {import("./browser.js").Page} page @param {string} name */
function option(page, name) {
  return page.getByRole("option", { name });
}

pageTest(
  "the summary comes first, the data is labelled as simulated, and no tab is wider than a laptop",
  example,
  async (page) => {
    assert.equal(await page.locator("#tabs [aria-current]").textContent(), "Summary");
    assert.ok(await page.locator(".finding").first().isVisible());
    await eachTab(page, async (name) => {
      assert.ok(await page.getByText("Simulated data: not from a real GPU").isVisible());
      assert.ok(await page.locator("main").evaluate((main) => main.scrollWidth <= main.clientWidth), name);
    });
  },
);

pageTest("kernels are searched, selected alone or together, and Back undoes it", example, async (page) => {
  await openTab(page, "Durations");
  await expectCount(page, ".curve", 5);
  await option(page, "stream_copy").click();
  await expectCount(page, ".curve", 1);
  await page.getByLabel("Search kernels").fill("MATRIX mul");
  await expectCount(page, "#kernels li", 1);
  await option(page, "matrix_multiply").locator(".check").click();
  await expectCount(page, ".curve", 2);
  assert.match(await page.locator(".subject p").innerText(), /matrix_multiply/);
  await page.goBack();
  await expectCount(page, ".curve", 1);
  await page.getByRole("button", { name: "Clear" }).click();
  await expectCount(page, ".curve", 5);
});

pageTest(
  "the roofline shows one point of each kernel until it is selected, and roofs by their switches",
  example,
  async (page) => {
    await openTab(page, "Roofline");
    const ranks = await page
      .locator(".chart [data-rank]")
      .evaluateAll((all) => all.map((it) => it.getAttribute("data-rank")));
    assert.ok(ranks.length >= 2 && new Set(ranks).size === ranks.length);
    await expectCount(page, '[data-line^="HBM"]', 1);
    await page.getByRole("button", { name: "HBM", exact: true }).click();
    await expectCount(page, '[data-line^="HBM"]', 0);
    await page.getByRole("button", { name: "HBM", exact: true }).click();
    await expectCount(page, '[data-line*="FP64"]', 0);
    await page.getByRole("button", { name: "FP64", exact: true }).click();
    assert.ok(await page.locator('[data-line*="FP64"]').count());

    const point = page.locator(`[data-rank="${ranks[0]}"] .point`);
    await point.hover();
    assert.match(await page.getByRole("tooltip").innerText(), /Performance\s+[\d,.]+ G/);
    await point.click();
    await expectCount(page, SELECTED, 1);
    await expectCount(page, ".faded", ranks.length - 1);
    assert.ok((await point.count()) > 1);
  },
);

pageTest("dragging zooms into a box, and Reset shows everything again", example, async (page) => {
  await openTab(page, "Roofline");
  const all = await page.locator(POINTS).count();
  const { x, y } = await centerOf(page, `${POINTS} >> nth=-1`);
  await page.mouse.move(x - 15, y - 15);
  await page.mouse.down();
  await page.mouse.move(x + 15, y + 15, { steps: 2 });
  await page.mouse.up();
  await expectCount(page, POINTS, 1);
  const [point, middle] = [await centerOf(page, POINTS), await centerOf(page, ".outline")];
  assert.ok(Math.hypot(point.x - middle.x, point.y - middle.y) < 40);
  await page.getByLabel("Reset zoom").click();
  await expectCount(page, POINTS, all);
});

/** @param {import("./browser.js").Page} page */
const brightness = (page) =>
  page.locator("body").evaluate((body) => Number(getComputedStyle(body).backgroundColor.match(/\d+/)));

pageTest("a button changes the theme, and changes it back", example, async (page) => {
  await page.getByRole("button", { name: "Dark theme" }).click();
  assert.ok((await brightness(page)) < 50);
  await page.getByRole("button", { name: "Light theme" }).click();
  assert.ok((await brightness(page)) > 200);
});

pageTest(
  "the theme follows the system",
  example,
  async (page) => {
    await page.emulateMedia({ colorScheme: "dark" });
    await page.getByRole("button", { name: "Light theme" }).waitFor();
    assert.ok((await brightness(page)) < 50);
    await page.emulateMedia({ colorScheme: "light" });
    await page.getByRole("button", { name: "Dark theme" }).waitFor();
    assert.ok((await brightness(page)) > 200);
  },
  "chromium",
);

pageTest("an exported chart stands alone, and says that it is simulated", example, async (page) => {
  await openTab(page, "Roofline");
  const drawing = readFileSync(await save(page, "SVG"), "utf8");
  assert.match(drawing, /^<svg xmlns="http:\/\/www.w3.org\/2000\/svg".*Simulated data.*matrix_multiply/);
  assert.doesNotMatch(drawing, /var\(|class=|file:/);

  const png = readFileSync(await save(page, "PNG"));
  assert.equal(png.readUInt32BE(16), 3 * Number(drawing.match(/width="(\d+)"/)?.[1]));
  const colored = await page.evaluate(async (base64) => {
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${base64}` });
    await image.decode();
    const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
    canvas?.drawImage(image, 0, 0);
    const bytes = canvas?.getImageData(0, 0, image.width, image.height).data ?? new Uint8ClampedArray();
    let count = 0;
    for (let at = 0; at < bytes.length; at += 4) count += Number(Math.abs(bytes[at] - bytes[at + 2]) > 100);
    return count;
  }, png.toString("base64"));
  assert.ok(colored > 5000, "the roofs have their colours");
});

pageTest("the search finds a metric by its stable name, and the metric explains itself", example, async (page) => {
  await page.keyboard.press("/");
  await page.keyboard.type("lds.bank_conflict");
  await page.getByText("for “lds.bank_conflict”").waitFor();
  assert.ok((await page.locator("tbody tr").count()) < 10);
  const row = page.locator("tbody tr").first();
  assert.equal(await row.locator(".about").isVisible(), false);
  await row.locator(".metric").click();
  assert.match(await row.locator(".about").innerText(), /\w+ \w+.*lds\.bank_conflict/);
});

pageTest("a finding leads to the row of its own kernel that holds the same value", example, async (page) => {
  const group = page.locator(".findings", { has: page.locator("h3 .kernel", { hasText: "stream_copy" }) });
  const finding = group.locator(".finding").first();
  if (!(await finding.locator(".detail").count())) await finding.locator("summary").click();
  const evidence = finding.locator("dl > div", { has: page.locator("a") }).first();
  const value = await evidence.locator("dd").first().innerText();
  await evidence.locator("a").click();
  const row = page.locator("tr.target:focus");
  assert.ok((await row.innerText()).includes(value.match(/[\d,.]+/)?.[0] ?? "a number"));
  assert.ok((await page.locator(SELECTED).innerText()).includes("stream_copy"));
  const { y } = await centerOf(page, "tr.target");
  assert.ok(y > 80 && y < 768);
});

pageTest(
  "the memory chart gives bandwidths with three decimals, in words that do not overlap",
  example,
  async (page) => {
    await option(page, "stream_copy").click();
    await openTab(page, "Memory Chart");
    const bandwidths = await page.locator(".arrow .value", { hasText: "GB/s" }).allTextContents();
    assert.ok(bandwidths.length >= 6 && bandwidths.includes("0.000 GB/s"));
    for (const bandwidth of bandwidths) assert.match(bandwidth, /^<?[\d,]+\.\d{3} GB\/s/);
    const boxes = await page
      .locator(".diagram text")
      .evaluateAll((all) =>
        all.map((text) => DOMRect.fromRect(/** @type {SVGTextElement} */ (text).getBBox()).toJSON()),
      );
    const overlaps = boxes.filter((a) =>
      boxes.some(
        (b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom - 1 && b.top < a.bottom - 1,
      ),
    );
    assert.deepEqual(overlaps, []);
  },
);

pageTest("the heat map has a cell for each of the MI300X's 128 L2 channels", example, async (page) => {
  await option(page, "strided_gather").click();
  await openTab(page, "L2 Cache (per Channel)");
  const strip = page.locator(".heat-map .chart g g", { hasText: "L2 Read" }).first();
  const shades = await strip
    .locator(".heat")
    .evaluateAll((all) => all.map((it) => Number(it.getAttribute("fill-opacity"))));
  assert.equal(shades.length, 128);
  assert.ok(Math.max(...shades) === 1 && Math.min(...shades) < 0.6, "this kernel loads the channels unevenly");
});

pageTest("the keyboard alone selects kernels, changes tabs, and reads and zooms a chart", example, async (page) => {
  const press = async (/** @type {string[]} */ ...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("k", "ArrowDown", "Space");
  await expectCount(page, SELECTED, 1);
  await press("ArrowDown", "Space");
  await expectCount(page, SELECTED, 2);
  await press("Escape");
  await expectCount(page, SELECTED, 0);
  await press(`${(await page.locator("#tabs a").allTextContents()).indexOf("Roofline") + 1}`);
  await page.locator(".scatter").waitFor();
  for (let step = 0; step < 60 && !(await page.locator(".chart:focus").count()); step++) await press("Tab");
  const ticks = await page.locator(".tick").allTextContents();
  await press("+");
  assert.notDeepEqual(await page.locator(".tick").allTextContents(), ticks);
  await press("0", "ArrowRight");
  assert.match(await page.getByRole("tooltip").innerText(), /Bound by/);
  await press("Enter");
  await expectCount(page, SELECTED, 1);
  await expectCount(page, ".chart:focus", 1);
});

pageTest("the summary opens with the advice that has the most GPU time at stake", example, async (page) => {
  const percents = async (/** @type {string} */ selector) =>
    (await page.locator(selector).allTextContents()).map((text) => Number(text.match(/[\d.]+/)));
  const all = await percents(".findings:not(.gains) summary:has(.advice) .gain");
  assert.ok(all.length > 5);
  assert.deepEqual(await percents(".gains .gain"), all.sort((a, b) => b - a).slice(0, 5));
});
