// Measures text, and finds room for labels so that they do not cover each other.

import { html } from "../elements.js";

const ruler = html("canvas").getContext("2d");
const FONT_FAMILY = getComputedStyle(document.body).fontFamily;

/** @param {string} text */
export function textWidth(text, size = 12, weight = 400) {
  if (!ruler) return 0.6 * size * text.length;
  ruler.font = `${weight} ${size}px ${FONT_FAMILY}`;
  return ruler.measureText(text).width;
}

/** Breaks a text between words. @param {string} text @param {number} width */
export function wrapped(text, width, size = 12) {
  /** @type {string[]} */
  const lines = [];
  for (const word of text.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && textWidth(longer, size, 600) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

/** @param {Box} box @param {XY} point */
export function contains({ x, y, width, height }, [atX, atY]) {
  return atX >= x && atX <= x + width && atY >= y && atY <= y + height;
}

/** Small boxes that cover a label whose baseline starts at a point. @param {XY} start @param {number} width @param {number} angle */
export function labelBoxes([x, y], width, angle = 0) {
  const [along, count] = [[Math.cos(angle), Math.sin(angle)], Math.ceil(width / 8) + 1];
  return Array.from({ length: count }, (_, step) => {
    const distance = (width * step) / (count - 1);
    return {
      x: x + along[0] * distance + 4 * along[1] - 5,
      y: y + along[1] * distance - 4 * along[0] - 5,
      width: 10,
      height: 10,
    };
  });
}

/** The part of a chart that labels may use, and what already stands there. */
export class Room {
  /** @type {Box[]} */
  #taken = [];

  /** @param {Box} area */
  constructor(area) {
    this.area = area;
  }

  /** @param {Box} box */
  take(box) {
    this.#taken.push(box);
  }

  /** Takes the boxes if all are free. @param {Box[]} boxes */
  claim(boxes) {
    const isFree = (/** @type {Box} */ a) =>
      contains(this.area, [a.x, a.y]) &&
      contains(this.area, [a.x + a.width, a.y + a.height]) &&
      !this.#taken.some(
        (b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height,
      );
    const free = boxes.every(isFree);
    if (free) this.#taken.push(...boxes);
    return free;
  }
}
