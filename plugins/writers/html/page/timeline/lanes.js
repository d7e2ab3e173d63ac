// A timeline's slices by position, and the lanes in which they are drawn so that none covers another.

import { groupBy } from "../elements.js";
import { stateSumsOf } from "./states.js";

export const LANE_HEIGHT = 18;
export const AXIS_HEIGHT = 26;
export const OMITTED_HEIGHT = 7;
/** Of the picture of all waves, which stays under the axis. */
const OVERVIEW_HEIGHT = 64;
/** A thread trace has many tracks of one lane, so they stand closer. */
const TRACK_GAP = { run: 8, waves: 2 };

/** The slices of a track stand together, by their start. */
export class Slices {
  /** @param {TimelineView} view */
  constructor(view) {
    const { startStep, duration, parentStep, kind } = view.slices;
    let start = 0;
    this.view = view;
    this.start = Float64Array.from(startStep, (step) => (start += step));
    this.end = this.start.map((at, slice) => at + (duration[slice] ?? view.length - at));
    /** -1 for none. */
    this.parent = Int32Array.from(parentStep, (step, slice) => (step ? slice + step : -1));
    this.kind = Int32Array.from(kind);
    this.track = new Int32Array(kind.length);
    let first = 0;
    view.tracks.forEach(({ count }, track) => this.track.fill(track, first, (first += count)));
    this.trackOrder = this.#busiestStreamsFirst();
    this.states = view.waves && stateSumsOf(this);
    /** Of what does not scroll. */
    this.headHeight = AXIS_HEIGHT + (view.waves ? OVERVIEW_HEIGHT : 0);
  }

  /** A framework may open dozens of streams that it hardly uses, and they must not push the busy ones out of sight. */
  #busiestStreamsFirst() {
    const { tracks } = this.view;
    const busy = new Float64Array(tracks.length);
    this.track.forEach((track, slice) => (busy[track] += this.end[slice] - this.start[slice]));
    const groups = groupBy([...tracks.keys()], (at) => `${tracks[at].process} ${tracks[at].onGpu}`);
    return [...groups.values()].flatMap((group) =>
      tracks[group[0]].onGpu ? group.sort((a, b) => busy[b] - busy[a]) : group,
    );
  }

  /** @param {number} slice */
  kindOf(slice) {
    return this.view.kinds[this.kind[slice]];
  }

  /** @param {number} slice */
  isOnGpu(slice) {
    return this.view.tracks[this.track[slice]].onGpu;
  }

  /** What launched it or holds it, the nearest first. @param {number} slice */
  origins(slice) {
    const found = [];
    for (let at = this.parent[slice]; at >= 0; at = this.parent[at]) found.push(at);
    return found;
  }

  /** The GPU's work that it launched, itself or through the calls in it, by start. @param {number} slice */
  launched(slice) {
    const found = [];
    for (let other = 0; other < this.parent.length && !this.isOnGpu(slice); other++) {
      if (!this.isOnGpu(other)) continue;
      let at = this.parent[other];
      while (at >= 0 && at !== slice) at = this.parent[at];
      if (at === slice) found.push(other);
    }
    return found.sort((a, b) => this.start[a] - this.start[b]);
  }

  /** The instructions that a wave was at in one of its states, the longest first. @param {number} state */
  instructionsDuring(state) {
    const { start, end, parent } = this;
    /** @type {number[]} */
    const found = [];
    for (let at = parent[state] + 1; at > 0 && this.track[at] === this.track[state] && start[at] < end[state]; at++) {
      if (end[at] > start[state] && this.kindOf(at).category === "Instruction") found.push(at);
    }
    const overlap = (/** @type {number} */ at) => Math.min(end[at], end[state]) - Math.max(start[at], start[state]);
    return found.sort((a, b) => overlap(b) - overlap(a));
  }

  /** The position in a lane of the first slice that ends at or after a time. @param {number[]} lane @param {number} time */
  firstUntil(lane, time) {
    let [low, high] = [0, lane.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.end[lane[middle]] < time) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

/** @typedef {{track: number, top: number, lanesTop: number, bottom: number, lanes: number[][], folded: boolean}} Band */

/** Each track as a band of lanes. A slice lies under the one that holds it, and an instruction under the states. */
export class Bands {
  /** @param {Slices} slices @param {(kind: SliceKind) => boolean} isShown @param {(track: number) => boolean} isFolded */
  constructor(slices, isShown, isFolded) {
    const { view, start, end, parent } = slices;
    const shownKinds = view.kinds.map(isShown);
    /** A hidden slice has the lane of what holds it. */
    this.laneOf = new Int32Array(start.length);
    this.height = 0;
    let slice = 0;
    const lanesByTrack = view.tracks.map(({ count }, track) => {
      /** @type {number[][]} */
      const lanes = view.waves ? [[]] : [];
      for (const after = slice + count; slice < after; slice++) {
        const isHeld = parent[slice] >= 0 && slices.track[parent[slice]] === track;
        let lane = (this.laneOf[slice] = isHeld ? this.laneOf[parent[slice]] : -1);
        if (!shownKinds[slices.kind[slice]]) continue;
        lane = view.waves ? Number(slices.kindOf(slice).category === "Instruction") : lane + 1;
        // A slot's states share its first lane, even if a wave's recorded states outlast it.
        const isStacked = view.waves && lane === 0;
        while (!isStacked && lanes[lane] && end[lanes[lane][lanes[lane].length - 1]] > start[slice]) lane++;
        (lanes[lane] ??= []).push(slice);
        this.laneOf[slice] = lane;
      }
      return lanes;
    });
    const gap = view.waves ? TRACK_GAP.waves : TRACK_GAP.run;
    /** By track. One that has nothing to show has no height. @type {Band[]} */
    this.all = [];
    for (const track of slices.trackOrder) {
      const [lanes, { omitted, process }] = [lanesByTrack[track], view.tracks[track]];
      const [top, folded] = [this.height, isFolded(track) && lanes.length > 1];
      if (!lanes.length && !omitted) {
        this.all[track] = { track, top, lanesTop: top, bottom: top, lanes, folded };
        continue;
      }
      const lanesTop = top + gap / 2 + (omitted ? OMITTED_HEIGHT : 0);
      const shown = folded ? lanes.slice(0, 1) : lanes;
      // A process's name takes a second line beside the track.
      this.height = lanesTop + Math.max(process ? 1.6 : 1, shown.length) * LANE_HEIGHT + gap / 2;
      this.height = Math.ceil(this.height);
      this.all[track] = { track, top, lanesTop, bottom: this.height, lanes: shown, folded };
    }
    this.slices = slices;
  }

  /** The top of a slice, or of the last lane of its track if its own is folded away. @param {number} slice */
  topOf(slice) {
    const { lanesTop, lanes } = this.all[this.slices.track[slice]];
    return lanesTop + Math.max(0, Math.min(this.laneOf[slice], lanes.length - 1)) * LANE_HEIGHT;
  }

  /** @param {number} y */
  at(y) {
    return this.all.find(({ top, bottom }) => y >= top && y < bottom);
  }
}
