// What all charts share: export, tooltips, and a keyboard that steps from mark to mark.

import { html, svg } from "../elements.js";
import { exportButtons } from "./export.js";
import { hideTip, showTip, showTipAt } from "./tooltip.js";

/** In pixels, from the pointer to a spot that it still picks. */
const SPOT_REACH = 8;

/** @typedef {{element: Element, at?: XY, tip: () => Tip, choose?: (adding: boolean) => void}} Mark */

export class Figure {
  /** @type {Mark[]} */
  #marks = [];
  /** @type {WeakMap<EventTarget, Mark>} */
  #byElement = new WeakMap();
  #cursor = -1;
  /** It stands in for the spot that is picked. */
  #ring = svg("circle", { class: "ring", r: 5 });
  /** How many marks the up and down arrows step over. */
  rowLength = 1;

  /** @param {View} view @param {Place} place @param {number} width @param {number} height */
  constructor(view, place, width, height) {
    this.id = `chart-${view.kind}-${view.id}-${view.title}`.replace(/[^\w-]+/g, "-");
    const label = `${view.title}. The arrow keys step through its values.`;
    this.chart = svg("svg", {
      id: this.id,
      class: "chart",
      viewBox: `0 0 ${width} ${height}`,
      width,
      tabindex: 0,
      role: "application",
      "aria-label": label,
    });

    this.actions = html("div", { class: "actions" }, exportButtons(view, place, this.chart));

    this.chart.addEventListener("pointermove", (event) => {
      const mark = event.buttons || this.chart.querySelector(".sliding") ? undefined : this.#markAt(event);
      this.#circle(mark);
      if (mark) showTip(mark.tip(), event.clientX, event.clientY);
      else hideTip();
    });
    this.chart.addEventListener("click", (event) =>
      this.#markAt(event)?.choose?.(event.ctrlKey || event.metaKey || event.shiftKey),
    );
    this.chart.addEventListener("keydown", (event) => this.#steer(event));
    this.chart.addEventListener("pointerleave", hideTip);
    this.chart.addEventListener("blur", hideTip);
  }

  /** @template {Element} T @param {T} element @param {Mark["tip"]} tip @param {Mark["choose"]} [choose] */
  mark(element, tip, choose) {
    const mark = { element, tip, choose };
    this.#marks.push(mark);
    this.#byElement.set(element, mark);
    return element;
  }

  /** A mark that has no element of its own, because thousands of those are slow. @param {XY} at @param {Mark["tip"]} tip @param {Mark["choose"]} [choose] */
  spot(at, tip, choose) {
    this.#marks.push({ element: this.#ring, at, tip, choose });
  }

  /** @param {Mark | undefined} mark */
  #circle(mark) {
    if (!mark?.at) return this.#ring.remove();
    this.#ring.setAttribute("transform", `translate(${mark.at})`);
    this.chart.append(this.#ring);
  }

  /** @param {MouseEvent} event @returns {XY} */
  pointer({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.chart.getScreenCTM()?.inverse());
    return [x, y];
  }

  /** Forgets the marks, before they are drawn again. */
  clear() {
    this.#marks = [];
    this.#cursor = -1;
    hideTip();
  }

  /** @param {MouseEvent} event */
  #markAt(event) {
    const under = event.composedPath().flatMap((target) => this.#byElement.get(target) ?? []);
    const [x, y] = this.pointer(event);
    const distance = (/** @type {Mark} */ { at }) => (at ? Math.hypot(at[0] - x, at[1] - y) : Infinity);
    const near = this.#marks.filter((mark) => distance(mark) <= SPOT_REACH);
    return [...under, ...near.sort((a, b) => distance(a) - distance(b))].at(0);
  }

  /** @param {KeyboardEvent} event */
  #steer(event) {
    const step = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: this.rowLength, ArrowUp: -this.rowLength }[event.key];
    const [marks, current] = [this.#marks, this.#marks[this.#cursor]];
    if (step && !event.shiftKey && marks.length) {
      current?.element.classList.remove("cursor");
      this.#cursor = current ? (this.#cursor + step + marks.length) % marks.length : 0;
      const { element, tip } = marks[this.#cursor];
      this.#circle(marks[this.#cursor]);
      element.classList.add("cursor");
      showTipAt(tip(), element);
    } else if (current?.choose && (event.key === "Enter" || event.key === " ")) {
      current.choose(event.key === " ");
    } else {
      return;
    }
    event.preventDefault();
  }
}
