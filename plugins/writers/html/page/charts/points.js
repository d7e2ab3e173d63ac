// A scatter's points, with their names and the arrows from where they stood in the baseline.

import { groupBy, svg } from "../elements.js";
import { cut } from "../wording.js";
import { contains, labelBoxes, textWidth } from "./labels.js";
import { arrowHead, symbol } from "./plot.js";

/** @import { Room } from "./labels.js" */
/** @import { Plot } from "./plot.js" */

/** So many points get their name beside them, the first first. */
const NAMED_POINTS = 8;
/** Above so many points, they are drawn smaller. */
const CROWD = 200;
/** Where a name may stand, from its point, in order of preference. @type {XY[]} */
const NAME_OFFSETS = [
  [1, 0],
  [-1, 0],
  [1, 18],
  [1, -18],
  [-1, 18],
  [-1, -18],
];

/** @typedef {{style: number, selected: boolean, faded: boolean, tip: () => Tip, choose?: (adding: boolean) => void}} Look */

/** A name that is not level with its point is tied to it by a line. @param {Point} point @param {XY} at @param {number} radius @param {Room} room */
function pointName({ kernel, label }, [x, y], radius, room) {
  const text = cut(kernel?.shortName ?? label, 36);
  const width = textWidth(text);
  for (const [side, drop] of NAME_OFFSETS) {
    const near = x + side * (radius + (drop ? 10 : 6));
    const left = side > 0 ? near : near - width;
    if (!room.claim(labelBoxes([left, y + drop + 4], width))) continue;
    const leader = drop !== 0 && svg("path", { class: "leader", d: `M${x} ${y}L${near - 3 * side} ${y + drop}` });
    return svg("g", {}, leader, svg("text", { class: "point-label", x: left, y: y + drop + 4 }, text));
  }
  return svg("g");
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

/** The first points lie on top. @param {Point[]} points @param {Plot} plot @param {Room} room @param {(point: Point) => Look} lookOf */
export function drawPoints(points, plot, room, lookOf) {
  const drawn = points.flatMap((point) => {
    const { style, selected, faded, tip, choose } = lookOf(point);
    const at = plot.pixel(point.at);
    const size = 4.5 + 5 * Math.sqrt(Math.max(0, point.weight));
    const radius = Math.round(10 * size * (points.length > CROWD && !selected ? 0.65 : 1)) / 10;
    const arrow = point.cameFrom ? move(plot.pixel(point.cameFrom), at, radius, style) : [];
    if (!contains(plot.area, at) && !arrow.length) return [];
    const element = svg("g", { class: faded && "faded", "data-rank": point.kernel?.rank }, arrow);
    element.append(plot.mark(symbol(style, at, radius), tip, choose));
    return [{ point, at, radius, faded, element }];
  });
  const prominent = drawn.filter(({ faded }) => !faded);
  for (const { at, radius } of prominent) {
    room.take({ x: at[0] - radius, y: at[1] - radius, width: 2 * radius, height: 2 * radius });
  }
  const named = [...groupBy(prominent, ({ point }) => point.label).values()].slice(0, NAMED_POINTS);
  const names = named.map(([{ point, at, radius }]) => pointName(point, at, radius, room));
  return [...names, ...drawn.map(({ element }) => element).reverse()];
}
