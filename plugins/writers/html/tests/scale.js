// A report of 2,000 kernels. Its loading time is printed, not asserted.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { analyze, expectCount, openTab, pageTest, simulation } from "./browser.js";

const kernels = Array.from({ length: 2000 }, (_, index) => ({
  name: `void library::kernel_${index}<${"library::Tile<float, 128, 64>, ".repeat(8)}true>(float const*, float*, int)`,
  launches: 2,
  parameters: { loads: 1 + (index % 37), stores: 1 + (index % 5), valu_fma_f32: 1 + ((index * index) % 1999) },
}));
const large = analyze("large", ...simulation("large", kernels));

pageTest("2,000 kernels fit in 15 MB, with a point for each and tables for the top 100", large, async (page) => {
  const { size } = statSync(large);
  const loaded = await page.evaluate(() => performance.getEntriesByType("navigation")[0].duration);
  console.log(`${(size / 1e6).toFixed(1)} MB, loaded in ${loaded.toFixed(0)} ms`);
  assert.ok(size < 15e6);
  await openTab(page, "Roofline");
  await expectCount(page, "[data-rank]", 2000);

  await openTab(page, "All Tables");
  await page.locator("#kernel-99").click();
  await page.locator(".subject", { hasText: "Kernel 99 " }).waitFor();
  await expectCount(page, '[data-view="2.1"]', 1);
  await page.locator("#kernels").press("ArrowDown");
  await page.locator("#kernels").press("Enter");
  await page.getByText("This report has no tables for this kernel. Write one with -k 100").waitFor();
  await expectCount(page, '[data-view="2.1"]', 0);

  await openTab(page, "Summary");
  assert.match(await page.locator(".facts").first().innerText(), /Dispatches\s+2\s.*Bound by/s);

  await page.getByLabel("Search kernels").fill("kernel_1999<");
  await expectCount(page, "#kernels li", 1);
});
