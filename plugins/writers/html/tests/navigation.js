// Finding one's way: the kernel search, Back, links, and where the keyboard is.

import assert from "node:assert/strict";
import { expectCount, followLink, openTab, pageTest } from "./browser.js";
import { alike } from "./charts.js";
import { example } from "./example.js";
import { mixed } from "./numbers.js";

/** @import { Page } from "./browser.js" */

/** @param {Page} page */
const scrolled = (page) => page.locator("main").evaluate((main) => main.scrollTop);

pageTest("an exact name comes first, a number finds its kernel, and no two names look alike", alike, async (page) => {
  const names = await page.locator("#kernels .name").allTextContents();
  assert.equal(new Set(names.map((name) => name.replace(/^\d+/, ""))).size, 4);
  const isCut = (/** @type {Element[]} */ all) => all.some((name) => name.scrollWidth > name.clientWidth);
  assert.equal(await page.locator("#kernels .name").evaluateAll(isCut), false);
  const pick = async (/** @type {string} */ search, /** @type {string} */ expected) => {
    await page.getByLabel("Search kernels").fill(search);
    await page.keyboard.press("Enter");
    await page.locator(".subject", { hasText: expected }).waitFor();
  };
  // Every name holds a 2.
  await pick("2", "Kernel 2 ");
  await pick("0", "Kernel 0 ");
  await pick("benchmark_of_many_steps<float, 256, 8u, 1024, 4096, 2u>", " 2u>");
});

pageTest("a widened list of kernels shows whole names", alike, async (page) => {
  const { x, y, width, height } = (await page.locator("#picker").boundingBox()) ?? assert.fail("There is no list.");
  await page.mouse.move(x + width - 5, y + height - 5);
  await page.mouse.down();
  await page.mouse.move(x + 600, y + height - 5);
  await page.mouse.up();
  await expectCount(page, '#kernels .name:has-text("…")', 0);
});

pageTest("Enter and Esc leave the metric search, and Back returns to where it began", example, async (page) => {
  await page.keyboard.press("/");
  await page.keyboard.type("hit");
  await page.getByText("for “hit”").waitFor();
  await page.keyboard.type(" rate");
  await page.keyboard.press("Enter");
  await page.getByText("for “hit rate”").waitFor();
  await expectCount(page, "main:focus", 1);
  await page.goBack();
  await page.locator("#tabs [aria-current]", { hasText: "Summary" }).waitFor();
  assert.equal(await page.locator("#search").inputValue(), "");
  await page.keyboard.press("/");
  await page.keyboard.press("Escape");
  await expectCount(page, "main:focus", 1);
});

pageTest("Back from evidence finds the finding open, and the page scrolled as it was", example, async (page) => {
  const finding = page.locator(".findings:has(h3 .kernel) .finding").last();
  await finding.locator("summary").click();
  const link = finding.locator("dt a").first();
  await link.scrollIntoViewIfNeeded();
  const before = await scrolled(page);
  assert.ok(before > 300);
  await link.click();
  await page.locator("tr.target").waitFor();
  await page.goBack();
  await link.waitFor();
  assert.equal(await scrolled(page), before);
});

pageTest("a link keeps the row whose explanation is open", example, async (page) => {
  await openTab(page, "All Tables");
  await page.locator('[data-row="2.1.3"] .metric').click();
  await followLink(page, "row-2.1.3");
  assert.ok(await page.locator('[data-row="2.1.3"] .about').isVisible());
});

pageTest("Page Down scrolls a tab that was chosen by its number", example, async (page) => {
  await page.locator("#kernel-0").click();
  await page.locator(".subject").waitFor();
  await page.keyboard.press(`${await page.locator("#tabs a").count()}`);
  await page.locator("nav.index").waitFor();
  await page.keyboard.press("PageDown");
  await page.waitForFunction(() => Number(document.querySelector("main")?.scrollTop) > 300);
});

pageTest("the selected kernel stays selected in the new run, where it has another number", mixed, async (page) => {
  const menu = page.getByLabel("Workload", { exact: true });
  await menu.selectOption({ index: 1 });
  await page.getByRole("option", { name: "grows" }).click();
  await page.locator(".subject", { hasText: "Kernel 1 grows" }).waitFor();
  await menu.selectOption({ index: 2 });
  await page.locator(".subject", { hasText: "Kernel 0 grows" }).waitFor();
});
