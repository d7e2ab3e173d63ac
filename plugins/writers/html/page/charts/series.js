// Curves over one axis, such as each kernel's durations over time.

import { html, svg } from "../elements.js";
import { Names } from "../names.js";
import { counted, cut, fingerprint } from "../wording.js";
import { contains } from "./labels.js";
import { COLOR_COUNT, Plot, symbol, symbols, unplacedNote } from "./plot.js";

/** @param {SeriesView} view @param {Place} place @param {number} width */
export function seriesBody(view, place, width) {
  const selected = new Set(place.kernels);
  const wanted = view.curves.filter(({ kernel }) => !kernel || !selected.size || selected.has(kernel.rank));
  // Kernels can be picked, so no more are drawn than can be told apart.
  const curves = wanted.filter(({ kernel }, position) => !kernel || position < COLOR_COUNT);
  const known = new Names(curves.map(({ kernel }) => kernel?.shortName ?? ""));
  const names = curves.map(({ kernel, label }) =>
    kernel ? `${kernel.rank} ${known.brief(kernel.shortName, 28)}` : cut(label, 30),
  );
  const positions = curves.map(({ x, y }) => x.map((at, index) => /** @type {XY} */ ([at, y[index]])));
  const allPositions = positions.flat();

  /** @param {Curve} curve @param {number} index @returns {Tip} */
  const tipOf = ({ label, dispatches, x, y }, index) => ({
    title: label,
    readings: [
      ...(dispatches ? [{ label: "Dispatch", cell: { text: dispatches[index] } }] : []),
      { label: view.y.title, unit: view.y.unit, cell: `${y[index]}` },
      { label: view.x.title, unit: view.x.unit, cell: `${Number(x[index].toPrecision(12))}` },
    ],
  });
  const drawCurve = (/** @type {Curve} */ curve, /** @type {number} */ style) => {
    const pixels = positions[style].map((position) => plot.pixel(position));
    const radius = pixels.length > 100 ? 2.4 : 4;
    const isInSight = (/** @type {XY} */ at) => contains(plot.area, at);
    pixels.forEach((at, index) => isInSight(at) && plot.spot(at, () => tipOf(curve, index)));
    const dots = symbols(style, pixels.filter(isInSight), radius);
    const placed = curve.dispatches ? [] : pixels.filter(([x, y]) => !Number.isNaN(x + y));
    const line = placed.length > 1 && svg("path", { class: "line", d: `M${placed.join("L")}` });
    return svg("g", { class: `curve color-${style % COLOR_COUNT}` }, line, dots);
  };
  const painter = {
    margin: 0,
    points: () => allPositions,
    selected: () => [],
    whyEmpty: () => (selected.size ? "There is no curve for the selected kernels." : "There are no values."),
    lineEnds: () => [],
    draw: () => ({ inside: curves.map(drawCurve).reverse(), beside: [] }),
    legend: () => names.map((label, style) => ({ label, symbol: symbol(style, [0, 0], 4.5) })),
  };
  /** @type {Plot} */
  const plot = new Plot(view, place, width, painter, selected.size ? `-${fingerprint(place.kernels.join())}` : "");
  plot.draw();

  const thinned = curves
    .filter(({ stride = 1 }) => stride > 1)
    .map((curve) => `${curve.stride} of kernel ${curve.kernel?.rank}`);
  const notes = [
    curves.length < wanted.length &&
      `The top ${curves.length} of ${counted(wanted.length, "kernel")}. Select others in the list.`,
    thinned.length > 0 && `Thinned to the shortest and the longest dispatch of every ${thinned.join(", ")}.`,
  ];
  const paragraphs = notes.filter(Boolean).map((note) => html("p", { class: "note" }, note));
  return [plot.actions, plot.chart, ...paragraphs, ...unplacedNote(view, allPositions)];
}
