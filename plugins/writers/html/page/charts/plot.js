// Two axes with a grid and a legend, and zooming by pointer and keyboard.

import { button, html, svg } from "../elements.js";
import { counted, withUnit } from "../wording.js";
import { Figure } from "./figure.js";
import { textWidth } from "./labels.js";
import { Scale, spanOf } from "./scale.js";

export const COLOR_COUNT = 8;
const PLOT_MARGIN = { left: 88, top: 10, bottom: 44 };
const LEGEND_PITCH = 19;
/** A drag that is shorter than this is a click. */
const LEAST_DRAG = 8;

/** Zooms outlive a change of selection. @type {Map<string, [XY, XY]>} */
const zooms = new Map();

/** @typedef {{label: string, symbol: SVGElement}} LegendEntry */
/**
 * @typedef {object} Painter
 * @property {number} margin The width that it needs beside the axes.
 * @property {() => XY[]} points What the axes must hold with room to spare.
 * @property {() => XY[]} lineEnds What may touch the left and the right edge.
 * @property {() => {inside: Node[], beside: Node[]}} draw
 * @property {() => LegendEntry[]} legend
 */

export class Plot extends Figure {
  #painter;
  #axes;
  #zoomKey;
  x = new Scale(false, [0, 1], [0, 1]);
  y = this.x;

  /** @param {ScatterView | SeriesView} view @param {Place} place @param {number} width @param {Painter} painter @param {string} zoomKey */
  constructor(view, place, width, painter, zoomKey = "") {
    const height = Math.max(380, Math.min(0.58 * width, innerHeight - 235));
    super(view, place, width, height);
    const { left, top, bottom } = PLOT_MARGIN;
    const legendWidths = painter.legend().map(({ label }) => 38 + textWidth(label));
    const right = Math.min(width / 3, Math.max(90, painter.margin, ...legendWidths));
    this.area = { x: left, y: top, width: width - left - right, height: height - top - bottom };
    this.#painter = painter;
    this.#axes = { x: view.x, y: view.y };
    this.#zoomKey = `${place.workload} ${this.id} ${zoomKey}`;
    this.actions.prepend(
      html("span", { class: "muted" }, "Drag to zoom, Shift-drag to pan"),
      button("+", () => this.#zoomBy(0.6), { "aria-label": "Zoom in" }),
      button("−", () => this.#zoomBy(1 / 0.6), { "aria-label": "Zoom out" }),
      button("Reset", () => this.#zoomTo(null), { "aria-label": "Reset zoom" }),
    );
    this.#listen();
  }

  /** @param {XY} position @returns {XY} */
  pixel([x, y]) {
    return [this.x.pixel(x), this.y.pixel(y)];
  }

  draw() {
    const [{ x, y, width, height }, axes] = [this.area, this.#axes];
    const spans = zooms.get(this.#zoomKey) ?? this.#fit();
    this.x = new Scale(axes.x.logarithmic, spans[0], [x, x + width]);
    this.y = new Scale(axes.y.logarithmic, spans[1], [y + height, y]);
    this.clear();
    const { inside, beside } = this.#painter.draw();
    this.chart.replaceChildren(
      svg("clipPath", { id: `${this.id}-clip` }, svg("rect", this.area)),
      this.#grid(),
      svg("g", { "clip-path": `url(#${this.id}-clip)` }, inside),
      svg("g", {}, beside),
      this.#legend(),
    );
  }

  #fit() {
    const [points, ends] = [this.#painter.points(), this.#painter.lineEnds()];
    const along = (/** @type {XY[]} */ positions, /** @type {number} */ axis) => positions.map((at) => at[axis]);
    return [
      spanOf(along(points, 0), this.#axes.x.logarithmic, along(ends, 0)),
      spanOf(along([...points, ...ends], 1), this.#axes.y.logarithmic),
    ];
  }

  #grid() {
    const [{ x, y, width, height }, axes] = [this.area, this.#axes];
    const across = this.x.ticks(90).flatMap(({ value, label }) => {
      const at = this.x.pixel(value);
      const line = svg("path", { class: label ? "grid" : "grid fine", d: `M${at} ${y}v${height}` });
      return label ? [line, svg("text", { class: "tick middle", x: at, y: y + height + 16 }, label)] : [line];
    });
    const down = this.y.ticks(36).flatMap(({ value, label }) => {
      const at = this.y.pixel(value);
      const line = svg("path", { class: label ? "grid" : "grid fine", d: `M${x} ${at}h${width}` });
      return label ? [line, svg("text", { class: "tick end", x: x - 7, y: at + 4 }, label)] : [line];
    });
    const turned = `translate(14 ${y + height / 2}) rotate(-90)`;
    return svg(
      "g",
      {},
      across,
      down,
      svg("rect", { class: "outline", ...this.area }),
      svg("text", { class: "axis middle", x: x + width / 2, y: y + height + 37 }, withUnit(axes.x.title, axes.x.unit)),
      svg("text", { class: "axis middle", transform: turned }, withUnit(axes.y.title, axes.y.unit)),
    );
  }

  #legend() {
    const { x, y, width, height } = this.area;
    const entries = this.#painter.legend().map(({ label, symbol }, at, all) => {
      const transform = `translate(${x + width + 21} ${y + height + 10 - (all.length - at) * LEGEND_PITCH})`;
      return svg("g", { transform }, symbol, svg("text", { x: 12, y: 4 }, label));
    });
    return svg("g", { class: "legend" }, entries);
  }

  /** @param {[XY, XY] | null} corners In pixels. Null shows everything. */
  #zoomTo(corners) {
    if (corners)
      zooms.set(this.#zoomKey, [
        this.x.between(corners[0][0], corners[1][0]),
        this.y.between(corners[0][1], corners[1][1]),
      ]);
    else zooms.delete(this.#zoomKey);
    this.draw();
  }

  /** @param {number} factor @param {XY} [fixed] The pixel that stays in its place. @param {XY} shift */
  #zoomBy(factor, fixed, shift = [0, 0]) {
    const { x, y, width, height } = this.area;
    const [aboutX, aboutY] = fixed ?? [x + width / 2, y + height / 2];
    /** @type {(left: number, top: number) => XY} */
    const corner = (left, top) => [
      aboutX + (left - aboutX) * factor + shift[0],
      aboutY + (top - aboutY) * factor + shift[1],
    ];
    this.#zoomTo([corner(x, y), corner(x + width, y + height)]);
  }

  /** @param {MouseEvent} event @returns {XY} */
  #pointer({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.chart.getScreenCTM()?.inverse());
    return [x, y];
  }

  /** @param {PointerEvent} down */
  #drag(down) {
    let [start, end] = [this.#pointer(down), this.#pointer(down)];
    const [brush, dragging] = [svg("path", { class: "brush" }), new AbortController()];
    const isBox = () => Math.min(Math.abs(end[0] - start[0]), Math.abs(end[1] - start[1])) >= LEAST_DRAG;
    const move = (/** @type {PointerEvent} */ event) => {
      end = this.#pointer(event);
      if (down.shiftKey) {
        this.#zoomBy(1, undefined, [start[0] - end[0], start[1] - end[1]]);
        start = end;
      } else if (isBox()) {
        brush.setAttribute("d", `M${start}H${end[0]}V${end[1]}H${start[0]}z`);
        this.chart.append(brush);
      }
    };
    const finish = () => {
      dragging.abort();
      brush.remove();
      if (isBox()) this.#zoomTo([start, end]);
    };
    addEventListener("pointermove", move, { signal: dragging.signal });
    addEventListener("pointerup", finish, { signal: dragging.signal });
    addEventListener("pointercancel", finish, { signal: dragging.signal });
  }

  #listen() {
    this.chart.addEventListener("pointerdown", (event) => event.button === 0 && this.#drag(event));
    this.chart.addEventListener("dblclick", () => this.#zoomTo(null));
    // A plain wheel scrolls the page. A pinch on a touchpad arrives with Ctrl.
    this.chart.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.#zoomBy(Math.exp(Math.max(-30, Math.min(event.deltaY, 30)) / 120), this.#pointer(event));
    });
    this.chart.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey) return;
      const factor = { "+": 0.6, "=": 0.6, "-": 1 / 0.6 }[event.key];
      const shift =
        event.shiftKey &&
        { ArrowLeft: [-60, 0], ArrowRight: [60, 0], ArrowUp: [0, -60], ArrowDown: [0, 60] }[event.key];
      if (factor) this.#zoomBy(factor);
      else if (shift) this.#zoomBy(1, undefined, [shift[0], shift[1]]);
      else if (event.key === "0") this.#zoomTo(null);
      else return;
      event.preventDefault();
    });
  }
}

/** @param {{x: Axis, y: Axis}} axes @param {XY[]} positions */
export function unplacedNote({ x, y }, positions) {
  const { length } = positions.filter((at) => (x.logarithmic && at[0] <= 0) || (y.logarithmic && at[1] <= 0));
  const note = `A logarithmic axis cannot show ${counted(length, "value")} at or below zero.`;
  return length ? [html("p", { class: "note" }, note)] : [];
}

/** A symbol that differs in shape as well as in colour. @param {number} style @param {XY} at @param {number} radius */
function symbolPath(style, [x, y], radius) {
  const corners = [0, 4, 3, 4, 3, 5, 6, 0][style % COLOR_COUNT];
  if (!corners)
    return `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0z`;
  const turn = [0, 1 / 8, 0, 0, 1 / 2, 0, 0, 0][style % COLOR_COUNT];
  const corner = (/** @type {unknown} */ _, /** @type {number} */ index) => {
    const [angle, reach] = [2 * Math.PI * (turn + index / corners), radius * (1 + 1 / corners)];
    return `${(x + reach * Math.sin(angle)).toFixed(1)} ${(y - reach * Math.cos(angle)).toFixed(1)}`;
  };
  return `M${Array.from({ length: corners }, corner).join("L")}z`;
}

/** @param {number} style @param {XY} at @param {number} radius @param {string} kind */
export function symbol(style, at, radius, kind = "point") {
  return svg("path", { class: `${kind} color-${style % COLOR_COUNT}`, d: symbolPath(style, at, radius) });
}

/** An arrow's head, with its tip at `to`. @param {XY} from @param {XY} to */
export function arrowHead([fromX, fromY], [x, y], size = 8) {
  const angle = Math.atan2(y - fromY, x - fromX);
  const wing = (/** @type {number} */ turn) =>
    `${(x - size * Math.cos(angle + turn)).toFixed(1)} ${(y - size * Math.sin(angle + turn)).toFixed(1)}`;
  return svg("path", { class: "head", d: `M${x} ${y}L${wing(0.45)}L${wing(-0.45)}z` });
}
