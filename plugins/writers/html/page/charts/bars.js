// A table's rows as stacked bars, on one scale.

import { html, svg } from "../elements.js";
import { Names } from "../names.js";
import { scalingFor } from "../units.js";
import { cut, numberIn, short } from "../wording.js";
import { Figure } from "./figure.js";
import { textWidth } from "./labels.js";
import { COLOR_COUNT } from "./plot.js";
import { Scale } from "./scale.js";

const BAR_PITCH = 22;
/** With more rows the bars get thinner, and only some are named. */
const BARS_HEIGHT = 330;
const MOST_BARS = 660;
/** A bar of more than so many times the median, such as a start-up, would leave the others no room. */
const OFF_SCALE = 4;
const BARS_MARGIN = { top: 28, right: 76, bottom: 22 };

/** @param {TableView} table @param {number[]} columns @param {Place} place @param {number} width */
export function stackedBars(table, columns, place, width) {
  const rows = table.rows.slice(0, MOST_BARS);
  const bars = rows.map((_, row) => {
    const parts = columns.map((column) => numberIn(table.cells[row][column]) ?? NaN);
    return { parts, sum: parts.every((part) => part >= 0) ? parts.reduce((a, b) => a + b, 0) : NaN };
  });
  const sums = bars.map(({ sum }) => sum).filter((sum) => sum > 0);
  const median = sums.sort((a, b) => a - b)[sums.length >> 1];
  const longest = sums.findLast((sum) => sum <= OFF_SCALE * median);
  if (!longest)
    return [html("p", { class: "note" }, "There are no bars, since no row has all its parts and a length.")];

  const { top, right, bottom } = BARS_MARGIN;
  const pitch = Math.min(BAR_PITCH, BARS_HEIGHT / rows.length);
  const fullNames = rows.map(({ name, kernel }) => kernel?.shortName ?? name);
  const [known, namedEvery] = [new Names(fullNames), Math.ceil(15 / pitch)];
  const names = fullNames.map((name, at) => (at % namedEvery ? "" : known.brief(name, 36)));
  const [left, end] = [Math.max(...names.map((name) => textWidth(name))) + 12, top + rows.length * pitch];
  const { unit, divisor } = scalingFor(table.columns[columns[0]].unit ?? rows[0].unit, longest);
  const scale = new Scale(false, [0, longest / divisor], [left, width - right]);
  const figure = new Figure(table, place, width, end + bottom);
  const paint = (/** @type {number} */ part) => `segment color-${part % COLOR_COUNT}`;

  for (const { value, label } of scale.ticks(90)) {
    const x = scale.pixel(value);
    figure.chart.append(
      svg("path", { class: "grid", d: `M${x} ${top - 3}V${end}` }),
      svg("text", { class: "tick middle", x, y: end + 14 }, unit ? `${label} ${unit}` : label),
    );
  }
  let lastTotalY = -Infinity;
  rows.forEach((row, at) => {
    const [{ parts, sum }, y] = [bars[at], top + at * pitch];
    const baseline = y + 0.4 * pitch + 4;
    let x = left;
    const segments = (sum >= 0 ? parts : []).map((part, index) => {
      const length = ((width - right - left) * part) / Math.max(longest, sum);
      x += length;
      const height = pitch > 4 ? 0.8 * pitch : pitch;
      return svg("rect", { class: paint(index), x: x - length, y, width: length, height });
    });
    const total = sum >= 0 ? `${short(sum / divisor)} ${unit ?? ""}` : "N/A";
    const hasRoom = namedEvery === 1 || (!(sum <= longest) && y >= lastTotalY + 11);
    if (hasRoom) lastTotalY = y;
    const gap = `M${x - 22} ${y + pitch}l6 ${-pitch}h5l-6 ${pitch}z`;
    const words = [
      names[at] && svg("text", { class: "end", x: left - 8, y: baseline }, names[at]),
      sum > longest && svg("path", { class: "break", d: gap }),
      hasRoom && svg("text", { class: "tick", x: x + 6, y: baseline }, total),
    ];
    const readings = columns.map((column) => {
      const { title, unit } = table.columns[column];
      return { label: title, unit: unit ?? row.unit, cell: table.cells[at][column] };
    });
    figure.chart.append(figure.mark(svg("g", {}, segments, words), () => ({ title: row.name, readings })));
  });

  let x = left;
  columns.forEach((column, index) => {
    const title = cut(table.columns[column].title, 30);
    figure.chart.append(
      svg("rect", { class: paint(index), x, y: 4, width: 11, height: 11, rx: 2 }),
      svg("text", { x: x + 16, y: 14 }, title),
    );
    x += textWidth(title) + 34;
  });
  const notes = [
    rows.length < table.rows.length && `Only the first ${MOST_BARS} rows have bars.`,
    sums.at(-1) !== longest && "A broken bar is too long for the scale. Its parts are in proportion to each other.",
  ];
  return [figure.actions, figure.chart, ...notes.filter(Boolean).map((note) => html("p", { class: "note" }, note))];
}
