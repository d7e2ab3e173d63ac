// Points and lines with switches for their tags, as in a roofline. A point has the colour of its tag's line.

import { linkedKernel } from "../data.js";
import { groupBy, html, svg, toggle } from "../elements.js";
import { recall, recallSwitch, remember } from "../frame/memory.js";
import { go, pickKernel } from "../frame/place.js";
import { Names } from "../names.js";
import { cellText, fingerprint } from "../wording.js";
import { Room } from "./labels.js";
import { drawLines, marginFor } from "./lines.js";
import { COLOR_COUNT, Plot, symbol, unplacedNote } from "./plot.js";
import { drawPoints } from "./points.js";
import { trimmedToEachOther } from "./roofs.js";

/** The tags that a point names, among its own and in its readings. @param {Point} point */
function tagsNamedBy({ tags, readings }) {
  return [...tags, ...readings.map(({ cell }) => cellText(cell))];
}

/** Which tags are on, and whether all points are shown. */
class Switches {
  /** @param {ScatterView} view @param {Place} place */
  constructor({ id, facets, points }, { workload, kernels }) {
    this.key = `${workload}-${id}`;
    const all = facets.flatMap(({ tags }) => tags);
    const usual = facets.flatMap(({ initiallyOn }) => initiallyOn);
    this.off = new Set(all.filter((tag) => !recallSwitch(`${this.key}-tag-${tag}`, usual.includes(tag))));
    this.everyPoint = recallSwitch(`${this.key}-all`, false);
    // A kernel's own roofs come on once, when it is selected. They can then be switched off again.
    const [selected, selection] = [new Set(kernels), `${fingerprint(kernels.join())}`];
    if (recall(`${this.key}-for`) === selection) return;
    remember(`${this.key}-for`, kernels.length ? selection : null);
    const own = points.filter(({ kernel, primary }) => primary && kernel && selected.has(kernel.rank));
    for (const tag of own.flatMap(tagsNamedBy)) if (this.off.has(tag)) this.set(tag, true);
  }

  /** @param {string} tag @param {boolean} on */
  set(tag, on) {
    this.off[on ? "delete" : "add"](tag);
    remember(`${this.key}-tag-${tag}`, on);
  }

  /** @param {boolean} on */
  showEveryPoint(on) {
    this.everyPoint = on;
    remember(`${this.key}-all`, on || null);
  }
}

/** @param {ScatterView} view @param {Switches} switches @param {(tag: string) => string} colorOf @param {() => void} redraw */
function switchBar({ facets, points }, switches, colorOf, redraw) {
  const tagSwitch = (/** @type {string} */ tag) => {
    const change = (/** @type {boolean} */ on) => {
      switches.set(tag, on);
      redraw();
    };
    return toggle(tag, !switches.off.has(tag), change, { class: `chip ${colorOf(tag)}` });
  };
  const showEvery = (/** @type {boolean} */ on) => {
    switches.showEveryPoint(on);
    redraw();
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
  const [switches, selected] = [new Switches(view, place), new Set(place.kernels)];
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
  const linesOnShow = () => trimmedToEachOther(view.lines.filter(isOn), view.lines);
  let [points, lines] = [pointsOnShow(), linesOnShow()];
  const nameOf = (/** @type {Point} */ { kernel, label }) => kernel?.shortName ?? label;
  const names = new Names(view.points.map(nameOf));
  const lookOf = (/** @type {Point} */ point) => ({
    name: () => names.brief(nameOf(point), 36),
    style: styles.indexOf(point.tags[0]),
    selected: isSelected(point),
    faded: selected.size > 0 && !isSelected(point),
    tip: () => pointTip(point, view),
    choose: (/** @type {boolean} */ adding) => point.kernel && chooseKernel(point.kernel, place, adding),
  });

  /** @type {Plot} */
  const plot = new Plot(view, place, width, {
    margin: marginFor(view.lines),
    points: () => points.flatMap(({ at, cameFrom }) => (cameFrom ? [at, cameFrom] : [at])),
    selected: () => points.filter(isSelected).map(({ at }) => at),
    whyEmpty: () => (view.points.length ? "The switches hide every point." : "No kernel has a point in this chart."),
    lineEnds: () => lines.flatMap(({ through }) => through),
    draw() {
      const room = new Room(plot.area);
      const { marks, placeNames } = drawPoints(points, plot, room, lookOf);
      const { strokes, names, beside } = drawLines(lines, plot, room, colorOf);
      return { inside: [...strokes, ...marks, ...names, ...placeNames()], beside };
    },
    legend() {
      const tags = styles.filter((tag) => tag && points.some(({ tags }) => tags[0] === tag));
      const entries = tags.map((tag) => ({ label: tag, symbol: symbol(styles.indexOf(tag), [0, 0], 5) }));
      const baseline = { label: "Baseline", symbol: svg("circle", { class: "origin", r: 5 }) };
      return points.some(({ cameFrom }) => cameFrom) ? [...entries, baseline] : entries;
    },
  });
  const redraw = () => {
    [points, lines] = [pointsOnShow(), linesOnShow()];
    plot.draw();
  };
  plot.draw();
  const unplaced = unplacedNote(
    view,
    view.points.map(({ at }) => at),
  );
  const lacking = selected.size > 0 && view.points.some(({ kernel }) => kernel) && !view.points.some(isSelected);
  const notices = lacking ? [html("p", { class: "notice" }, "The selected kernels have no point in this chart.")] : [];
  return [plot.actions, switchBar(view, switches, colorOf, redraw), ...notices, plot.chart, ...unplaced];
}
