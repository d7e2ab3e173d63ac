// Numbers as the reader meets them: explained, in units that suit them, and compared.

import assert from "node:assert/strict";
import { analyze, eachTab, openTab, pageTest, simulation, unexplained, writeLines } from "./browser.js";
import { example } from "./example.js";

/** @param {string} text */
function assertInputsGiveHbmLoad(text) {
  assert.match(text, /load\.hbm = 100 \* roofline\.hbm_bandwidth \/ hbm\.peak_bandwidth/);
  const [cited, traffic, peak] = [
    /([\d.]+)%/,
    /^roofline.hbm_bandwidth .* (\S+)$/m,
    /^hbm.peak_bandwidth .* (\S+)$/m,
  ].map((pattern) => Number(text.match(pattern)?.[1].replaceAll(",", "")));
  assert.ok(Math.abs((100 * traffic) / peak - cited) < 0.01, text);
}

pageTest("every number that a finding cites has an explanation with its inputs", example, async (page) => {
  await eachTab(page, async (name) => assert.deepEqual(await unexplained(page), [], name));
  await openTab(page, "Summary");
  await unexplained(page);

  const entry = page.locator(".cited dl > div", { has: page.getByLabel("Explain HBM Load") }).first();
  await entry.getByLabel("Explain HBM Load").click();
  assertInputsGiveHbmLoad(await entry.innerText());
});

const shapes = analyze(
  "shapes",
  ...simulation("shapes", [
    { name: "stream", launches: 4, parameters: { loads: 16 } },
    { name: "stream", launches: 4, shape: { grid_size: 1024, workgroup_size: 256 }, parameters: { loads: 64 } },
  ]),
);

pageTest("a finding on one launch shape is explained with the inputs of that shape", shapes, async (page) => {
  await unexplained(page);
  const finding = page.locator(".finding", { hasText: "launch shapes" }).filter({ hasText: "HBM Load" }).first();
  const entry = finding.locator(".cited dl > div", { has: page.getByLabel("Explain HBM Load") });
  await entry.getByLabel("Explain HBM Load").click();
  assertInputsGiveHbmLoad(await entry.innerText());
});

pageTest("the machine's facts have titles and units, and no raw keys", example, async (page) => {
  const facts = await page.locator("details.facts dl > div").allTextContents();
  assert.ok(facts.some((fact) => /^Max SCLK[\d,]+ MHz$/.test(fact)));
  assert.deepEqual(await page.locator("details.facts dt", { hasText: "_" }).allTextContents(), []);
});

writeLines("times_kernel_trace.csv", [
  "Kind,Dispatch_Id,Kernel_Name,Start_Timestamp,End_Timestamp",
  ...[...Array(30).keys()].map((at) => `KERNEL_DISPATCH,${at},early,${(at + 1) * 1e7},${(at + 1) * 1e7 + 2_500_000}`),
  "KERNEL_DISPATCH,30,late,900000000,900001234",
]);
const times = analyze("times", "-p", "times_kernel_trace.csv");

pageTest("a table's times share a unit that suits them, and a small one keeps its digits", times, async (page) => {
  await openTab(page, "All Tables");
  const table = page.locator('[data-view="0.1"]');
  assert.match(await table.innerText(), /Sum \(ms\).*early\s+30\s+75\.00\s+2\.50\s.*late\s+1\s+0\.0012\s/s);
  assert.equal(await table.getByText("75.00").getAttribute("title"), "75000000.00 ns");
});

pageTest(
  "a selected kernel's dispatches are listed, though they are not among the run's first",
  times,
  async (page) => {
    await openTab(page, "All Tables");
    await page.getByRole("option", { name: "late" }).click();
    await page.locator(".subject").waitFor();
    assert.match(await page.locator('[data-view="0.2"] tbody').innerText(), /^30\s+late\s+890\s+1\.23\s*$/);
  },
);

/** @param {string} name @param {number[]} loads */
const run = (name, loads) =>
  simulation(
    name,
    ["grows", "shrinks"].map((name, at) => ({ name, launches: 5, parameters: { loads: loads[at], valu_fma_f32: 16 } })),
  );
export const mixed = analyze("mixed", ...run("old", [4, 16]), ...run("new", [16, 4]));

pageTest("a change is a row of before and after, and a regression does not look like a gain", mixed, async (page) => {
  const timeOf = async (/** @type {string} */ kernel) => {
    const finding = page.locator(".findings", { has: page.locator("h3", { hasText: kernel }) });
    const cells = finding.locator(".cited tbody tr").first().locator("td.number");
    const [before, after, change] = (await cells.allTextContents()).map((text) => parseFloat(text.replaceAll(",", "")));
    assert.ok(Math.abs((100 * (after - before)) / before - change) < 1);
    const color = await cells.last().evaluate((cell) => getComputedStyle(cell).color);
    return [Math.sign(change), await finding.locator(".badge").first().innerText(), color];
  };
  assert.deepEqual(await timeOf("grows"), [1, "Worse", "rgb(184, 38, 28)"]);
  assert.deepEqual(await timeOf("shrinks"), [-1, "Better", "rgb(23, 112, 60)"]);
});

pageTest("a change unfolds to its formula, with the inputs of both runs", mixed, async (page) => {
  assert.deepEqual(await unexplained(page), []);
  const finding = page.locator(".findings", { has: page.locator("h3", { hasText: "grows" }) });
  await finding.getByLabel("Explain HBM Bandwidth").click();
  const inputs = await finding.locator(".derivation:visible").innerText();
  // It loads 16 times where it loaded 4 times.
  const changes = [...inputs.replaceAll(",", "").matchAll(/([\d.]+) → ([\d.]+)/g)];
  assert.ok(
    changes.some(([, before, after]) => Number(after) === 4 * Number(before)),
    inputs,
  );
});
