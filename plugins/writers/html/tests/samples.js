// The listing of PC samples, on a kernel whose load stands far above its wait.

import assert from "node:assert/strict";
import { analyze, expectCount, followLink, openTab, pageTest, unexplained, writeJson } from "./browser.js";

const WAIT = 150;
/** @type {Record<number, string>} */
const texts = { 1: "global_load_dword v1, v0, s[0:1]", [WAIT]: "s_waitcnt vmcnt(0)" };
const instructions = Array.from({ length: 200 }, (_, at) => ({
  name: texts[at] ?? "v_add_f32_e32 v2, v2, v3",
  comment: `/app/k.hip:${at + 1}`,
  virtual_address: 4 * at,
}));
const samples = [WAIT, WAIT, WAIT, WAIT, WAIT + 1].map((at) => ({
  record: { pc: { code_object_id: 1, code_object_offset: 4 * at }, exec_mask: 1, dispatch_id: 1 },
}));
const sampled = {
  metadata: { pid: 1 },
  code_objects: [{ code_object_id: 1, load_base: 0 }],
  buffer_records: { pc_sample_host_trap: samples },
};
writeJson("1_results.json", { "rocprofiler-sdk-tool": [sampled] });
writeJson("1_code_obj_info.json", { code_objects: [{ id: 1, symbols: [{ name: "k", instructions }] }] });
const report = analyze("samples", "-p", "1_results.json");

/** The texts of some rows, where their pane is scrolled to them. @param {import("./browser.js").Page} page */
function litRows(page) {
  return page.locator("tr.chosen, tr.linked").evaluateAll((rows) =>
    rows.map((row) => {
      const [own, pane] = [row, row.closest(".pane") ?? row].map((it) => it.getBoundingClientRect());
      return `${row.querySelector(".id")?.textContent}${own.top >= pane.top && own.bottom <= pane.bottom ? "" : " (away)"}`;
    }),
  );
}

pageTest("a listing opens at its hottest instruction, whose arrow leads to the load", report, async (page) => {
  await openTab(page, "PC Sampling");
  await expectCount(page, "tr.chosen", 1);
  assert.deepEqual(await litRows(page), ["k.hip:151", "0x4 (away)", "0x258"]);
  assert.equal(await page.locator(".line-values").textContent(), "0x258 · Count: 4 · Waits For: 0x4");
  const heats = await page
    .locator(".pane-frame:last-child .code")
    .evaluateAll((cells) => cells.map((cell) => cell.style.getPropertyValue("--heat")));
  assert.deepEqual(heats.slice(WAIT - 1, WAIT + 2), ["0", "1", "0.5"]);
  await page.getByRole("button", { name: "↑0x4" }).click();
  assert.deepEqual(await litRows(page), ["k.hip:2", "0x4", "0x258 (away)"]);
});

pageTest(
  "the keyboard steps through a listing and across its panes, and a link keeps the line",
  report,
  async (page) => {
    await openTab(page, "PC Sampling");
    await expectCount(page, "tr.chosen", 1);
    await page.locator(".pane").last().press("ArrowDown");
    assert.deepEqual(await litRows(page), ["k.hip:152", "0x25c"]);
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("ArrowDown");
    await followLink(page, "=0_153");
    await expectCount(page, "tr.chosen", 1);
    assert.deepEqual(await litRows(page), ["k.hip:153", "0x260"]);
  },
);

pageTest("a line's share of the samples says of how many it is", report, async (page) => {
  assert.deepEqual(await unexplained(page), []);
  await page.getByLabel("Explain k.hip:151").click();
  assert.match(await page.locator(".derivation:visible").innerText(), /100 × 4 samples there \/ 5 of the kernel/);
});
