// Blocks in a grid with arrows between them, as in the memory chart.

import { groupBy, html, svg } from "../elements.js";
import { Footnotes, caveatClass } from "../views/cells.js";
import { caveatOf, numberIn, quantity } from "../wording.js";
import { Figure } from "./figure.js";
import { textWidth, wrapped } from "./labels.js";
import { arrowHead } from "./plot.js";

const BLOCK = { padding: 10, title: 30, line: 19, bar: 9, remark: 15, gap: 12 };
/** The height that an arrow takes, with its words in one line or in two. */
const ARROW_PITCH = { oneLine: 27, twoLines: 42 };

/** @param {Reading} reading */
function hasBar({ unit, cell }) {
  return unit === "%" && numberIn(cell) !== null;
}

/** @param {Reading} reading */
function valueWidth(reading) {
  return textWidth(quantity(reading), 12, 600) + (caveatOf(reading.cell) ? 8 : 0);
}

/** @param {DiagramNode} node */
function blockWidth({ title, readings, remarks }) {
  const lines = readings.map((reading) => textWidth(reading.label) + 10 + valueWidth(reading));
  return 2 * BLOCK.padding + Math.max(remarks.length ? 96 : 40, textWidth(title, 13, 600), ...lines);
}

/** @param {DiagramNode} node @param {number} width */
function remarkLines({ remarks }, width) {
  return remarks.flatMap((remark) => wrapped(remark, width - 2 * BLOCK.padding, 11));
}

/** @param {DiagramNode} node @param {number} width */
function blockHeight(node, width) {
  const readings = node.readings.length * BLOCK.line + node.readings.filter(hasBar).length * BLOCK.bar;
  return BLOCK.title + readings + remarkLines(node, width).length * BLOCK.remark + 4;
}

/** @param {number[]} sizes */
function total(sizes) {
  return sizes.reduce((sum, size) => sum + size, 0);
}

/** Gives each column and row the room that its blocks and arrows need. @param {DiagramView} view @param {number} room @param {boolean} twoLines */
function layOut({ nodes, edges }, room, twoLines) {
  const columns = [...new Set(nodes.map(({ column }) => column))].sort((a, b) => a - b);
  const rowEdges = [...new Set(nodes.flatMap(({ firstRow, rowCount }) => [firstRow, firstRow + rowCount]))].sort(
    (a, b) => a - b,
  );
  const cells = nodes.map(({ column, firstRow, rowCount }) => {
    return {
      column: columns.indexOf(column),
      top: rowEdges.indexOf(firstRow),
      end: rowEdges.indexOf(firstRow + rowCount),
    };
  });
  const widths = columns.map((column) => Math.max(...nodes.filter((node) => node.column === column).map(blockWidth)));
  const gaps = columns.slice(1).map(() => 36);
  const heights = rowEdges.slice(1).map(() => 0);
  const reserve = (/** @type {number} */ top, /** @type {number} */ end, /** @type {number} */ height) => {
    const lacking = height + BLOCK.gap - total(heights.slice(top, end));
    for (let row = top; row < end && lacking > 0; row++) heights[row] += lacking / (end - top);
  };

  const bundles = [...groupBy(edges, ({ source, target }) => `${[source, target].sort()}`).values()];
  const pitch = twoLines ? ARROW_PITCH.twoLines : ARROW_PITCH.oneLine;
  const needs = cells.map(({ top, end, column }, at) => ({ top, end, height: blockHeight(nodes[at], widths[column]) }));
  for (const bundle of bundles) {
    const [from, to] = [cells[bundle[0].source], cells[bundle[0].target]];
    needs.push({ top: Math.max(from.top, to.top), end: Math.min(from.end, to.end), height: bundle.length * pitch + 8 });
    const gap = Math.min(from.column, to.column);
    for (const { reading } of gap < gaps.length ? bundle : []) {
      const [label, value] = [textWidth(reading.label), valueWidth(reading)];
      gaps[gap] = Math.max(gaps[gap], 18 + (twoLines ? Math.max(label, value) : label + 5 + value));
    }
  }
  needs.sort((a, b) => a.end - a.top - (b.end - b.top)).forEach(({ top, end, height }) => reserve(top, end, height));

  const least = total(widths) + total(gaps) + 4;
  const spare = Math.min(40, Math.max(0, room - least) / (widths.length + gaps.length));
  const boxes = cells.map(({ column, top, end }) => ({
    x: 2 + total(widths.slice(0, column)) + total(gaps.slice(0, column)) + 2 * column * spare,
    y: 2 + total(heights.slice(0, top)),
    width: widths[column] + spare,
    height: total(heights.slice(top, end)) - BLOCK.gap,
  }));
  const width = least + spare * (widths.length + gaps.length);
  return { boxes, bundles, pitch, twoLines, width, height: Math.max(1, total(heights) - BLOCK.gap + 4) };
}

/** @param {Reading} reading @param {Footnotes} footnotes */
function valueSpan(reading, footnotes) {
  const caveat = caveatOf(reading.cell);
  const mark = caveat && svg("tspan", { class: "footnote", dy: -4 }, footnotes.numberOf(caveat));
  return svg("tspan", { class: `value ${caveatClass(reading.cell)}` }, quantity(reading), mark);
}

/** From 0 to 1. The packs name a unit's share of its limit `load.UNIT`. @param {DiagramNode} node */
function loadOf({ readings }) {
  const percent = numberIn(readings.find(({ metric }) => metric?.startsWith("load."))?.cell ?? null);
  return percent === null ? null : Math.max(0, Math.min(percent / 100, 1));
}

/** @param {DiagramNode} node @param {Box} box @param {Footnotes} footnotes */
function block(node, box, footnotes) {
  const [left, inner] = [box.x + BLOCK.padding, box.width - 2 * BLOCK.padding];
  let y = box.y + (box.height - blockHeight(node, box.width)) / 2 + 21;
  const parts = [
    svg("rect", { class: "box", rx: 6, ...box }),
    svg("text", { class: "block-title middle", x: left + inner / 2, y }, node.title),
  ];
  const load = loadOf(node);
  if (load !== null) {
    parts.splice(1, 0, svg("rect", { class: "load", rx: 6, ...box, "fill-opacity": (0.6 * load ** 1.5).toFixed(3) }));
  }
  y += 3;
  for (const reading of node.readings) {
    y += BLOCK.line;
    parts.push(
      svg("text", { class: "soft", x: left, y }, reading.label),
      svg("text", { class: "end", x: left + inner, y }, valueSpan(reading, footnotes)),
    );
    if (!hasBar(reading)) continue;
    const [bar, share] = [
      { x: left, y: y + 5, height: 4, rx: 2 },
      Math.max(0, Math.min(Number(numberIn(reading.cell)) / 100, 1)),
    ];
    parts.push(
      svg("rect", { class: "track", ...bar, width: inner }),
      svg("rect", { class: "level", ...bar, width: inner * share }),
    );
    y += BLOCK.bar;
  }
  for (const line of remarkLines(node, box.width)) {
    parts.push(svg("text", { class: "remark middle", x: left + inner / 2, y: (y += BLOCK.remark) }, line));
  }
  return svg("g", { class: `block ${node.state}` }, parts);
}

/** The ends of an arrow: level where the blocks share rows. @param {Box} from @param {Box} to @param {number} offset @returns {[XY, XY]} */
function arrowEnds(from, to, offset) {
  if (from.x === to.x) {
    const x = from.x + from.width / 2 + offset / 2;
    return from.y < to.y
      ? [
          [x, from.y + from.height],
          [x, to.y],
        ]
      : [
          [x, from.y],
          [x, to.y + to.height],
        ];
  }
  const [top, bottom] = [Math.max(from.y, to.y), Math.min(from.y + from.height, to.y + to.height)];
  const [fromY, toY] = [from, to].map(({ y, height }) => offset + (top < bottom ? (top + bottom) / 2 : y + height / 2));
  return from.x < to.x
    ? [
        [from.x + from.width + 3, fromY],
        [to.x - 3, toY],
      ]
    : [
        [from.x - 3, fromY],
        [to.x + to.width + 3, toY],
      ];
}

/** @param {DiagramEdge} edge @param {[XY, XY]} ends @param {number} share Of the largest value in its unit. @param {boolean} twoLines @param {Footnotes} footnotes */
function arrow({ flow, reading }, [from, to], share, twoLines, footnotes) {
  const [x, y] = [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2 - 7];
  const inset = 6 * Math.sign(to[0] - from[0]);
  const d = `M${from[0] + (flow === "forward" ? 0 : inset)} ${from[1]}L${to[0] - (flow === "backward" ? 0 : inset)} ${to[1]}`;
  const [label, value] = [svg("tspan", { class: "soft" }, `${reading.label} `), valueSpan(reading, footnotes)];
  const words = (/** @type {number} */ y, /** @type {Node[]} */ spans) => svg("text", { class: "middle", x, y }, spans);
  return svg(
    "g",
    { class: `arrow ${flow} ${reading.cell === null ? "plain" : numberIn(reading.cell) ? "" : "idle"}` },
    svg("path", { class: "shaft", d, "stroke-width": 1.25 + 3 * share }),
    flow !== "backward" && arrowHead(from, to, 8 + 3 * share),
    flow !== "forward" && arrowHead(to, from, 8 + 3 * share),
    twoLines ? [words(y - 14, [label]), words(y, [value])] : words(y, [label, value]),
  );
}

/** @param {DiagramView} view @param {Place} place @param {number} room */
export function diagramBody(view, place, room) {
  const wide = layOut(view, room, false);
  const { boxes, bundles, pitch, twoLines, width, height } =
    wide.width <= 1.12 * room ? wide : layOut(view, room, true);
  const [figure, footnotes] = [new Figure(view, place, width, height), new Footnotes()];
  const blocks = view.nodes.map((node, at) => {
    const remarks = node.remarks.map((label) => ({ label, cell: null }));
    return figure.mark(block(node, boxes[at], footnotes), () => ({
      title: node.title,
      readings: [...node.readings, ...remarks],
    }));
  });
  const size = (/** @type {DiagramEdge} */ { reading }) =>
    reading.unit ? Math.max(0, numberIn(reading.cell) ?? 0) : 0;
  const byUnit = groupBy(view.edges, ({ reading }) => reading.unit);
  const arrows = bundles.flatMap((bundle) =>
    bundle.map((edge, at) => {
      const offset = (at - (bundle.length - 1) / 2) * pitch + (edge.reading.cell === null ? 0 : pitch / 2 - 7);
      const share = size(edge) && size(edge) / Math.max(...(byUnit.get(edge.reading.unit) ?? []).map(size));
      const element = arrow(
        edge,
        arrowEnds(boxes[edge.source], boxes[edge.target], offset),
        share,
        twoLines,
        footnotes,
      );
      const title = [
        view.nodes[edge.source].title,
        { forward: "→", backward: "←", both: "↔" }[edge.flow],
        view.nodes[edge.target].title,
      ];
      return figure.mark(element, () => ({ title: title.join(" "), readings: [edge.reading] }));
    }),
  );
  figure.chart.append(svg("g", {}, arrows, blocks));
  const isShaded = view.nodes.some((node) => loadOf(node) !== null);
  const key = isShaded
    ? [html("p", { class: "note" }, "The deeper a unit's orange, the nearer it is to its limit.")]
    : [];
  return [figure.actions, figure.chart, footnotes.element, ...key];
}
