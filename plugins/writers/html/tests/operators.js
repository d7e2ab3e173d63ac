// The call tree of a trace with marker ranges, as a flame graph and as a table.

import assert from "node:assert/strict";
import { analyze, eachTab, expectCount, openTab, pageTest, writeLines } from "./browser.js";

// Of 1,000 ns: 600 in <b>forward</b>/gemm, 1 in each of 200 layers, and 200 outside.
const layers = Array.from({ length: 200 }, (_, layer) => layer);
writeLines("7_marker_api_trace.csv", [
  "Domain,Function,Thread_Id,Correlation_Id,Start_Timestamp,End_Timestamp",
  "MARKER_CORE_RANGE_API,step,7,1,10,9000",
  "MARKER_CORE_RANGE_API,<b>forward</b>,7,2,20,90",
  "MARKER_CORE_RANGE_API,layers,7,3,100,8000",
  ...layers.map((layer) => `MARKER_CORE_RANGE_API,layer ${layer},7,${layer + 10},${layer + 200},${layer + 201}`),
]);
writeLines("7_kernel_trace.csv", [
  "Kind,Dispatch_Id,Kernel_Name,Correlation_Id,Start_Timestamp,End_Timestamp",
  "KERNEL_DISPATCH,1,gemm,2,1000,1600",
  "KERNEL_DISPATCH,2,replayed,4,2000,2200",
  ...layers.map((layer) => `KERNEL_DISPATCH,${layer + 3},norm,${layer + 10},${layer + 3000},${layer + 3001}`),
]);
const traced = analyze("operators", "-p", "7_kernel_trace.csv");

/** @param {import("./browser.js").Page} page @param {string} name */
async function shareOf(page, name) {
  const widthOf = async (/** @type {string} */ text) =>
    1 + Number(await page.locator(".flame", { hasText: text }).first().locator("rect").getAttribute("width"));
  return Math.round((100 * (await widthOf(name))) / (await widthOf("All")));
}

pageTest("a flame graph's bars are as wide as their shares, and one can be enlarged", traced, async (page) => {
  await eachTab(page, () => expectCount(page, "main b", 0));
  await openTab(page, "Operators");
  const shares = (/** @type {string[]} */ ...names) => Promise.all(names.map((name) => shareOf(page, name)));
  assert.deepEqual(await shares("step", "<b>forward</b>", "gemm", "outside"), [80, 60, 60, 20]);
  await page.locator(".flame", { hasText: "step" }).click();
  assert.deepEqual(await shares("step", "gemm", "layers"), [100, 75, 25]);
  await page.locator(".flame", { hasText: "layers" }).hover();
  assert.match(await page.locator("#tooltip").innerText(), /Dispatches\s+200/);
  await page.locator(".flame", { hasText: "All" }).click();
  assert.deepEqual(await shares("step"), [80]);
});

pageTest(
  "a long tree opens with its small branches folded, and narrows to a kernel's callers",
  traced,
  async (page) => {
    await openTab(page, "Operators");
    // Two roots, the two children of step, gemm and the layers.
    await expectCount(page, ".tree tbody tr", 205);
    await page.getByRole("button", { name: "Branch of layer 7", exact: true }).click();
    await expectCount(page, ".tree tbody tr", 206);
    await page.locator(".tree a.kernel", { hasText: "gemm" }).click();
    await expectCount(page, ".tree tbody tr", 3);
    await expectCount(page, ".flame:not(.unlit)", 4);
  },
);
