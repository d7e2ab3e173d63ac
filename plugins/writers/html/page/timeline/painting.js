// Draws the part of a timeline that is in sight. A lane is one row of pixels, stretched to its height, so a frame costs
// the canvas the same however many slices it shows.

import { textWidth } from "../charts/labels.js";
import { COLOR_COUNT } from "../charts/plot.js";
import { Scale } from "../charts/scale.js";
import { html } from "../elements.js";
import { scalingFor } from "../units.js";
import { fingerprint, short } from "../wording.js";
import { AXIS_HEIGHT, LANE_HEIGHT, OMITTED_HEIGHT } from "./lanes.js";
import { Stacks } from "./stacks.js";

/** @import { Band, Bands, Slices } from "./lanes.js" */

export const GUTTER = 168;
/** In pixels. A narrower slice shades its pixels by how much of each it covers. */
const NARROWEST_SLICE = 2;
const NARROWEST_NAMED = 28;
const NARROWEST_NAMED_STATE = 64;
/** Of 255. A pixel that is partly covered lies between the last two. */
const OPACITY = { faded: 28, least: 75, full: 135 };
const MOST_ARROWS_DRAWN = 60;

/** @typedef {{bands: Bands, from: number, to: number, scroll: number, chosen: number, launches: XY[]}} Sight */

/** @param {HTMLCanvasElement} canvas */
function contextOf(canvas) {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("This browser cannot draw on a canvas.");
  return context;
}

export class TimelineCanvas {
  #slices;
  #pen;
  #rows;
  #pixels;
  /** Of a thread trace: its states, and the canvas that takes their pixels. */
  #stacks;
  /** For each pixel of a lane: how much of it is covered, and the weight and kind of the slice that colours it. */
  #coverage;
  #weights;
  #owners;
  #style = getComputedStyle(document.body);
  /** Red, green and blue for each kind of slice. */
  #colors;
  #faded;
  /** The mean width of a letter in each kind's name. @type {number[]} */
  #letterWidths = [];

  /** @param {Slices} slices @param {number} width @param {number} height @param {(kind: SliceKind) => boolean} isFaded */
  constructor(slices, width, height, isFaded) {
    this.#slices = slices;
    this.width = width;
    this.height = height;
    const size = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
    this.element = html("canvas", size);
    Object.assign(this.element.style, { width: `${width}px`, height: `${height}px` });
    this.#pen = contextOf(this.element);
    const rows = { width: width - GUTTER, height: Math.ceil(height / OMITTED_HEIGHT) + 2 };
    this.#rows = contextOf(html("canvas", rows));
    this.#pixels = new ImageData(rows.width, rows.height);
    this.#stacks = slices.states && {
      painter: new Stacks(rows.width, height, (name) => this.#channels(name)),
      pen: contextOf(html("canvas", { width: rows.width, height })),
    };
    this.#coverage = new Float32Array(rows.width);
    this.#weights = new Float64Array(rows.width);
    this.#owners = new Int32Array(rows.width);
    const palette = [...Array(COLOR_COUNT).keys()].map((at) => this.#channels(`color-${at}`));
    const [grey, { kinds }] = [this.#channels("soft"), slices.view];
    this.grey = grey;
    this.#colors = kinds.map(({ category, name }) =>
      ["Step", "Python", "Instruction"].includes(category) ? grey : palette[fingerprint(name) % COLOR_COUNT],
    );
    this.#faded = kinds.map(isFaded);
  }

  /** @param {string} name */
  #color(name) {
    return this.#style.getPropertyValue(`--${name}`);
  }

  /** @param {string} name */
  #channels(name) {
    this.#pen.fillStyle = this.#color(name);
    return [1, 3, 5].map((at) => Number.parseInt(`${this.#pen.fillStyle}`.slice(at, at + 2), 16));
  }

  /** @param {Sight} sight @param {number} time */
  x({ from, to }, time) {
    return GUTTER + ((time - from) / (to - from)) * (this.width - GUTTER);
  }

  /** @param {Sight} sight @param {number} x */
  time({ from, to }, x) {
    return from + ((x - GUTTER) / (this.width - GUTTER)) * (to - from);
  }

  /** @param {Sight} sight */
  draw(sight) {
    const [pen, { width, height }] = [this.#pen, this];
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    Object.assign(pen, { font: `11px ${this.#style.fontFamily}`, imageSmoothingEnabled: false });
    pen.fillStyle = this.#color("card");
    pen.fillRect(0, 0, width, height);
    this.#drawAxis(sight);

    const { headHeight } = this.#slices;
    const inSight = sight.bands.all.filter(
      ({ top, bottom }) => bottom > Math.max(top, sight.scroll) && top < sight.scroll + height - headHeight,
    );
    this.#drawStates(sight, inSight);
    pen.save();
    pen.beginPath();
    pen.rect(0, headHeight, width, height);
    pen.clip();
    pen.translate(0, headHeight - sight.scroll);
    this.#drawLanes(sight, inSight);
    for (const band of inSight) this.#drawTrackName(band);
    pen.beginPath();
    pen.rect(GUTTER, sight.scroll, width, height);
    pen.clip();
    if (sight.chosen >= 0) this.#drawChosen(sight);
    pen.restore();
  }

  /** @param {Sight} sight */
  #drawAxis(sight) {
    const [pen, { unit: own, complete }] = [this.#pen, this.#slices.view];
    const { unit, divisor } = scalingFor(own, sight.to);
    const scale = new Scale(false, [sight.from / divisor, sight.to / divisor], [GUTTER, this.width]);
    for (const { value, label } of scale.ticks(110)) {
      const x = Math.round(scale.pixel(value));
      pen.fillStyle = this.#color("faint");
      pen.fillRect(x, 4, 1, this.height);
      pen.fillStyle = this.#color("soft");
      if (x + textWidth(`${label} ${unit}`, 11) + 4 < this.width) pen.fillText(`${label} ${unit}`, x + 4, 15);
    }
    pen.fillStyle = this.#color("rule");
    pen.fillRect(0, AXIS_HEIGHT - 1, this.width, 1);
    if (!complete || complete[0] === complete[1]) return;
    const [left, right] = complete.map((time) => Math.max(GUTTER, Math.min(this.x(sight, time), this.width)));
    pen.fillStyle = this.#color("accent");
    pen.fillRect(left, AXIS_HEIGHT - 5, right - left, 4);
  }

  /** The first lane of each slot, and above them all waves together. @param {Sight} sight @param {Band[]} bands */
  #drawStates(sight, bands) {
    const [pen, { states, headHeight }] = [this.#pen, this.#slices];
    if (!states || !this.#stacks) return;
    const { painter, pen: buffer } = this.#stacks;
    painter.clear();
    for (const { track, lanesTop } of bands) {
      painter.paint(states.byTrack[track], sight, headHeight + lanesTop - sight.scroll, LANE_HEIGHT - 1, 1);
    }
    painter.clear(headHeight);
    painter.paint(states.all, sight, AXIS_HEIGHT + 4, headHeight - AXIS_HEIGHT - 9, states.all.most);
    buffer.putImageData(painter.pixels, 0, 0);
    pen.drawImage(buffer.canvas, GUTTER, 0);
    pen.fillStyle = this.#color("ink");
    pen.fillText("All waves", 14, AXIS_HEIGHT + 28);
    pen.fillStyle = this.#color("soft");
    pen.fillText(`up to ${short(Number(states.all.most.toFixed(1)))} at a time`, 14, AXIS_HEIGHT + 42);
    pen.fillRect(0, headHeight - 1, this.width, 1);
  }

  /** The wide slices of a lane, found without a visit to the others. @param {Sight} sight @param {number[]} lane @param {(kind: number, x: number, room: number) => void} name */
  #nameStates(sight, lane, name) {
    const { start, end, kind } = this.#slices;
    for (let x = GUTTER; x < this.width; x += NARROWEST_NAMED_STATE) {
      const slice = lane[this.#slices.firstUntil(lane, this.time(sight, x))];
      if (slice === undefined) return;
      const [left, right] = [
        Math.max(GUTTER, this.x(sight, start[slice])),
        Math.min(this.x(sight, end[slice]), this.width),
      ];
      if (right - left < NARROWEST_NAMED_STATE) continue;
      name(kind[slice], left + 3, right - left - 7);
      x = Math.max(x, right - NARROWEST_NAMED_STATE + 1);
    }
  }

  /** @param {Band} band */
  #drawTrackName({ track, top, bottom, lanes, folded }) {
    const [pen, { name, process }] = [this.#pen, this.#slices.view.tracks[track]];
    const baseline = top + (this.#stacks ? 13 : 16);
    pen.fillStyle = this.#color(this.#stacks ? "faint" : "rule");
    pen.fillRect(0, bottom - 1, this.width, 1);
    pen.fillStyle = this.#color("ink");
    pen.fillText(name, 14, baseline, GUTTER - 20);
    pen.fillStyle = this.#color("soft");
    if (process) pen.fillText(process, 14, top + 30, GUTTER - 20);
    if (folded || lanes.length > 1) pen.fillText(folded ? "▸" : "▾", 2, baseline);
  }

  /** @param {Sight} sight @param {Band[]} bands */
  #drawLanes(sight, bands) {
    /** @type {{y: number, height: number}[]} */
    const rows = [];
    /** @type {[number, number, number, number][]} */
    const named = [];
    this.#pixels.data.fill(0);
    for (const { track, lanesTop, lanes } of bands) {
      const { omitted } = this.#slices.view.tracks[track];
      if (omitted) {
        this.#shadeOmitted(sight, omitted, rows.length);
        rows.push({ y: lanesTop - OMITTED_HEIGHT, height: OMITTED_HEIGHT - 2 });
      }
      lanes.forEach((lane, at) => {
        const y = lanesTop + at * LANE_HEIGHT;
        if (y + LANE_HEIGHT < sight.scroll || y > sight.scroll + this.height) return;
        /** @type {(kind: number, x: number, room: number) => void} */
        const name = (kind, x, room) => named.push([kind, x, y, room]);
        if (this.#stacks && at === 0) return this.#nameStates(sight, lane, name);
        this.#shadeLane(sight, lane, rows.length, name);
        rows.push({ y, height: LANE_HEIGHT - 1 });
      });
    }
    const [pen, { width }] = [this.#pen, this.#pixels];
    this.#rows.putImageData(this.#pixels, 0, 0);
    rows.forEach(({ y, height }, row) => pen.drawImage(this.#rows.canvas, 0, row, width, 1, GUTTER, y, width, height));
    const [ink, soft] = [this.#color("ink"), this.#color("soft")];
    for (const [kind, x, y, room] of named) {
      const { name } = this.#slices.view.kinds[kind];
      const letters = Math.floor(room / (this.#letterWidths[kind] ??= textWidth(name, 11) / name.length));
      pen.fillStyle = this.#faded[kind] ? soft : ink;
      pen.fillText(letters >= name.length ? name : `${name.slice(0, Math.max(1, letters - 2))}…`, x, y + 12.5, room);
    }
  }

  /** @param {number} row @param {number} x @param {number[]} color @param {number} opacity */
  #shade(row, x, color, opacity) {
    const { data, width } = this.#pixels;
    const at = 4 * (row * width + x);
    data[at] = color[0];
    data[at + 1] = color[1];
    data[at + 2] = color[2];
    data[at + 3] = opacity;
  }

  /** @param {Sight} sight @param {number[]} counts @param {number} row */
  #shadeOmitted(sight, counts, row) {
    const most = Math.max(...counts);
    for (let x = 0; x < this.#pixels.width; x++) {
      const count = counts[Math.floor((this.time(sight, GUTTER + x) / this.#slices.view.length) * counts.length)];
      if (count) this.#shade(row, x, this.grey, OPACITY.least + (200 * count) / most);
    }
  }

  /** @param {Sight} sight @param {number[]} lane @param {number} row @param {(kind: number, x: number, room: number) => void} name */
  #shadeLane({ from, to }, lane, row, name) {
    const [{ start, end, kind: kinds }, { width }, faded] = [this.#slices, this.#pixels, this.#faded];
    const [coverage, weights, owners] = [this.#coverage.fill(0), this.#weights.fill(-1), this.#owners];
    const scale = width / (to - from);
    // This loop runs for every slice in sight, so it allocates nothing.
    for (let at = this.#slices.firstUntil(lane, from); at < lane.length && start[lane[at]] < to; at++) {
      const kind = kinds[lane[at]];
      const left = Math.max(0, (start[lane[at]] - from) * scale);
      const right = Math.min(width, (end[lane[at]] - from) * scale);
      const isWide = right - left >= NARROWEST_SLICE;
      if (right - left >= NARROWEST_NAMED) name(kind, GUTTER + left + 3, right - left - 7);
      // Where slices share a pixel, the longest gives it its colour, but a faded one never covers another.
      const weight = right - left + (faded[kind] ? 0 : width);
      // A wide slice leaves its last pixel empty, to part it from the next.
      const after = isWide ? Math.round(right) - 1 : Math.floor(right) + 1;
      for (let x = isWide ? Math.round(left) : Math.floor(left); x < after && x < width; x++) {
        coverage[x] += isWide ? 1 : Math.min(x + 1, right) - Math.max(x, left);
        if (weight <= weights[x]) continue;
        weights[x] = weight;
        owners[x] = kind;
      }
    }
    for (let x = 0; x < width; x++) {
      if (weights[x] < 0) continue;
      const opacity = OPACITY.least + (OPACITY.full - OPACITY.least) * Math.min(1, coverage[x]);
      this.#shade(row, x, this.#colors[owners[x]], faded[owners[x]] ? OPACITY.faded : opacity);
    }
  }

  /** Outlines the chosen slice, and draws an arrow from each launch to what it launched. @param {Sight} sight */
  #drawChosen(sight) {
    const [pen, { start, end }, { bands }] = [this.#pen, this.#slices, sight];
    const outline = (/** @type {number} */ slice) => {
      const [left, right] = [start, end].map((it) => Math.max(0, Math.min(this.x(sight, it[slice]), this.width + 9)));
      pen.strokeRect(left, bands.topOf(slice), Math.max(1, right - left), LANE_HEIGHT - 1);
    };
    Object.assign(pen, { strokeStyle: this.#color("ink"), fillStyle: this.#color("ink"), lineWidth: 1 });
    for (const launch of sight.launches.slice(0, MOST_ARROWS_DRAWN)) {
      launch.forEach(outline);
      const [[fromX, fromY], [x, y]] = launch.map((it) => [
        this.x(sight, start[it]),
        bands.topOf(it) + LANE_HEIGHT / 2,
      ]);
      pen.beginPath();
      pen.moveTo(fromX, fromY);
      pen.bezierCurveTo(fromX + 30, fromY, x - 30, y, x - 5, y);
      pen.stroke();
      pen.fill(new Path2D(`M${x} ${y}l-7 -3.5v7z`));
    }
    pen.lineWidth = 2;
    outline(sight.chosen);
  }
}
