// A table's rows as stacked bars, on one scale.

import { html, svg } from "../elements.js";
import { cut, numberIn } from "../wording.js";
import { Figure } from "./figure.js";
import { textWidth } from "./labels.js";
import { COLOR_COUNT } from "./plot.js";

const BAR_PITCH = 24;
/** With more rows the bars get thinner, and only some are named. */
const BARS_HEIGHT = 480;
const MOST_BARS = 960;

/** @param {TableView} table @param {number[]} columns @param {Place} place @param {number} width */
export function stackedBars(table, columns, place, width) {
  const rows = table.rows.slice(0, MOST_BARS);
  const parts = rows.map((_, row) => columns.map((column) => numberIn(table.cells[row][column])));
  const isWhole = (/** @type {(number | null)[]} */ bar) => bar.every((part) => part !== null && part >= 0);
  const longest = Math.max(0, ...parts.filter(isWhole).map((bar) => bar.reduce((a, b) => Number(a) + Number(b), 0) ?? 0));
  if (!longest) return [];

  const pitch = Math.min(BAR_PITCH, BARS_HEIGHT / rows.length);
  const names = rows.map(({ name, kernel }) => cut(kernel?.shortName ?? name, 30));
  const left = Math.max(...names.map(textWidth)) + 12;
  const figure = new Figure(table, place, width, (rows.length * pitch) + 2 * BAR_PITCH);
  const colorOf = (/** @type {number} */ part) => `bar color-${part % COLOR_COUNT}`;

  rows.forEach((row, at) => {
    const y = at * pitch;
    const readings = columns.map((column) => {
      const { title, unit } = table.columns[column];
      return { label: title, unit: unit ?? row.unit, cell: table.cells[at][column] };
    });
    let x = left;
    const pieces = isWhole(parts[at])
      ? parts[at].map((part, index) => {
          const length = ((width - left) * Number(part)) / longest;
          x += length;
          return svg("rect", { class: colorOf(index), x: x - length, y, width: length, height: 0.85 * pitch });
        })
      : [svg("text", { x, y: y + 15 }, "N/A")];
    if (at % Math.ceil(16 / pitch) === 0) figure.chart.append(svg("text", { x: 0, y: y + 15 }, names[at]));
    figure.chart.append(figure.mark(svg("g", {}, pieces), () => ({ title: cut(row.name, 600), readings })));
  });

  let x = left;
  const y = rows.length * pitch + BAR_PITCH;
  columns.forEach((column, index) => {
    const title = cut(table.columns[column].title, 30);
    figure.chart.append(
      svg("rect", { class: colorOf(index), x, y: y - 10, width: 11, height: 11 }),
      svg("text", { x: x + 16, y }, title),
    );
    x += textWidth(title) + 34;
  });
  const isCut = rows.length < table.rows.length;
  return [figure.actions, figure.chart, ...(isCut ? [html("p", { class: "note" }, `The first ${MOST_BARS} rows.`)] : [])];
}
