// Points and lines with switches for their tags, as in a roofline. A point has the colour of its tag's line.

import { linkedKernel } from "../data.js";
import { groupBy, html, svg, toggle } from "../elements.js";
import { go, pickKernel } from "../frame/place.js";
import { Room } from "./labels.js";
import { drawLines, marginFor } from "./lines.js";
import { COLOR_COUNT, Plot, symbol, unplacedNote } from "./plot.js";
import { drawPoints } from "./points.js";

/** @typedef {{off: Set<string>, everyPoint: boolean}} Switches */

/** They outlive a change of selection. @type {Map<string, Switches>} */
const switchesByChart = new Map();

/** @param {ScatterView} view @param {Place} place */
function switchesOf({ id, title, facets }, { workload }) {
  const key = `${workload} ${id} ${title}`;
  const off = new Set(facets.flatMap(({ tags, initiallyOn }) => tags.filter((tag) => !initiallyOn.includes(tag))));
  const switches = switchesByChart.get(key) ?? { off, everyPoint: false };
  switchesByChart.set(key, switches);
  return switches;
}

/** @param {ScatterView} view @param {Switches} switches @param {(tag: string) => string} colorOf @param {Plot} plot */
function switchBar({ facets, points }, switches, colorOf, plot) {
  const tagSwitch = (/** @type {string} */ tag) => {
    const change = (/** @type {boolean} */ on) => {
      switches.off[on ? "delete" : "add"](tag);
      plot.draw();
    };
    return toggle(tag, !switches.off.has(tag), change, { class: `chip ${colorOf(tag)}` });
  };
  const showEvery = (/** @type {boolean} */ on) => {
    switches.everyPoint = on;
    plot.draw();
  };
  const facet = (/** @type {Facet} */ { title, tags }) =>
    html("span", { class: "facet", role: "group", "aria-label": title }, title, tags.map(tagSwitch));
  const title = "Every point of each kernel, not only its main one";
  const every = toggle("All points", switches.everyPoint, showEvery, { class: "chip", title });
  return html("div", { class: "toolbar" }, facets.map(facet), points.some(({ primary }) => !primary) && every);
}

/** @param {Point} point @param {ScatterView} view @returns {Tip} */
function pointTip({ label, readings, at, cameFrom }, { x, y }) {
  /** @type {(position: XY, suffix: string) => Reading[]} */
  const onAxes = (position, suffix) =>
    [x, y].map(({ title, unit }, axis) => ({ label: title + suffix, unit, cell: `${position[axis]}` }));
  const before = cameFrom ? onAxes(cameFrom, " in the baseline") : [];
  return { title: label, readings: [...(readings.length ? readings : onAxes(at, "")), ...before] };
}

/** From the comparison, it leads to the kernel's own workload. @param {KernelLink} link @param {Place} place @param {boolean} adding */
function chooseKernel(link, place, adding) {
  const linked = linkedKernel(link, place.workload);
  if (place.workload !== null) pickKernel(link.rank, adding);
  else if (linked) go({ workload: linked.workload, kernels: [link.rank], focus: link.rank });
}

/** @param {ScatterView} view @param {Place} place @param {number} width */
export function scatterBody(view, place, width) {
  const [switches, selected] = [switchesOf(view, place), new Set(place.kernels)];
  const pointTags = new Set(view.points.map(({ tags }) => tags[0]));
  const pointFacets = view.facets.filter(({ tags }, at) => at === 0 || tags.some((tag) => pointTags.has(tag)));
  const styles = [...new Set([...pointFacets.flatMap(({ tags }) => tags), ...pointTags])];
  /** @type {(tag: string) => string} */
  const colorOf = (tag) => (styles.includes(tag) ? `color-${styles.indexOf(tag) % COLOR_COUNT}` : "");
  const isOn = (/** @type {Point | Line} */ { tags }) => tags.every((tag) => !switches.off.has(tag));
  const isSelected = (/** @type {Point} */ { kernel }) => kernel !== null && selected.has(kernel.rank);
  const groups = [...groupBy(view.points, ({ label }) => label).values()];
  groups.sort(([a], [b]) => Number(isSelected(b)) - Number(isSelected(a)) || b.weight - a.weight);

  /** Of each label its primary point, or the others where that is switched off. A selected kernel shows all. */
  const pointsOnShow = () =>
    groups.flatMap((group) => {
      const on = group.filter(isOn);
      const [primary, others] = [on.filter(({ primary }) => primary), on.filter(({ primary }) => !primary)];
      return primary.length && !switches.everyPoint && !isSelected(on[0]) ? primary : [...primary, ...others];
    });
  const lookOf = (/** @type {Point} */ point) => ({
    style: styles.indexOf(point.tags[0]),
    selected: isSelected(point),
    faded: selected.size > 0 && !isSelected(point),
    tip: () => pointTip(point, view),
    choose: (/** @type {boolean} */ adding) => point.kernel && chooseKernel(point.kernel, place, adding),
  });

  /** @type {Plot} */
  const plot = new Plot(view, place, width, {
    margin: marginFor(view.lines),
    points: () => pointsOnShow().flatMap(({ at, cameFrom }) => (cameFrom ? [at, cameFrom] : [at])),
    lineEnds: () => view.lines.filter(isOn).flatMap(({ through }) => through),
    draw() {
      const room = new Room(plot.area);
      const points = drawPoints(pointsOnShow(), plot, room, lookOf);
      const { inside, beside } = drawLines(view.lines.filter(isOn), plot, room, colorOf);
      return { inside: [...inside, ...points], beside };
    },
    legend() {
      const shown = pointsOnShow();
      const tags = styles.filter((tag) => tag && shown.some(({ tags }) => tags[0] === tag));
      const entries = tags.map((tag) => ({ label: tag, symbol: symbol(styles.indexOf(tag), [0, 0], 5) }));
      const baseline = { label: "Baseline", symbol: svg("circle", { class: "origin", r: 5 }) };
      return shown.some(({ cameFrom }) => cameFrom) ? [...entries, baseline] : entries;
    },
  });
  plot.draw();
  const unplaced = unplacedNote(
    view,
    view.points.map(({ at }) => at),
  );
  const lacking = selected.size > 0 && view.points.some(({ kernel }) => kernel) && !view.points.some(isSelected);
  const notices = lacking ? [html("p", { class: "notice" }, "The selected kernels have no point in this chart.")] : [];
  return [plot.actions, switchBar(view, switches, colorOf, plot), ...notices, plot.chart, ...unplaced];
}
