// Paints the waves' states. Each column of pixels is a stack of their shares, so that no short state is hidden.

import { WAVE_STATES } from "./states.js";

/** @import { StateSums } from "./states.js" */

/** Of 255. */
const STACK_OPACITY = 175;

export class Stacks {
  #words;
  #means;
  #colors;

  /** @param {number} width @param {number} height @param {(name: string) => number[]} channelsOf Red, green and blue. */
  constructor(width, height, channelsOf) {
    this.pixels = new ImageData(width, height);
    this.#words = new Uint32Array(this.pixels.data.buffer);
    this.#means = new Float64Array(WAVE_STATES.length * width);
    const bytes = WAVE_STATES.flatMap(({ color }) => [...channelsOf(color), STACK_OPACITY]);
    this.#colors = new Uint32Array(Uint8Array.from(bytes).buffer);
  }

  /** @param {number} rows From the top. */
  clear(rows = this.pixels.height) {
    this.#words.fill(0, 0, rows * this.pixels.width);
  }

  /** Its whole height stands for `most` waves. @param {StateSums} sums @param {{from: number, to: number}} span @param {number} top @param {number} height @param {number} most */
  paint(sums, { from, to }, top, height, most) {
    const [words, colors, { width, height: rows }] = [this.#words, this.#colors, this.pixels];
    const means = sums.means(from, to, width, this.#means);
    const bottom = top + height - 1;
    for (let x = 0; x < width; x++) {
      for (let state = 0, waves = 0, level = 0; state < colors.length; state++) {
        waves += means[colors.length * x + state];
        for (const upTo = Math.min(height, Math.round((height * waves) / most)); level < upTo; level++) {
          if (bottom - level >= 0 && bottom - level < rows) words[(bottom - level) * width + x] = colors[state];
        }
      }
    }
  }
}
