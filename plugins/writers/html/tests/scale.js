// A report of 2,000 kernels. Its loading time is printed, not asserted.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { analyze, centerOf, expectCount, openTab, pageTest, simulation } from "./browser.js";

const kernels = Array.from({ length: 2000 }, (_, index) => ({
  name: `void library::kernel_${index}<${"library::Tile<float, 128, 64>, ".repeat(8)}true>(float const*, float*, int)`,
  launches: 2,
  parameters: { loads: 1 + (index % 37), stores: 1 + (index % 5), valu_fma_f32: 1 + ((index * index) % 1999) },
}));
const large = analyze("large", ...simulation("large", kernels));

pageTest("2,000 kernels fit in 15 MB, with a point for each and tables for as many as fit", large, async (page) => {
  const { size } = statSync(large);
  const loaded = await page.evaluate(() => performance.getEntriesByType("navigation")[0].duration);
  console.log(`${(size / 1e6).toFixed(1)} MB, loaded in ${loaded.toFixed(0)} ms`);
  assert.ok(size > 13e6 && size < 15e6);
  await openTab(page, "Roofline");
  await page.locator(".chart").press("ArrowRight");
  // Backwards from the first point come the roofs, and then the last point.
  for (let step = await page.locator(".roof").count(); step >= 0; step--) await page.keyboard.press("ArrowLeft");
  await page.locator(".chart").press("Enter");
  await page.locator(".subject", { hasText: "Kernel 1999 " }).waitFor();

  await openTab(page, "All Tables");
  await page.locator("#kernel-99").click();
  await page.locator(".subject", { hasText: "Kernel 99 " }).waitFor();
  await expectCount(page, '[data-view="2.1"]', 1);
  await page.locator("#kernels").press("End");
  await page.locator("#kernels").press("Enter");
  await page.getByText("This report has no tables for this kernel. Write one with -k 1999").waitFor();
  await expectCount(page, '[data-view="2.1"]', 0);

  await openTab(page, "Summary");
  assert.match(await page.locator(".facts").first().innerText(), /Dispatches\s+2\s.*Bound by/s);

  await page.getByLabel("Search kernels").fill("kernel_1999<");
  await expectCount(page, "#kernels li", 1);
});

pageTest("a crowded chart slides under a gesture to where it is then drawn", large, async (page) => {
  await openTab(page, "Roofline");
  const point = '[data-rank="3"] .point';
  const [before, middle] = [await centerOf(page, point), await centerOf(page, ".outline")];
  const slid = await page.locator(".chart").evaluate(
    (chart, { point, x, y }) => {
      chart.dispatchEvent(new WheelEvent("wheel", { ctrlKey: true, deltaY: 30, clientX: x, clientY: y }));
      const box = chart.querySelector(`.sliding ${point}`)?.getBoundingClientRect() ?? new DOMRect();
      return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    },
    { point, ...middle },
  );
  await expectCount(page, ".sliding", 0);
  const after = await centerOf(page, point);
  assert.ok(Math.hypot(after.x - before.x, after.y - before.y) > 5);
  assert.ok(Math.hypot(after.x - slid.x, after.y - slid.y) < 1.5);
});
