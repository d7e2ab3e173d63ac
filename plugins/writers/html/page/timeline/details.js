// What is said of one slice: its times and arguments, and the slices that it is linked with.

import { kernelAt } from "../data.js";
import { button, html } from "../elements.js";
import { kernelName, readingList } from "../views/cells.js";
import { counted, cut, inWords } from "../wording.js";

/** @import { Slices } from "./lanes.js" */

const MOST_LAUNCHED_LISTED = 4;

/** @param {Slices} slices @param {number} slice @param {Place} place @returns {Tip} */
export function sliceTip(slices, slice, place) {
  const [{ view, start, parent }, { name, category, rank }] = [slices, slices.kindOf(slice)];
  /** @type {(label: string, time: number | null) => Reading} */
  const time = (label, time) => ({
    label,
    unit: view.unit,
    cell: time === null ? { missing: "it had not ended when the recording did" } : `${time}`,
  });
  const readings = [time("Duration", view.slices.duration[slice]), time("Start", start[slice])];
  if (slices.isOnGpu(slice) && parent[slice] >= 0) {
    readings.push(time("After the start of its launch", start[slice] - start[parent[slice]]));
  }
  const own = view.arguments[view.slices.arguments[slice] - 1] ?? [];
  return {
    title: `${category}: ${kernelAt(place.workload, rank)?.name ?? name}`,
    readings: [...readings, ...own.map((argument) => ({ ...argument, label: inWords(argument.label) }))],
  };
}

/** The innermost of each category among what launched or holds it. @param {Slices} slices @param {number} slice */
function originsByCategory(slices, slice) {
  /** @type {Map<string, number>} */
  const found = new Map();
  for (const origin of slices.origins(slice)) {
    const { category, name } = slices.kindOf(origin);
    // The frame of a built-in function names no line to go to.
    if (category === "Python" && name.startsWith("<built-in")) continue;
    const label = category === "Runtime call" && slices.isOnGpu(slice) ? "Launch" : category;
    if (!found.has(label)) found.set(label, origin);
  }
  return [...found];
}

/** @param {Slices} slices @param {number} slice @param {number[]} launched @param {Place} place @param {(slice: number) => void} goTo */
export function sliceDetails(slices, slice, launched, place, goTo) {
  const { name, category, rank } = slices.kindOf(slice);
  const link = (/** @type {number} */ to) =>
    button(cut(slices.kindOf(to).name, 70), () => goTo(to), { class: "link", title: slices.kindOf(to).name });
  /** @type {(label: string, ...words: (Node | string | false)[]) => HTMLElement} */
  const line = (label, ...words) => html("li", {}, html("span", { class: "muted" }, `${label}: `), words);
  const lines = originsByCategory(slices, slice).map(([label, origin]) => line(label, link(origin)));
  if (slices.isOnGpu(slice) && !lines.length) lines.push(line("Launch", "not recorded"));
  lines.push(...launched.slice(0, MOST_LAUNCHED_LISTED).map((work) => line("Launched", link(work))));
  const more = launched.length - MOST_LAUNCHED_LISTED;
  if (more > 0) lines.push(line("Launched", `${counted(more, "more slice")}`));
  if (category === "Kernel" && rank === null) lines.push(line("Note", "the filters leave this dispatch out"));
  const title = rank === null ? cut(name) : kernelName({ rank, shortName: name }, place);
  return [
    html("p", {}, html("span", { class: "badge" }, category), " ", html("strong", {}, title)),
    html("ul", {}, lines),
    readingList(sliceTip(slices, slice, place).readings),
  ];
}
