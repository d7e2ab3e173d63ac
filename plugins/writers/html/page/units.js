// Shows times and sizes in a unit that suits them, and whole numbers without decimals.

import { groupBy } from "./elements.js";
import { numberIn, partsOf } from "./wording.js";

const LADDERS = [
  { first: /^ns\b/, step: 1000, units: ["µs", "ms", "s"] },
  { first: /^bytes\b/i, step: 1024, units: ["KiB", "MiB", "GiB", "TiB"] },
];

/** @typedef {{unit: Unit, divisor: number}} Scaling */

/** @param {Unit} unit @param {number} size @returns {Scaling} */
export function scalingFor(unit, size) {
  const ladder = LADDERS.find(({ first }) => first.test(unit ?? ""));
  const rungs = ladder?.units.filter((_, at) => Math.abs(size) >= ladder.step ** (at + 1)) ?? [];
  if (!unit || !ladder || !rungs.length) return { unit, divisor: 1 };
  return { unit: unit.replace(ladder.first, rungs[rungs.length - 1]), divisor: ladder.step ** rungs.length };
}

/** A scaled number keeps at least two significant digits, and what it was in `exact`. @param {Cell} cell @param {Unit} unit @param {number} divisor @returns {Cell} */
function scaledCell(cell, unit, divisor) {
  const [number, parts] = [numberIn(cell), partsOf(cell)];
  if (number === null || divisor === 1 || parts.digits?.startsWith("<")) return cell;
  const value = number / divisor;
  const decimals = value ? Math.max(2, 1 - Math.floor(Math.log10(Math.abs(value)))) : 2;
  return { ...parts, digits: value.toFixed(Math.min(decimals, 20)), exact: `${parts.digits} ${unit}` };
}

/** Values that stand together, in one unit that suits their median. @param {Cell[]} cells @param {Unit} unit */
export function scaledTogether(cells, unit) {
  const sizes = cells.map((cell) => Math.abs(numberIn(cell) ?? 0)).filter(Boolean);
  const scaling = scalingFor(unit, sizes.sort((a, b) => a - b)[sizes.length >> 1] ?? 0);
  const isWhole = (/** @type {Cell} */ cell) => /^-?\d+(\.0+)?$/.test(partsOf(cell).digits ?? "0");
  const isCount = scaling.divisor === 1 && !/[%/]/.test(unit ?? "") && cells.every(isWhole);
  const bare = (/** @type {Cell} */ cell) => {
    const parts = partsOf(cell);
    return parts.digits === undefined ? cell : { ...parts, digits: parts.digits.split(".")[0] };
  };
  return { unit: scaling.unit, cells: cells.map(isCount ? bare : (cell) => scaledCell(cell, unit, scaling.divisor)) };
}

/** @template {Reading} T @param {T} reading @returns {T} */
export function scaledReading(reading) {
  const { unit, cells } = scaledTogether([reading.cell], reading.unit ?? null);
  return { ...reading, unit, cell: cells[0] };
}

/** Columns of one unit stay in one unit, so that they can be compared. @template {Grid} T @param {T} grid @returns {T} */
export function scaledGrid(grid) {
  const [cells, rows, columns] = [grid.cells.map((row) => [...row]), [...grid.rows], [...grid.columns]];
  /** @type {(places: XY[], unit: Unit) => Unit} */
  const scale = (places, unit) => {
    const scaled = scaledTogether(
      places.map(([row, column]) => cells[row][column]),
      unit,
    );
    places.forEach(([row, column], at) => (cells[row][column] = scaled.cells[at]));
    return scaled.unit;
  };
  const byUnit = groupBy([...columns.keys()], (at) => columns[at].unit);
  for (const [unit, alike] of byUnit) {
    const ofRow = (/** @type {number} */ row) => alike.map((column) => /** @type {XY} */ ([row, column]));
    if (unit) {
      const scaled = scale([...rows.keys()].flatMap(ofRow), unit);
      for (const at of alike) columns[at] = { ...columns[at], unit: scaled };
    } else if (!rows.some((row) => row.unit)) {
      for (const column of alike)
        scale(
          [...rows.keys()].map((row) => [row, column]),
          null,
        );
    } else {
      rows.forEach((row, at) => row.unit && (rows[at] = { ...row, unit: scale(ofRow(at), row.unit) }));
    }
  }
  return { ...grid, cells, rows, columns };
}
