// A tree of shares as a flame graph: each bar lies under its parent, as wide as its share.

import { html, svg } from "../elements.js";
import { ancestors, childrenOf } from "../views/branches.js";
import { rowsOnShow } from "../views/table.js";
import { cut, fingerprint } from "../wording.js";
import { Figure } from "./figure.js";
import { textWidth } from "./labels.js";

const FLAME_ROW = 22;
const NARROWEST_BAR = 1;
const FLAME_COLORS = [3, 4, 7, 2, 1];
const FLAME_KEY =
  "A bar is as wide as its share; kernels are blue. Choose a bar to enlarge it, and one above to go back.";

/** A name has the same colour wherever it stands. @param {Row} row */
function flameColor({ name, kernel }) {
  return `color-${kernel ? 0 : FLAME_COLORS[fingerprint(name) % FLAME_COLORS.length]}`;
}

/** Names in one tree often start alike, so the middle is left out. @param {string} name @param {number} width */
function fitted(name, width) {
  const letters = [...cut(name)];
  const keep = (/** @type {number} */ count) =>
    count >= letters.length
      ? letters.join("")
      : `${letters.slice(0, count / 3).join("")}…${letters.slice(Math.floor(count / 3) - count).join("")}`;
  for (let count = Math.min(letters.length, Math.floor(width / 5)); count >= Math.min(3, letters.length); count--) {
    if (textWidth(keep(count)) <= width) return keep(count);
  }
  return "";
}

/** @param {TreeView} tree @param {number[]} shares @param {Place} place @param {number} width */
export function flameGraph(tree, shares, place, width) {
  const figure = new Figure(tree, place, width, FLAME_ROW);
  const lit = new Set(rowsOnShow(tree, place));

  /** Null is the whole. @param {number | null} position @param {number} x @param {number} level @param {number} length */
  const bar = (position, x, level, length) => {
    const row = position === null ? null : tree.rows[position];
    const [name, y] = [row?.kernel?.shortName ?? row?.name ?? "All", level * FLAME_ROW];
    const label = fitted(name, length - 8);
    const element = svg(
      "g",
      { class: `flame ${row ? flameColor(row) : ""} ${position === null || lit.has(position) ? "" : "unlit"}` },
      svg("rect", { x, y, width: Math.max(length - 1, 0.5), height: FLAME_ROW - 1, rx: 2 }),
      label && svg("text", { x: x + 4, y: y + 15 }, label),
    );
    const cells = position === null ? [] : tree.cells[position];
    const readings = cells.map((cell, at) => ({ label: tree.columns[at].title, unit: tree.columns[at].unit, cell }));
    const tip = () => ({ title: cut(row?.name ?? name, 600), readings: readings.filter(({ cell }) => cell !== null) });
    figure.chart.append(figure.mark(element, tip, () => enlarge(position)));
  };

  /** Gives how many levels there are. @param {number | null} parent @param {number} x @param {number} level @param {number} scale */
  const barsUnder = (parent, x, level, scale) => {
    let levels = level;
    for (const child of childrenOf(tree, parent)) {
      const length = scale * shares[child];
      if (length >= NARROWEST_BAR) {
        bar(child, x, level, length);
        levels = Math.max(levels, barsUnder(child, x, level + 1, scale));
      }
      x += length;
    }
    return levels;
  };

  const enlarge = (/** @type {number | null} */ top) => {
    figure.clear();
    figure.chart.replaceChildren();
    const line = top === null ? [null] : [null, ...ancestors(tree, top).reverse(), top];
    line.forEach((position, level) => bar(position, 0, level, width));
    const levels = barsUnder(top, 0, line.length, width / (top === null ? 100 : shares[top]));
    figure.chart.setAttribute("viewBox", `0 0 ${width} ${levels * FLAME_ROW}`);
  };
  enlarge(null);
  return [figure.actions, figure.chart, html("p", { class: "note" }, FLAME_KEY)];
}
