// How long the waves of a thread trace were in each state, in any stretch of time.

/** @import { Slices } from "./lanes.js" */

/**
 * From the bottom of a stack up. The writer sums them in this order, after the waves' own slices.
 * The last is the rest of a wave's time.
 */
export const WAVE_STATES = [
  { name: "executing", color: "color-1", about: "It issues instructions." },
  { name: "stalled", color: "color-3", about: "Its next instruction cannot issue, as when its unit is busy." },
  { name: "waiting", color: "color-0", about: "It waits for memory, or at a barrier." },
  { name: "idle", color: "soft", about: "It has not yet tried to issue, as while its instructions are fetched." },
  { name: "not recorded", color: "rule", about: "A wave is there, and the trace does not give its state." },
];
const CHANNELS = WAVE_STATES.length;

/** Of `channel`, so many waves are there all through this time. Channel 0 counts all. @typedef {{from: number, to: number, channel: number, waves: number}} Stay */

/** The last position whose time is not after this one. @param {Float64Array} times @param {number} time @param {number} low */
function lastUntil(times, time, low) {
  for (let high = times.length - 1; low < high;) {
    const middle = (low + high + 1) >> 1;
    if (times[middle] <= time) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Running sums of cycles. A pixel is the difference of two, so a frame costs the same however many slices it shows. */
export class StateSums {
  /** Those at which anything changes. */
  #times;
  /** For each time and channel: the waves from then on, and their cycles until then. */
  #waves;
  #cycles;
  /** Of waves at one time. */
  most = 0;

  /** @param {Stay[]} stays */
  constructor(stays) {
    const ends = new Float64Array(2 * stays.length + 1);
    stays.forEach(({ from, to }, at) => ([ends[2 * at], ends[2 * at + 1]] = [from, to]));
    const times = (this.#times = ends.sort().filter((time, at) => time !== ends[at - 1]));
    const waves = (this.#waves = new Float64Array(CHANNELS * times.length));
    const cycles = (this.#cycles = new Float64Array(waves.length));
    for (const stay of stays) {
      waves[CHANNELS * lastUntil(times, stay.from, 0) + stay.channel] += stay.waves;
      waves[CHANNELS * lastUntil(times, stay.to, 0) + stay.channel] -= stay.waves;
    }
    for (let at = CHANNELS; at < waves.length; at++) {
      const [time, before] = [Math.floor(at / CHANNELS), at - CHANNELS];
      cycles[at] = cycles[before] + waves[before] * (times[time] - times[time - 1]);
      waves[at] += waves[before];
      this.most = Math.max(this.most, waves[before]);
    }
  }

  /**
   * The mean number of waves in each of `WAVE_STATES`, for each of `count` equal steps.
   * @param {number} from @param {number} to @param {number} count
   */
  means(from, to, count, means = new Float64Array(CHANNELS * count)) {
    const [times, waves, cycles] = [this.#times, this.#waves, this.#cycles];
    const [step, last] = [(to - from) / count, new Float64Array(CHANNELS)];
    for (let x = 0, at = 0; x <= count; x++) {
      const time = Math.max(0, from + x * step);
      if (times[at + 1] <= time) at = lastUntil(times, time, at);
      let rest = 0;
      for (let channel = 0; channel < CHANNELS; channel++) {
        const sum = cycles[CHANNELS * at + channel] + waves[CHANNELS * at + channel] * (time - times[at]);
        const mean = (sum - last[channel]) / step;
        last[channel] = sum;
        rest += channel ? -mean : mean;
        if (x && channel) means[CHANNELS * (x - 1) + channel - 1] = mean;
      }
      if (x) means[CHANNELS * x - 1] = Math.max(0, rest);
    }
    return means;
  }
}

/** Each slot's stays: its slices in the complete stretch, and its sums on either side. @param {Slices} slices */
function staysByTrack({ view, start, end, kind, track }) {
  const [first, last] = view.complete ?? [0, view.length];
  const channels = view.kinds.map(({ category, name }) => {
    const state = category === "Wave state" ? WAVE_STATES.findIndex((state) => state.name === name) : -1;
    return category === "Wave" ? 0 : state < 0 ? -1 : state + 1;
  });
  /** @type {Stay[][]} */
  const all = view.tracks.map(() => []);
  /** @type {(track: number, from: number, to: number, channel: number, waves: number) => void} */
  const add = (track, from, to, channel, waves) => {
    if (from < to && channel >= 0 && waves) all[track].push({ from, to, channel, waves });
  };
  kind.forEach((it, at) => add(track[at], Math.max(start[at], first), Math.min(end[at], last), channels[it], 1));
  const length = view.waves?.partLength ?? 1;
  view.tracks.forEach(({ sums }, track) =>
    sums?.forEach((cycles, at) => {
      const from = Math.floor(at / CHANNELS) * length;
      const to = Math.min(from + length, view.length);
      add(track, from, Math.min(to, first), at % CHANNELS, cycles / (to - from));
      add(track, Math.max(from, last), to, at % CHANNELS, cycles / (to - from));
    }),
  );
  return all;
}

/** @param {Slices} slices */
export function stateSumsOf(slices) {
  const stays = staysByTrack(slices);
  return { all: new StateSums(stays.flat()), byTrack: stays.map((own) => new StateSums(own)) };
}
