// What all charts share: export, tooltips, and a keyboard that steps from mark to mark.

import { kernelAt } from "../data.js";
import { button, html, svg } from "../elements.js";
import { workloadsAt } from "../frame/header.js";
import { spansKernels } from "../frame/scope.js";
import { cut } from "../wording.js";
import { savePng, saveSvg } from "./export.js";
import { hideTip, showTip, showTipAt } from "./tooltip.js";

/** @typedef {{element: Element, tip: () => Tip, choose?: (adding: boolean) => void}} Mark */

export class Figure {
  /** @type {Mark[]} */
  #marks = [];
  /** @type {WeakMap<EventTarget, Mark>} */
  #byElement = new WeakMap();
  #cursor = -1;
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

    const workloads = workloadsAt(place);
    const kernel = spansKernels(view) ? undefined : kernelAt(place.workload, place.focus);
    const simulated = workloads.some((workload) => workload.simulated) ? "Simulated data" : "";
    const archs = [...new Set(workloads.map(({ arch }) => arch))];
    const caption = [simulated, view.title, ...archs, kernel && cut(kernel.shortName, 60)].filter(Boolean).join(" · ");
    const name = view.title.toLowerCase().replace(/[^a-z0-9]+/g, "-");
    this.actions = html(
      "div",
      { class: "actions" },
      button("PNG", () => savePng(this.chart, caption, name), { title: "Save as PNG" }),
      button("SVG", () => saveSvg(this.chart, caption, name), { title: "Save as SVG" }),
    );

    this.chart.addEventListener("pointermove", (event) => {
      const mark = event.buttons ? undefined : this.#markAt(event);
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

  /** Forgets the marks, before they are drawn again. */
  clear() {
    this.#marks = [];
    this.#cursor = -1;
    hideTip();
  }

  /** @param {Event} event */
  #markAt(event) {
    return event
      .composedPath()
      .map((target) => this.#byElement.get(target))
      .find(Boolean);
  }

  /** @param {KeyboardEvent} event */
  #steer(event) {
    const step = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: this.rowLength, ArrowUp: -this.rowLength }[event.key];
    const [marks, current] = [this.#marks, this.#marks[this.#cursor]];
    if (step && !event.shiftKey && marks.length) {
      current?.element.classList.remove("cursor");
      this.#cursor = current ? (this.#cursor + step + marks.length) % marks.length : 0;
      const { element, tip } = marks[this.#cursor];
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
