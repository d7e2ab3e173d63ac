// What is said of one slice: its times and arguments, and the slices that it is linked with.

import { kernelAt } from "../data.js";
import { button, html } from "../elements.js";
import { linkToInstruction } from "../frame/instructions.js";
import { kernelName, readingList } from "../views/cells.js";
import { counted, cut, inWords, short } from "../wording.js";
import { WAVE_STATES } from "./states.js";

/** @import { Slices } from "./lanes.js" */
/** @import { StateSums } from "./states.js" */

const MOST_SLICES_LISTED = 4;
const MOSTLY_AT = "Mostly at";

/** @param {Slices} slices @param {number} slice @param {Place} place @returns {Tip} */
export function sliceTip(slices, slice, place) {
  const [{ view, start, parent }, { name, category, rank, line, inputs }] = [slices, slices.kindOf(slice)];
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
  const [longest] = category === "Wave state" ? slices.instructionsDuring(slice) : [];
  if (longest !== undefined)
    readings.push({ label: MOSTLY_AT, cell: { text: instructionName(slices.kindOf(longest)) } });
  if (line) readings.push({ label: "Source", cell: { text: line } });
  if (inputs) readings.push({ label: "Inputs", cell: { text: inputs } });
  const own = view.arguments[view.slices.arguments[slice] - 1] ?? [];
  // The numbers that a thread trace records are all times.
  const unit = view.waves && view.unit;
  return {
    title: category === "Wave" ? category : `${category}: ${kernelAt(place.workload, rank)?.name ?? name}`,
    readings: [...readings, ...own.map((argument) => ({ ...argument, unit, label: inWords(argument.label) }))],
  };
}

/** @param {SliceKind} kind */
function instructionName({ name, line }) {
  return line ? `${name} (${line})` : name;
}

/** The mean number of waves in each state. Null where there is none. @param {StateSums} sums @param {number} from @param {number} to @param {boolean} isOneSlot @returns {Tip | null} */
export function statesTip(sums, from, to, isOneSlot) {
  const means = sums.means(from, to, 1);
  const readings = WAVE_STATES.map(({ name }, at) => ({
    label: inWords(name),
    unit: isOneSlot ? "%" : "waves",
    cell: (isOneSlot ? 100 * means[at] : means[at]).toFixed(1),
  })).filter(({ cell }) => Number(cell) > 0);
  const title = `${isOneSlot ? "This slot" : "All waves"}, around cycle ${short(Math.round((from + to) / 2))}`;
  return readings.length ? { title, readings } : null;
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
    button(cut(instructionName(slices.kindOf(to)), 90), () => goTo(to), {
      class: "link",
      title: slices.kindOf(to).name,
    });
  /** @type {(label: string, ...words: (Node | string | false)[]) => HTMLElement} */
  const line = (label, ...words) => html("li", {}, html("span", { class: "muted" }, `${label}: `), words);
  const lines = (slices.view.waves ? [] : originsByCategory(slices, slice)).map(([label, origin]) =>
    line(label, link(origin)),
  );
  if (slices.isOnGpu(slice) && !lines.length) lines.push(line("Launch", "not recorded"));
  lines.push(...launched.slice(0, MOST_SLICES_LISTED).map((work) => line("Launched", link(work))));
  const more = launched.length - MOST_SLICES_LISTED;
  if (more > 0) lines.push(line("Launched", `${counted(more, "more slice")}`));
  const instructions = category === "Wave state" ? slices.instructionsDuring(slice) : [];
  lines.push(...instructions.slice(0, MOST_SLICES_LISTED).map((it) => line("At", link(it))));
  const listed = category === "Instruction" && linkToInstruction(slices.kindOf(slice), place);
  if (listed) lines.push(line("Listing", listed));
  if (category === "Kernel" && rank === null) lines.push(line("Note", "the filters leave this dispatch out"));
  const title = rank === null ? cut(name) : kernelName({ rank, shortName: name }, place);
  return [
    html("p", {}, html("span", { class: "badge" }, category), " ", html("strong", {}, title)),
    html("ul", {}, lines),
    readingList(sliceTip(slices, slice, place).readings.filter(({ label }) => label !== MOSTLY_AT)),
  ];
}
