// A scatter's lines with their names: along a slope, or in the margin beside a level line.

import { svg } from "../elements.js";
import { numberIn, short } from "../wording.js";
import { contains, labelBoxes, textWidth } from "./labels.js";
import { isLevel } from "./roofs.js";

/** @import { Room } from "./labels.js" */
/** @import { Plot } from "./plot.js" */

const LABEL_PITCH = 13;
/** How far above its line a name's baseline may stand, in order of preference. */
const SLOPE_LABEL_SIDES = [false, true].flatMap((overLines) => [6, -14].map((lift) => ({ lift, overLines })));

/** The axis gives a level line's unit. @param {Line} line */
function lineText(line) {
  const [reading] = line.readings;
  const value = reading ? numberIn(reading.cell) : null;
  return value === null ? line.label : `${line.label}: ${short(value)} ${isLevel(line) ? "" : (reading.unit ?? "")}`;
}

/** The width of the margin that the level lines' names need. @param {Line[]} lines */
export function marginFor(lines) {
  return Math.max(0, ...lines.filter(isLevel).map((line) => 20 + textWidth(lineText(line), 11)));
}

/** At the first free place along the line, above it if possible. @param {string} text @param {XY[]} pixels @param {Room} room */
function slopeLabel(text, pixels, room) {
  const [[fromX, fromY], [toX, toY]] = pixels.slice(0, 2).sort((a, b) => a[0] - b[0]);
  const [width, angle] = [textWidth(text, 11), Math.atan2(toY - fromY, toX - fromX)];
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  // Only the stretch over the chart is searched: after a zoom, the line is far longer.
  const [first, last] = [Math.max(fromX, room.area.x) + 24, Math.min(toX, room.area.x + room.area.width)];
  for (const { lift, overLines } of SLOPE_LABEL_SIDES) {
    for (let x = first; x + width * cos < last; x += 12) {
      /** @type {XY} */
      const start = [x + lift * sin, fromY + (x - fromX) * Math.tan(angle) - lift * cos];
      if (!room.claim(labelBoxes(start, width + 6, angle), overLines)) continue;
      const transform = `translate(${start}) rotate(${(180 * angle) / Math.PI})`;
      return svg("text", { class: "line-label", transform }, text);
    }
  }
  return null;
}

/** Moves sorted positions apart, as little as it takes. @param {number[]} wanted @param {number} top */
function spreadOut(wanted, top) {
  /** @type {{start: number, count: number}[]} */
  const runs = [];
  for (const position of wanted) {
    let run = { start: Math.max(top, position), count: 1 };
    for (let last; (last = runs.at(-1)) && last.start + last.count * LABEL_PITCH > run.start; runs.pop()) {
      const count = last.count + run.count;
      const start = (last.start * last.count + (run.start - last.count * LABEL_PITCH) * run.count) / count;
      run = { start: Math.max(top, start), count };
    }
    runs.push(run);
  }
  return runs.flatMap(({ start, count }) => Array.from({ length: count }, (_, at) => start + at * LABEL_PITCH));
}

/** @param {Line[]} lines @param {Plot} plot @param {Room} room @param {(tag: string) => string} colorOf */
export function drawLines(lines, plot, room, colorOf) {
  const placed = lines
    .map((line) => ({
      line,
      pixels: line.through.map((at) => plot.pixel(at)).filter(([x, y]) => !Number.isNaN(x + y)),
    }))
    .filter(({ pixels }) => pixels.length > 1);
  for (const { pixels } of placed) pixels.slice(1).forEach((to, at) => room.takeLine(pixels[at], to));
  const edge = plot.area.x + plot.area.width;
  const levels = placed.filter(({ line, pixels }) => {
    const reachesEdge = pixels.some(([x]) => x >= edge - 30) && pixels.some(([x]) => x < edge);
    return isLevel(line) && reachesEdge && contains(plot.area, [edge, pixels[0][1]]);
  });
  levels.sort((a, b) => a.pixels[0][1] - b.pixels[0][1]);

  const strokes = placed.map(({ line, pixels }) => {
    const d = `M${pixels.join("L")}`;
    const paths = ["reach", line.dashed ? "line dashed" : "line"].map((kind) => svg("path", { class: kind, d }));
    const element = svg("g", { class: `roof ${colorOf(line.tags[0])}`, "data-line": line.label }, paths);
    return plot.mark(element, () => ({ title: line.label, readings: line.readings }));
  });
  const names = placed
    .filter((entry) => !levels.includes(entry))
    .map(({ line, pixels }) => svg("g", { class: colorOf(line.tags[0]) }, slopeLabel(lineText(line), pixels, room)));
  const heights = spreadOut(
    levels.map(({ pixels }) => pixels[0][1]),
    plot.area.y,
  );
  const beside = levels.flatMap(({ line, pixels }, at) => [
    svg("path", { class: "leader", d: `M${edge} ${pixels[0][1]}h3L${edge + 13} ${heights[at]}` }),
    svg("text", { class: `line-label ${colorOf(line.tags[0])}`, x: edge + 16, y: heights[at] + 4 }, lineText(line)),
  ]);
  return { strokes, names, beside };
}
