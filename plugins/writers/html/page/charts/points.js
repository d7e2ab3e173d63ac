// A scatter's points, with their names and the arrows from where they stood in the baseline.

import { groupBy, svg } from "../elements.js";
import { contains, labelBoxes, textWidth } from "./labels.js";
import { CROWD, arrowHead, symbol, symbols } from "./plot.js";

/** @import { Room } from "./labels.js" */
/** @import { Plot } from "./plot.js" */

/** So many points get their name beside them, the first first. */
const NAMED_POINTS = 8;
/** In a crowded chart only so many have a size of their own. The others are drawn together. */
const POINTS_BEFORE_A_CROWD = 50;
/** The names of so many are worth covering a piece of a line for. */
const ALWAYS_NAMED = 3;
/** Where a name may stand, from its point, in order of preference. */
const NAME_OFFSETS = [0, 18, -18, 34, -34, 50, -50, 66, -66, 82].flatMap((drop) =>
  [1, -1].map((side) => /** @type {XY} */ ([side, drop])),
);

/** @typedef {{name: () => string, style: number, selected: boolean, faded: boolean, tip: () => Tip, choose?: (adding: boolean) => void}} Look */

/** A name that is not level with its point is tied to it by a line. @param {string} text @param {XY} at @param {number} radius @param {Room} room @param {boolean} overLines */
function pointName(text, [x, y], radius, room, overLines) {
  const width = textWidth(text);
  for (const [side, drop] of NAME_OFFSETS) {
    const near = x + side * (radius + (drop ? 10 : 8));
    const left = side > 0 ? near : near - width;
    // The far part of a long leader must not strike through another name.
    const reach = Math.abs(drop) - 16;
    const lead = reach > 2 ? [{ x: near - 4 * side - 2, y: y + (drop > 0 ? 16 : drop), width: 4, height: reach }] : [];
    if (!room.claim([...labelBoxes([left, y + drop + 4], width), ...lead], overLines)) continue;
    const leader = drop !== 0 && svg("path", { class: "leader", d: `M${x} ${y}L${near - 3 * side} ${y + drop}` });
    const backing =
      overLines && svg("rect", { class: "backing", x: left - 2, y: y + drop - 7, width: width + 4, height: 14 });
    return svg("g", {}, leader, backing, svg("text", { class: "point-label", x: left, y: y + drop + 4 }, text));
  }
  return null;
}

/** @param {XY} from @param {XY} to @param {number} radius @param {number} style */
function move(from, to, radius, style) {
  const distance = Math.hypot(to[0] - from[0], to[1] - from[1]);
  if (Number.isNaN(distance)) return [];
  const origin = symbol(style, from, Math.min(radius, 5), "origin");
  if (distance < radius + 10) return [origin];
  /** @type {(share: number) => XY} */
  const along = (share) => [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
  const [start, end] = [along(5 / distance), along(1 - (radius + 2) / distance)];
  return [svg("g", { class: "move" }, svg("path", { d: `M${start}L${end}` }), arrowHead(from, end)), origin];
}

/**
 * The first points lie on top. Their names are placed later, once the lines have taken their room.
 * @param {Point[]} points @param {Plot} plot @param {Room} room @param {(point: Point) => Look} lookOf
 */
export function drawPoints(points, plot, room, lookOf) {
  const isCrowded = points.length > CROWD;
  const placed = points.map((point) => {
    const look = lookOf(point);
    const size = 4.5 + 5 * Math.sqrt(Math.max(0, point.weight));
    const radius = Math.round(10 * size * (isCrowded && !look.selected ? 0.65 : 1)) / 10;
    return { point, look, radius, at: plot.pixel(point.at) };
  });
  const inside = placed.filter(({ at }) => contains(plot.area, at));
  const isAlone = (/** @type {{point: Point}} */ { point }, /** @type {number} */ place) =>
    !isCrowded || place < POINTS_BEFORE_A_CROWD || point.cameFrom;
  const marks = placed.filter(isAlone).flatMap(({ point, look: { style, faded, tip, choose }, at, radius }) => {
    const arrow = point.cameFrom ? move(plot.pixel(point.cameFrom), at, radius, style) : [];
    if (!contains(plot.area, at) && !arrow.length) return [];
    const attributes = { class: faded && "faded", "data-rank": point.kernel?.rank };
    return svg("g", attributes, arrow, plot.mark(symbol(style, at, radius), tip, choose));
  });
  const crowd = placed.filter((it, place) => !isAlone(it, place) && contains(plot.area, it.at));
  for (const { at, look } of crowd) plot.spot(at, look.tip, look.choose);
  for (const alike of groupBy(crowd, ({ look }) => `${look.style} ${look.faded}`).values()) {
    const [{ look, radius }, positions] = [alike[0], alike.map(({ at }) => at)];
    marks.push(svg("g", { class: look.faded && "faded" }, symbols(look.style, positions, radius)));
  }
  const prominent = inside.filter(({ look }) => !look.faded);
  for (const { at, radius } of isCrowded ? prominent : inside) {
    room.take({ x: at[0] - radius, y: at[1] - radius, width: 2 * radius, height: 2 * radius });
  }
  const named = [...groupBy(prominent, ({ point }) => point.label).values()].slice(0, NAMED_POINTS);
  const placeNames = () =>
    named.flatMap(([{ look, at, radius }], place) => {
      const name = (/** @type {boolean} */ overLines) => pointName(look.name(), at, radius, room, overLines);
      return name(false) ?? (look.selected || place < ALWAYS_NAMED ? name(true) : null) ?? [];
    });
  return { marks: marks.reverse(), placeNames };
}
