// Maps values to pixels, on a linear or a logarithmic axis.

import { brief } from "../wording.js";

/**
 * The span that holds some values with a margin, and others without. It is in decades if the axis is logarithmic.
 * @param {number[]} values @param {boolean} logarithmic @param {number[]} flush @returns {XY}
 */
export function spanOf(values, logarithmic, flush = []) {
  const [inner, outer] = [values, flush].map((all) => (logarithmic ? all.filter((it) => it > 0).map(Math.log10) : all));
  const [low, high] = bounds([...inner, ...outer]);
  if (low > high) return [0, 1];
  const margin = Math.max(0.04 * (high - low), logarithmic ? 0.05 : 0) || Math.abs(high) / 10 || 1;
  const [least, most] = low === high ? [low, high] : bounds(inner);
  return [Math.min(low, least - margin), Math.max(high, most + margin)];
}

/** @param {number[]} values */
function bounds(values) {
  return [values.reduce((a, b) => Math.min(a, b), Infinity), values.reduce((a, b) => Math.max(a, b), -Infinity)];
}

/** Not so fine that the ticks run out of digits, nor so wide that numbers overflow. @param {XY} span @param {boolean} logarithmic */
export function isDrawable([low, high], logarithmic) {
  const reach = Math.max(Math.abs(low), Math.abs(high));
  return high - low >= 1e-9 * Math.max(reach, 1e-3) && reach <= (logarithmic ? 60 : 1e100);
}

export class Scale {
  /** @param {boolean} logarithmic @param {XY} span @param {XY} pixels */
  constructor(logarithmic, span, pixels) {
    this.logarithmic = logarithmic;
    this.span = span;
    this.pixels = pixels;
  }

  /** NaN for what a logarithmic axis cannot show. @param {number} value */
  pixel(value) {
    const [[low, high], [start, end]] = [this.span, this.pixels];
    const place = !this.logarithmic ? value : value > 0 ? Math.log10(value) : NaN;
    return Math.round(10 * (start + ((place - low) / (high - low)) * (end - start))) / 10;
  }

  /** The factor and the shift that turn the pixels of another scale on the same axis into its own. @param {Scale} other */
  stretchFrom(other) {
    const [[low, high], [start, end]] = [this.span, this.pixels];
    const factor = (other.span[1] - other.span[0]) / (high - low);
    return [factor, start * (1 - factor) + ((other.span[0] - low) / (high - low)) * (end - start)];
  }

  /** The span between two pixels. @param {number} from @param {number} to @returns {XY} */
  between(from, to) {
    const [[low, high], [start, end]] = [this.span, this.pixels];
    const [a, b] = [from, to].map((pixel) => low + ((pixel - start) / (end - start)) * (high - low));
    /** @type {XY} */
    const span = [Math.min(a, b), Math.max(a, b)];
    return isDrawable(span, this.logarithmic) ? span : this.span;
  }

  /** Round values. Those of the fine grid have no label. @param {number} room Pixels for each label. */
  ticks(room) {
    const [low, high] = this.span;
    const most = Math.max(2, Math.abs(this.pixels[1] - this.pixels[0]) / room);
    if (!this.logarithmic) return evenTicks(low, high, most);
    if (high - low < 1) return evenTicks(10 ** low, 10 ** high, most);
    const ticks = [];
    const stride = Math.ceil((high - low) / most);
    const labelled = 3 * (high - low) < most ? [1, 2, 5] : [1];
    for (let decade = Math.floor(low); decade <= high; decade++) {
      for (let digit = 1; digit < (stride > 1 ? 2 : 10); digit++) {
        const value = digit * 10 ** decade;
        ticks.push({ value, label: labelled.includes(digit) && decade % stride === 0 ? brief(value) : "" });
      }
    }
    return ticks.filter(({ value }) => value >= 10 ** low && value <= 10 ** high);
  }
}

/** @param {number} low @param {number} high @param {number} most */
function evenTicks(low, high, most) {
  const decade = 10 ** Math.floor(Math.log10((high - low) / most));
  const step = decade * ([1, 2, 5].find((digit) => (high - low) / (digit * decade) <= most) ?? 10);
  const first = Math.ceil(low / step);
  const values = Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
  return values.map((value) => ({ value, label: brief(value, 12) }));
}
