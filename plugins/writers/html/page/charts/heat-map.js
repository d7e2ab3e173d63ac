// Heat maps, and the tables that read better as one: those with a row for each channel or other index.

import { groupBy, html, svg } from "../elements.js";
import { cut, numberIn, short } from "../wording.js";
import { Figure } from "./figure.js";
import { textWidth } from "./labels.js";

const HEAT_ROW = 22;
const FEWEST_INDICES = 4;

/** Its metrics are its columns, and its rows only count. @param {TableView} table */
function isByIndex({ columns, rows }) {
  return (
    rows.length >= FEWEST_INDICES &&
    columns.every(({ metric }) => metric) &&
    rows.every(({ metric, kernel }) => !metric && !kernel)
  );
}

/** Of several statistics of one metric, the median stands for all. @param {TableView} table @returns {HeatRow[]} */
function heatRows({ title, columns, cells }) {
  const isOneMetric = columns.every(({ metric }) => metric?.name === columns[0].metric?.name);
  const median = isOneMetric ? columns.find((column) => /^median$/i.test(column.title)) : undefined;
  return columns.flatMap((column, at) => {
    const isUnit = (/** @type {string} */ words) => (column.unit === "%" ? "Percent" : column.unit)?.endsWith(words);
    const name = title.replace(/ \(([^()]*)\)$/, (whole, words) => (isUnit(words) ? "" : whole));
    const label = isOneMetric ? `${name}, ${column.title.toLowerCase()}` : column.title;
    const row = { label, unit: column.unit, cells: cells.map((ofRow) => ofRow[at]) };
    return (median ?? column) === column && row.cells.some((cell) => numberIn(cell) !== null) ? [row] : [];
  });
}

/** One map for the tables of a section that share their rows. @param {View[]} views @returns {HeatMapView[]} */
export function heatMapsOf(views) {
  const tables = views.filter((view) => view.kind === "table").filter(isByIndex);
  const alike = groupBy(tables, ({ rows }) => rows.map(({ name }) => name).join());
  return [...alike.values()].flatMap((group) => {
    const [{ nameTitle, section, rows: indices }, rows] = [group[0], group.flatMap(heatRows)];
    // Some recordings count only the first few.
    const length = 1 + indices.findLastIndex((_, at) => rows.some(({ cells }) => numberIn(cells[at]) !== null));
    if (!length) return [];
    return {
      kind: "heat-map",
      id: "heat-map",
      title: `Heat Map by ${nameTitle}`,
      section,
      summary: false,
      notes: [
        ...(length < indices.length ? [`Only the first ${length} of ${indices.length} have values.`] : []),
        ...new Set(group.flatMap(({ notes }) => notes)),
      ],
      columnTitle: nameTitle,
      columns: indices.slice(0, length).map(({ name }) => name.replace(`${nameTitle} `, "")),
      rows: rows.map((row) => ({ ...row, cells: row.cells.slice(0, length) })),
    };
  });
}

/** @param {HeatRow} row */
function extremes({ cells, unit }) {
  const known = cells.map(numberIn).filter((number) => number !== null);
  known.sort((a, b) => a - b);
  const ends = new Set([...known.slice(0, 1), ...known.slice(-1)].map(short));
  const range = ends.size ? `${[...ends].join(" to ")}${unit === "%" ? "" : " "}${unit ?? ""}` : "N/A";
  return { low: Math.min(0, known[0] ?? 0), high: known.at(-1) ?? 0, range: cut(range, 52) };
}

/** @param {HeatMapView} view @param {Place} place @param {number} width */
export function heatMapBody(view, place, width) {
  const { rows, columns, columnTitle } = view;
  const spans = rows.map(extremes);
  const left = 12 + Math.max(0, ...rows.map(({ label }) => textWidth(cut(label, 50))));
  const right = 16 + Math.max(0, ...spans.map(({ range }) => textWidth(range, 11)));
  const step = Math.max(240, width - left - right) / columns.length;
  const bottom = 4 + rows.length * HEAT_ROW;
  const figure = new Figure(view, place, left + step * columns.length + right, bottom + 40);
  figure.rowLength = columns.length;

  const strips = rows.map(({ label, unit, cells }, position) => {
    const [{ low, high, range }, y] = [spans[position], 4 + position * HEAT_ROW];
    const squares = cells.map((cell, at) => {
      const [number, box] = [
        numberIn(cell),
        { x: left + at * step, y, width: step - (step > 9 ? 1 : 0), height: HEAT_ROW - 3 },
      ];
      const heat = number === null || high === low ? 0 : (number - low) / (high - low);
      const paint =
        number === null
          ? { class: "heat unknown" }
          : { class: "heat", "fill-opacity": (0.05 + 0.95 * heat).toFixed(3) };
      return figure.mark(svg("rect", { ...box, ...paint }), () => ({
        title: `${columnTitle} ${columns[at]}`,
        readings: [{ label, unit, cell }],
      }));
    });
    const name = svg("text", { class: "end", x: left - 8, y: y + 14 }, cut(label, 50));
    return svg(
      "g",
      {},
      name,
      squares,
      svg("text", { class: "tick", x: left + step * columns.length + 8, y: y + 14 }, range),
    );
  });
  const widest = Math.max(1, ...columns.map((column) => textWidth(column, 11)));
  const every = 2 ** Math.max(0, Math.ceil(Math.log2((widest + 10) / step)));
  const ticks = columns.map(
    (column, at) =>
      at % every === 0 && svg("text", { class: "tick middle", x: left + (at + 0.5) * step, y: bottom + 12 }, column),
  );
  const axis = svg(
    "text",
    { class: "axis middle", x: left + (step * columns.length) / 2, y: bottom + 32 },
    columnTitle,
  );
  figure.chart.append(svg("g", {}, strips, ticks, axis));
  const key =
    "Each row is shaded from zero to its own largest value, so an even row is a balanced one. An outlined cell has no value.";
  return [figure.actions, figure.chart, html("p", { class: "note" }, key)];
}
