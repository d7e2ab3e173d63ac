// The timeline's controls: pan, zoom, folding, and choosing a slice by pointer or keyboard.

import { exportButtons } from "../charts/export.js";
import { LEAST_DRAG, ZOOM_STEP, followDrag, wheelFactor, zoomButtons } from "../charts/plot.js";
import { hideTip, showTip } from "../charts/tooltip.js";
import { button, html, toggle } from "../elements.js";
import { recallNumbers, recallSwitch, remember } from "../frame/memory.js";
import { counted, inWords } from "../wording.js";
import { sliceDetails, sliceTip, statesTip } from "./details.js";
import { AXIS_HEIGHT, Bands, LANE_HEIGHT, Slices } from "./lanes.js";
import { GUTTER, TimelineCanvas } from "./painting.js";
import { WAVE_STATES } from "./states.js";

/** @import { Sight } from "./painting.js" */

/** In the timeline's unit. */
const SHORTEST_SPAN = 20;
/** In pixels, from the pointer to a slice that it still picks. */
const PICKING_REACH = 3;
const SCROLLBAR_ROOM = 16;
/** What differs between the run's timeline and a thread trace. The slices of `optional` are shown by a switch. */
const TIMELINE_KINDS = {
  run: {
    optional: "Python",
    switchLabel: "Python frames",
    hint: "Click a kernel to see its launch and its operator. W and S zoom, A and D pan.",
  },
  waves: {
    optional: "Instruction",
    switchLabel: "Instructions",
    hint: "Click a state to see the instructions behind it. W and S zoom, A and D pan.",
  },
};

/** @type {WeakMap<TimelineView, Slices>} */
const slicesByView = new WeakMap();

class Timeline {
  #slices;
  #place;
  #kind;
  #canvas;
  /** @type {Sight} */
  #sight;
  #spacer = html("div");
  #brush = html("div", { class: "range", hidden: true });
  /** Where the pointer is over the tracks, which the keys zoom about. @type {number | undefined} */
  #pointerX;
  details = html("div", { class: "slice-details", role: "status" });

  /** @param {Slices} slices @param {Place} place @param {number} width */
  constructor(slices, place, width) {
    this.#slices = slices;
    this.#place = place;
    this.#kind = slices.view.waves ? TIMELINE_KINDS.waves : TIMELINE_KINDS.run;
    const { optional, switchLabel } = this.#kind;
    this.optionalSwitch = toggle(switchLabel, this.#showsOptional(), (on) => this.#switchOptional(on), {
      class: "chip",
      hidden: !slices.view.kinds.some(({ category }) => category === optional),
    });
    const [bands, selected] = [this.#layOut(), new Set(place.kernels)];
    // The canvas keeps its height, so it leaves room for what the switch adds.
    const needed = slices.headHeight + (slices.view.waves ? this.#layOut(true) : bands).height;
    const height = Math.min(Math.max(240, innerHeight - 345), Math.max(120, needed));
    const isFaded = (/** @type {SliceKind} */ { category, rank }) =>
      category === "Kernel" && (rank === null || (selected.size > 0 && !selected.has(rank)));
    this.#canvas = new TimelineCanvas(slices, Math.floor(width) - SCROLLBAR_ROOM, height, isFaded);
    this.picture = this.#canvas.element;
    const label = "Timeline. The arrow keys step through its slices, and Enter zooms to one.";
    const attributes = { id: `${slices.view.id}-tracks`, class: "tracks", tabindex: 0, role: "application" };
    this.tracks = html("div", { ...attributes, "aria-label": label }, this.#brush, this.picture, this.#spacer);
    this.tracks.style.height = `${height}px`;
    this.#sight = { bands, from: 0, to: slices.view.length, scroll: 0, chosen: -1, launches: [] };
    this.#setSpan(recallNumbers(this.#key("span"), 2));
    this.#setBands(bands);
    const [chosen] = recallNumbers(this.#key("slice"), 1) ?? [-1];
    this.#choose(chosen in slices.start ? chosen : -1);
    if (this.#sight.chosen >= 0) requestAnimationFrame(() => this.#scrollTo(this.#sight.chosen));
    this.#listen();
  }

  /** @param {string} name */
  #key(name) {
    return `${this.#place.workload}-${this.#slices.view.id}-${name}`;
  }

  #showsOptional() {
    return recallSwitch(this.#key("detail"), false);
  }

  /** @param {boolean} on */
  #switchOptional(on) {
    remember(this.#key("detail"), on || null);
    this.#setBands(this.#layOut());
  }

  /** A wave is drawn through its states. @param {SliceKind} kind */
  #isShown({ category }, showsOptional = this.#showsOptional()) {
    return category === this.#kind.optional ? showsOptional : category !== "Wave";
  }

  #layOut(showsOptional = this.#showsOptional()) {
    const isShown = (/** @type {SliceKind} */ kind) => this.#isShown(kind, showsOptional);
    return new Bands(this.#slices, isShown, (track) => recallSwitch(this.#key(`folded-${track}`), false));
  }

  /** @param {Bands} bands */
  #setBands(bands) {
    this.#sight.bands = bands;
    this.#spacer.style.height = `${Math.max(0, this.#slices.headHeight + bands.height - this.#canvas.height)}px`;
    this.#draw();
  }

  #draw() {
    this.#canvas.draw(this.#sight);
  }

  /** Kept within the run. Undefined is all of it. @param {number[] | undefined} span */
  #setSpan(span) {
    const { length } = this.#slices.view;
    const [from, to] = span ?? [0, length];
    const size = Math.min(length, Math.max(to - from, SHORTEST_SPAN));
    this.#sight.from = Math.max(0, Math.min((from + to - size) / 2, length - size));
    this.#sight.to = this.#sight.from + size;
  }

  /** @param {number[]} [span] */
  show(span) {
    this.#setSpan(span);
    remember(this.#key("span"), span ? [this.#sight.from, this.#sight.to].map(Math.round) : null);
    hideTip();
    this.#draw();
  }

  /** @param {number} factor @param {number} about The pixel that stays in its place. @param {number} shift In pixels. */
  zoom(factor, about = (GUTTER + this.#canvas.width) / 2, shift = 0) {
    const edges = [GUTTER, this.#canvas.width].map((edge) => about + (edge - about) * factor + shift);
    this.show(edges.map((x) => this.#canvas.time(this.#sight, x)));
  }

  /** @param {number} slice -1 for none. */
  #choose(slice) {
    const slices = this.#slices;
    const launched = slice < 0 ? [] : slices.launched(slice);
    const work = (slice >= 0 && slices.isOnGpu(slice) ? [slice] : launched).filter((it) => slices.parent[it] >= 0);
    Object.assign(this.#sight, { chosen: slice, launches: work.map((it) => [slices.parent[it], it]) });
    remember(this.#key("slice"), slice < 0 ? null : [slice]);
    const goTo = (/** @type {number} */ other) => {
      this.#goTo(other);
      this.tracks.focus({ preventScroll: true });
    };
    const hint = html("p", { class: "muted" }, this.#kind.hint);
    this.details.replaceChildren(...(slice < 0 ? [hint] : sliceDetails(slices, slice, launched, this.#place, goTo)));
    this.#draw();
  }

  /** Chooses a slice, and brings it into sight. @param {number} slice */
  #goTo(slice) {
    const { start, end, track } = this.#slices;
    if (this.#slices.kindOf(slice).category === this.#kind.optional && !this.#showsOptional())
      this.optionalSwitch.click();
    if (this.#sight.bands.all[track[slice]].folded) this.#fold(track[slice]);
    const { from, to } = this.#sight;
    const [middle, length] = [(start[slice] + end[slice]) / 2, end[slice] - start[slice]];
    // It is zoomed in on only if it would be too thin to see.
    const span = Math.min(to - from, Math.max(length * 200, SHORTEST_SPAN));
    if (span < to - from || end[slice] < from || start[slice] > to) this.show([middle - span / 2, middle + span / 2]);
    this.#choose(slice);
    this.#scrollTo(slice);
  }

  /** @param {number} slice */
  #scrollTo(slice) {
    const [top, room] = [this.#sight.bands.topOf(slice), this.#canvas.height - this.#slices.headHeight - LANE_HEIGHT];
    this.tracks.scrollTop = Math.max(top - room + 4, Math.min(this.tracks.scrollTop, top - 4));
  }

  /** The chosen slice, with the launches that it takes part in. */
  #zoomToChosen() {
    const [{ start, end }, { chosen, launches }] = [this.#slices, this.#sight];
    const all = [chosen, ...launches.flat()];
    const from = all.reduce((least, it) => Math.min(least, start[it]), Infinity);
    const to = all.reduce((most, it) => Math.max(most, end[it]), 0);
    if (chosen >= 0) this.show([from - (to - from) / 8, to + (to - from) / 8]);
  }

  /** @param {number} track */
  #fold(track) {
    remember(this.#key(`folded-${track}`), !this.#sight.bands.all[track].folded || null);
    this.#setBands(this.#layOut());
  }

  /** What lies under the pointer. @param {MouseEvent} event */
  #pick({ clientX, clientY }) {
    const [sight, { left, top }] = [this.#sight, this.picture.getBoundingClientRect()];
    const [x, y] = [clientX - left, clientY - top - this.#slices.headHeight + sight.scroll];
    const band = y >= sight.scroll ? sight.bands.at(y) : undefined;
    const lane = band && x >= GUTTER ? (band.lanes[Math.floor((y - band.lanesTop) / LANE_HEIGHT)] ?? []) : [];
    const [{ start, end }, time] = [this.#slices, this.#canvas.time(sight, x)];
    const next = this.#slices.firstUntil(lane, time);
    const distance = (/** @type {number} */ slice) => Math.max(start[slice] - time, time - end[slice], 0);
    const near = lane.slice(Math.max(0, next - 1), next + 1).sort((a, b) => distance(a) - distance(b));
    const reach = this.#canvas.time(sight, x + PICKING_REACH) - time;
    const omitted = band && x >= GUTTER && y < band.lanesTop && this.#slices.view.tracks[band.track].omitted;
    return {
      x,
      band,
      isOverview: !band && y < sight.scroll && clientY - top >= AXIS_HEIGHT,
      slice: near.find((slice) => distance(slice) <= reach) ?? -1,
      omitted: omitted ? omitted[Math.floor((time / this.#slices.view.length) * omitted.length)] : 0,
    };
  }

  /** @param {PointerEvent} event */
  #hover(event) {
    const { x, band, isOverview, slice, omitted } = this.#pick(event);
    this.#pointerX = x >= GUTTER ? x : undefined;
    const ofOmitted = omitted > 0 && { title: `${counted(omitted, "short slice")} left out about here`, readings: [] };
    const { states } = this.#slices;
    const sums = x >= GUTTER && (isOverview ? states?.all : band && states?.byTrack[band.track]);
    const [from, to] = [x, x + 1].map((edge) => this.#canvas.time(this.#sight, edge));
    const ofStates = sums && statesTip(sums, from, to, !isOverview);
    const tip = slice < 0 ? ofOmitted || ofStates : sliceTip(this.#slices, slice, this.#place);
    if (tip && !event.buttons) showTip(tip, event.clientX, event.clientY);
    else hideTip();
  }

  /** @param {PointerEvent} down */
  #drag(down) {
    const pressed = this.#pick(down);
    let x = pressed.x;
    const isDrag = () => Math.abs(x - pressed.x) >= LEAST_DRAG;
    const move = (/** @type {PointerEvent} */ event) => {
      const last = x;
      x = this.#pick(event).x;
      if (down.shiftKey) return this.zoom(1, undefined, last - x);
      this.#brush.hidden = !isDrag();
      const box = { left: Math.min(x, pressed.x), width: Math.abs(x - pressed.x), top: this.#sight.scroll };
      for (const [name, pixels] of Object.entries(box)) this.#brush.style.setProperty(name, `${pixels}px`);
    };
    followDrag(move, () => {
      this.#brush.hidden = true;
      if (down.shiftKey) return;
      if (isDrag()) this.show([Math.min, Math.max].map((pick) => this.#canvas.time(this.#sight, pick(x, pressed.x))));
      else if (x >= GUTTER) this.#choose(pressed.slice);
      else if (pressed.band) this.#fold(pressed.band.track);
    });
  }

  /** Along the lane, up to what launched or holds it, or down to the first that it launched or holds. @param {string} key */
  #step(key) {
    const [slices, { bands, chosen, from }] = [this.#slices, this.#sight];
    if (chosen < 0) {
      const lane = slices.trackOrder.map((track) => bands.all[track].lanes[0]).find((it) => it?.length) ?? [];
      return lane[slices.firstUntil(lane, from)];
    }
    const { lanes } = bands.all[slices.track[chosen]];
    const [lane, below] = [0, 1].map((down) => lanes[bands.laneOf[chosen] + down] ?? []);
    if (key === "ArrowLeft" || key === "ArrowRight") return lane[lane.indexOf(chosen) + (key === "ArrowLeft" ? -1 : 1)];
    if (slices.view.waves) return this.#stepAcross(lane, key === "ArrowUp" ? -1 : 1);
    if (key === "ArrowDown") {
      return below.find((slice) => slices.origins(slice).includes(chosen)) ?? slices.launched(chosen)[0];
    }
    return slices.origins(chosen).find((slice) => this.#isShown(slices.kindOf(slice)));
  }

  /** What the lane above or below has at the chosen slice's middle. @param {number[]} lane @param {number} step */
  #stepAcross(lane, step) {
    const [slices, { bands, chosen }] = [this.#slices, this.#sight];
    const lanes = bands.all.flatMap((band) => band.lanes).filter((it) => it.length);
    const next = lanes[lanes.indexOf(lane) + step] ?? [];
    return next[slices.firstUntil(next, (slices.start[chosen] + slices.end[chosen]) / 2)] ?? next.at(-1);
  }

  /** @param {KeyboardEvent} event */
  #steer(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [inward, outward] = [ZOOM_STEP, 1 / ZOOM_STEP];
    const factor = { "+": inward, "=": inward, w: inward, "-": outward, s: outward }[event.key];
    const shift = { a: -90, d: 90, ...(event.shiftKey && { ArrowLeft: -90, ArrowRight: 90 }) }[event.key];
    if (factor) this.zoom(factor, this.#pointerX);
    else if (shift) this.zoom(1, undefined, shift);
    else if (event.key === "0") this.show();
    else if (event.key === "Enter") this.#zoomToChosen();
    else if (event.key === "Escape") this.#choose(-1);
    else if (!event.key.startsWith("Arrow")) return;
    else {
      const next = this.#step(event.key);
      if (next !== undefined) this.#goTo(next);
    }
    event.preventDefault();
  }

  #listen() {
    this.picture.addEventListener("pointerdown", (event) => event.button === 0 && this.#drag(event));
    this.picture.addEventListener("pointermove", (event) => this.#hover(event));
    this.picture.addEventListener("pointerleave", () => {
      this.#pointerX = undefined;
      hideTip();
    });
    this.picture.addEventListener("dblclick", () => (this.#sight.chosen < 0 ? this.show() : this.#zoomToChosen()));
    this.picture.addEventListener("wheel", (event) => {
      const factor = wheelFactor(event);
      if (factor) this.zoom(factor, this.#pick(event).x);
      else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) this.zoom(1, undefined, event.deltaX);
      else return;
      event.preventDefault();
    });
    this.tracks.addEventListener("keydown", (event) => this.#steer(event));
    this.tracks.addEventListener("scroll", () => {
      this.#sight.scroll = Math.round(this.tracks.scrollTop);
      hideTip();
      this.#draw();
    });
  }
}

function stateLegend() {
  const entries = WAVE_STATES.map(({ name, color, about }) => {
    const entry = html("span", { title: about }, inWords(name));
    entry.style.setProperty("--color", `var(--${color})`);
    return entry;
  });
  return html("span", { class: "facet legend" }, entries);
}

/** @param {TimelineView} view @param {Place} place @param {number} width */
export function timelineBody(view, place, width) {
  const slices = slicesByView.get(view) ?? new Slices(view);
  slicesByView.set(view, slices);
  const timeline = new Timeline(slices, place, width);
  const { complete, waves } = view;
  const controls = zoomButtons(
    (factor) => timeline.zoom(factor),
    () => timeline.show(),
  );
  const summarised =
    complete &&
    html(
      "span",
      { class: "facet" },
      html("span", { class: "badge warning" }, "Summarised"),
      complete[0] < complete[1] &&
        button("Show the stretch that has every slice", () => timeline.show(complete), { class: "link" }),
    );
  return [
    html("div", { class: "actions" }, controls, exportButtons(view, place, timeline.picture)),
    html("div", { class: "toolbar" }, waves && stateLegend(), summarised, timeline.optionalSwitch),
    timeline.tracks,
    timeline.details,
  ];
}
