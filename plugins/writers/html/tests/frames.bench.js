// Prints the CPU time of a frame while a chart is panned and zoomed. It counts CPU time, so a busy machine changes little.

import { analyze, centerOf, openTab, pageTest, regularTrace, simulation, threadTrace } from "./browser.js";

/** @import { Page } from "./browser.js" */

const FRAMES = 60;

/** Only Chromium tells its CPU time. @param {string} title @param {string} file @param {(page: Page) => Promise<void>} run */
const benchmark = (title, file, run) => pageTest(title, file, run, "chromium");

/** @param {Page} page @param {string} name @param {string} chart */
async function measure(page, name, chart) {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const spent = async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return ["ThreadTime", "ProcessTime"].map((wanted) => metrics.find(({ name }) => name === wanted)?.value ?? NaN);
  };
  /** @type {(gesture: string, step: (frame: number) => Promise<void>) => Promise<void>} */
  const time = async (gesture, step) => {
    const before = await spent();
    for (let frame = 0; frame < FRAMES; frame++) {
      await step(frame);
      await page.evaluate(() => new Promise(requestAnimationFrame));
    }
    const [main, all] = (await spent()).map((after, at) => ((1000 * (after - before[at])) / FRAMES).toFixed(1));
    console.log(`${name}, ${gesture}: ${main} ms a frame on the main thread, ${all} ms on all threads`);
  };
  const { x, y } = await centerOf(page, chart);
  await page.mouse.move(x, y);
  await page.keyboard.down("Control");
  // In and out by one step, so that nearly everything stays in sight.
  await time("zoom", (frame) => page.mouse.wheel(0, frame % 2 && frame > 1 ? 10 : -10));
  await page.keyboard.up("Control");
  await page.keyboard.down("Shift");
  await page.mouse.down();
  await time("pan", (frame) => page.mouse.move(x + 20 * (frame % 2), y));
  await page.mouse.up();
  await page.keyboard.up("Shift");
}

benchmark("a trace", analyze("trace", ...regularTrace("1", 50_000)), async (page) => {
  await openTab(page, "Timeline");
  await measure(page, "Timeline of 100,000 slices", ".tracks canvas");
  await openTab(page, "Durations");
  await measure(page, "Durations of 8,000 dispatches", ".outline");
});

const kernels = Array.from({ length: 2000 }, (_, at) => ({
  name: `kernel_${at}`,
  parameters: { loads: 1 + (at % 37), valu_fma_f32: 1 + ((at * at) % 1999) },
}));

benchmark("many kernels", analyze("many", ...simulation("many", kernels), "-O", "html.kernels=0"), async (page) => {
  await openTab(page, "Roofline");
  await measure(page, "Roofline of 2,000 kernels", ".outline");
});

for (const [rounds, what] of [
  [760, "146,000 slices"],
  [23_400, "4.5 million slices, summarised"],
]) {
  benchmark(
    "a thread trace",
    analyze(`waves-${rounds}`, ...threadTrace(`waves-${rounds}`, 32, Number(rounds))),
    async (page) => {
      await openTab(page, "Waves");
      await measure(page, `Waves with ${what}`, ".tracks canvas");
      await page.getByRole("button", { name: "Instructions" }).click();
      await measure(page, `Waves with ${what}, and their instructions`, ".tracks canvas");
    },
  );
}
