// Two axes with a grid and a legend, and zooming by pointer and keyboard.

import { button, html, svg } from "../elements.js";
import { recallNumbers, remember } from "../frame/memory.js";
import { scalingFor } from "../units.js";
import { brief, counted, withUnit } from "../wording.js";
import { Figure } from "./figure.js";
import { contains, textWidth } from "./labels.js";
import { Scale, isDrawable, spanOf } from "./scale.js";

export const COLOR_COUNT = 8;
const PLOT_MARGIN = { left: 88, top: 10, bottom: 44 };
const LEGEND_PITCH = 19;
/** A drag that is shorter than this is a click. */
export const LEAST_DRAG = 8;
/** Above so many points, they are drawn smaller, and not drawn anew in each step of a gesture. */
export const CROWD = 200;
export const ZOOM_STEP = 0.6;
/** In milliseconds. A gesture has ended once it has paused this long. */
const GESTURE_PAUSE = 200;

/** @typedef {{label: string, symbol: SVGElement}} LegendEntry */
/**
 * @typedef {object} Painter
 * @property {number} margin The width that it needs beside the axes.
 * @property {() => XY[]} points What the axes must hold with room to spare.
 * @property {() => XY[]} selected The selected kernels' points.
 * @property {() => string} whyEmpty
 * @property {() => XY[]} lineEnds What may touch the left and the right edge.
 * @property {() => {inside: Node[], beside: Node[]}} draw
 * @property {() => LegendEntry[]} legend
 */

/** @param {(factor: number) => void} zoom @param {() => void} reset */
export function zoomButtons(zoom, reset) {
  return [
    html("span", { class: "muted" }, "Drag to zoom, Shift-drag to pan"),
    button("+", () => zoom(ZOOM_STEP), { "aria-label": "Zoom in" }),
    button("−", () => zoom(1 / ZOOM_STEP), { "aria-label": "Zoom out" }),
    button("Reset", reset, { "aria-label": "Reset zoom" }),
  ];
}

/** 0 for a plain wheel, which scrolls. A pinch on a touchpad arrives with Ctrl. @param {WheelEvent} event */
export function wheelFactor({ ctrlKey, metaKey, deltaY }) {
  return ctrlKey || metaKey ? Math.exp(Math.max(-30, Math.min(deltaY, 30)) / 120) : 0;
}

/** Until the pointer is released, wherever that is. @param {(event: PointerEvent) => void} move @param {() => void} finish */
export function followDrag(move, finish) {
  const dragging = new AbortController();
  const release = () => {
    dragging.abort();
    finish();
  };
  addEventListener("pointermove", move, { signal: dragging.signal });
  addEventListener("pointerup", release, { signal: dragging.signal });
  addEventListener("pointercancel", release, { signal: dragging.signal });
}

/** Times that span decades read better with a unit on each tick. @param {Axis} axis */
function hasUnitsOnTicks({ logarithmic, unit }) {
  return logarithmic && unit === "ns";
}

/** @param {Axis} axis */
function axisTitle(axis) {
  return hasUnitsOnTicks(axis) ? axis.title : withUnit(axis.title, axis.unit);
}

/** @param {Scale} scale @param {Axis} axis @param {number} room */
function ticksOf(scale, axis, room) {
  return scale.ticks(room).map(({ value, label }) => {
    const { unit, divisor } = scalingFor(axis.unit, value);
    return { value, label: label && hasUnitsOnTicks(axis) ? `${brief(value / divisor, 12)} ${unit}` : label };
  });
}

export class Plot extends Figure {
  #painter;
  #axes;
  #zoomKey;
  x = new Scale(false, [0, 1], [0, 1]);
  y = this.x;
  /** What was last drawn, and on which scales. */
  #drawn = { grid: svg("g"), inside: svg("g"), beside: svg("g"), x: this.x, y: this.y };
  #settling = 0;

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
    this.#zoomKey = `${place.workload}-${view.id}-zoom${zoomKey}`;
    const controls = zoomButtons(
      (factor) => this.#zoomBy(factor),
      () => this.#zoomTo(null),
    );
    this.actions.prepend(...controls);
    this.#listen();
  }

  /** @param {XY} position @returns {XY} */
  pixel([x, y]) {
    return [this.x.pixel(x), this.y.pixel(y)];
  }

  #setScales() {
    const [{ x, y, width, height }, spans] = [this.area, this.#zoom() ?? this.#fit()];
    this.x = new Scale(this.#axes.x.logarithmic, spans[0], [x, x + width]);
    this.y = new Scale(this.#axes.y.logarithmic, spans[1], [y + height, y]);
  }

  draw() {
    this.#setScales();
    this.clear();
    const [{ x, y, width }, painted] = [this.area, this.#painter.draw()];
    const [grid, inside, beside] = [this.#grid(), svg("g", {}, painted.inside), svg("g", {}, painted.beside)];
    this.#drawn = { grid, inside, beside, x: this.x, y: this.y };
    this.chart.replaceChildren(
      svg("clipPath", { id: `${this.id}-clip` }, svg("rect", this.area)),
      grid,
      svg("g", { "clip-path": `url(#${this.id}-clip)` }, inside),
      beside,
      this.#legend(),
      svg("text", { class: "absence middle", x: x + width / 2, y: y + 24 }, this.#absence(Boolean(this.#zoom()))),
    );
  }

  /** Moves and stretches the marks as they were last drawn, which costs the same however many they are. */
  #slide() {
    this.#setScales();
    const { grid, inside, beside, x, y } = this.#drawn;
    const [[scaleX, shiftX], [scaleY, shiftY]] = [this.x.stretchFrom(x), this.y.stretchFrom(y)];
    inside.classList.add("sliding");
    inside.style.transform = `matrix(${[scaleX, 0, 0, scaleY, shiftX, shiftY]})`;
    beside.remove();
    grid.replaceWith((this.#drawn.grid = this.#grid()));
  }

  /** @returns {XY[] | undefined} */
  #zoom() {
    const [left, right, bottom, top] = recallNumbers(this.#zoomKey, 4) ?? [];
    const spans = /** @type {XY[]} */ ([
      [left, right],
      [bottom, top],
    ]);
    const axes = [this.#axes.x, this.#axes.y];
    return spans.every((span, at) => isDrawable(span, axes[at].logarithmic)) ? spans : undefined;
  }

  /** Why the reader does not see what the chart is about. @param {boolean} isZoomed */
  #absence(isZoomed) {
    const [points, selected] = [this.#painter.points(), this.#painter.selected()];
    if (!points.length) return this.#painter.whyEmpty();
    const isInSight = (/** @type {XY} */ at) => contains(this.area, this.pixel(at));
    if (!isZoomed || (selected.length ? selected : points).some(isInSight)) return "";
    return `${selected.length ? "The selection lies" : "All points lie"} outside this zoom. Reset shows everything.`;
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
    const across = ticksOf(this.x, axes.x, 90).map(({ value, label }) => {
      const at = this.x.pixel(value);
      const text = label && svg("text", { class: "tick middle", x: at, y: y + height + 16 }, label);
      return { text, d: `M${at} ${y}v${height}` };
    });
    const down = ticksOf(this.y, axes.y, 36).map(({ value, label }) => {
      const at = this.y.pixel(value);
      return {
        text: label && svg("text", { class: "tick end", x: x - 7, y: at + 4 }, label),
        d: `M${x} ${at}h${width}`,
      };
    });
    const ticks = [...across, ...down];
    const lines = (/** @type {boolean} */ labelled) =>
      ticks.map(({ text, d }) => (Boolean(text) === labelled ? d : "")).join("");
    const turned = `translate(14 ${y + height / 2}) rotate(-90)`;
    return svg(
      "g",
      {},
      svg("path", { class: "grid fine", d: lines(false) }),
      svg("path", { class: "grid", d: lines(true) }),
      ticks.map(({ text }) => text),
      svg("rect", { class: "outline", ...this.area }),
      svg("text", { class: "axis middle", x: x + width / 2, y: y + height + 37 }, axisTitle(axes.x)),
      svg("text", { class: "axis middle", transform: turned }, axisTitle(axes.y)),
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
  #zoomTo(corners, isGesture = false) {
    const [from, to] = corners ?? [];
    remember(this.#zoomKey, from && to ? [...this.x.between(from[0], to[0]), ...this.y.between(from[1], to[1])] : null);
    clearTimeout(this.#settling);
    if (!isGesture || this.#painter.points().length <= CROWD) return this.draw();
    this.#slide();
    this.#settling = window.setTimeout(() => this.draw(), GESTURE_PAUSE);
  }

  /** @param {number} factor @param {XY} [fixed] The pixel that stays in its place. @param {XY} shift @returns {[XY, XY]} */
  #cornersAfter(factor, fixed, shift = [0, 0]) {
    const { x, y, width, height } = this.area;
    const [aboutX, aboutY] = fixed ?? [x + width / 2, y + height / 2];
    /** @type {(left: number, top: number) => XY} */
    const corner = (left, top) => [
      aboutX + (left - aboutX) * factor + shift[0],
      aboutY + (top - aboutY) * factor + shift[1],
    ];
    return [corner(x, y), corner(x + width, y + height)];
  }

  /** @param {number} factor */
  #zoomBy(factor) {
    this.#zoomTo(this.#cornersAfter(factor));
  }

  /** One step of a gesture. @param {number} factor @param {XY} [fixed] @param {XY} [shift] */
  #moveBy(factor, fixed, shift) {
    this.#zoomTo(this.#cornersAfter(factor, fixed, shift), true);
  }

  /** @param {PointerEvent} down */
  #drag(down) {
    let [start, end] = [this.pointer(down), this.pointer(down)];
    const brush = svg("path", { class: "brush" });
    const isBox = () => Math.min(Math.abs(end[0] - start[0]), Math.abs(end[1] - start[1])) >= LEAST_DRAG;
    const move = (/** @type {PointerEvent} */ event) => {
      end = this.pointer(event);
      if (down.shiftKey) {
        this.#moveBy(1, undefined, [start[0] - end[0], start[1] - end[1]]);
        start = end;
      } else if (isBox()) {
        brush.setAttribute("d", `M${start}H${end[0]}V${end[1]}H${start[0]}z`);
        this.chart.append(brush);
      }
    };
    followDrag(move, () => {
      brush.remove();
      if (isBox()) this.#zoomTo([start, end]);
    });
  }

  #listen() {
    this.chart.addEventListener("pointerdown", (event) => event.button === 0 && this.#drag(event));
    this.chart.addEventListener("dblclick", () => this.#zoomTo(null));
    this.chart.addEventListener("wheel", (event) => {
      if (!wheelFactor(event)) return;
      event.preventDefault();
      this.#moveBy(wheelFactor(event), this.pointer(event));
    });
    this.chart.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey) return;
      const factor = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP }[event.key];
      const shift =
        event.shiftKey &&
        { ArrowLeft: [-60, 0], ArrowRight: [60, 0], ArrowUp: [0, -60], ArrowDown: [0, 60] }[event.key];
      if (factor) this.#zoomBy(factor);
      else if (shift) this.#moveBy(1, undefined, [shift[0], shift[1]]);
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

/** The path from its centre. Symbols differ in shape as well as in colour. @param {number} style @param {number} radius */
function symbolOutline(style, radius) {
  const corners = [0, 4, 3, 4, 3, 5, 6, 0][style % COLOR_COUNT];
  const halfCircle = `a${radius} ${radius} 0 1 0`;
  if (!corners) return `m${-radius} 0${halfCircle} ${2 * radius} 0${halfCircle} ${-2 * radius} 0z`;
  const turn = [0, 1 / 8, 0, 0, 1 / 2, 0, 0, 0][style % COLOR_COUNT];
  let [x, y] = [0, 0];
  const step = (/** @type {unknown} */ _, /** @type {number} */ index) => {
    const [angle, reach] = [2 * Math.PI * (turn + index / corners), radius * (1 + 1 / corners)];
    const [lastX, lastY] = [x, y];
    [x, y] = [reach * Math.sin(angle), -reach * Math.cos(angle)];
    return `${(x - lastX).toFixed(1)} ${(y - lastY).toFixed(1)}`;
  };
  return `m${Array.from({ length: corners }, step).join("l")}z`;
}

/** @param {number} style @param {XY} at @param {number} radius @param {string} kind */
export function symbol(style, at, radius, kind = "point") {
  return svg("path", { class: `${kind} color-${style % COLOR_COUNT}`, d: `M${at}${symbolOutline(style, radius)}` });
}

/** Many as one path. Of those that would all but cover each other, one is drawn. @param {number} style @param {XY[]} positions @param {number} radius */
export function symbols(style, positions, radius) {
  const [outline, taken] = [symbolOutline(style, radius), new Set()];
  let d = "";
  for (const [x, y] of positions) {
    const cell = Math.round(x / radius) * 65_536 + Math.round(y / radius);
    if (!taken.has(cell)) d += `M${x} ${y}${outline}`;
    taken.add(cell);
  }
  return svg("path", { class: `dot color-${style % COLOR_COUNT}`, d });
}

/** An arrow's head, with its tip at `to`. @param {XY} from @param {XY} to */
export function arrowHead([fromX, fromY], [x, y], size = 8) {
  const angle = Math.atan2(y - fromY, x - fromX);
  const wing = (/** @type {number} */ turn) =>
    `${(x - size * Math.cos(angle + turn)).toFixed(1)} ${(y - size * Math.sin(angle + turn)).toFixed(1)}`;
  return svg("path", { class: "head", d: `M${x} ${y}L${wing(0.45)}L${wing(-0.45)}z` });
}
