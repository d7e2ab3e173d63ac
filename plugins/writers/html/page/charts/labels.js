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

/** What can stand in a cell of a room. */
const TAKEN = { byMark: 1, byLine: 2 };
/** In pixels. */
const ROOM_CELL = 2;

/** The part of a chart that labels may use, and what already stands there. */
export class Room {
  #columns;
  #cells;

  /** @param {Box} area */
  constructor(area) {
    this.area = area;
    this.#columns = Math.ceil(area.width / ROOM_CELL) + 1;
    this.#cells = new Uint8Array(this.#columns * (Math.ceil(area.height / ROOM_CELL) + 1));
  }

  /** The positions of the cells under a box. @param {Box} box */
  #under({ x, y, width, height }) {
    /** @type {(at: number, size: number) => number} */
    const cell = (at, size) => Math.floor(Math.max(0, Math.min(at, size)) / ROOM_CELL);
    const [left, right] = [x, x + width].map((at) => cell(at - this.area.x, this.area.width));
    const [top, bottom] = [y, y + height].map((at) => cell(at - this.area.y, this.area.height));
    const cells = [];
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) cells.push(row * this.#columns + column);
    }
    return cells;
  }

  /** @param {Box} box */
  take(box) {
    for (const cell of this.#under(box)) this.#cells[cell] |= TAKEN.byMark;
  }

  /** A line that is not steep. @param {XY} from @param {XY} to */
  takeLine([fromX, fromY], [toX, toY]) {
    const last = Math.min(Math.max(fromX, toX), this.area.x + this.area.width);
    for (let x = Math.max(Math.min(fromX, toX), this.area.x); x <= last; x++) {
      const y = fromY + ((x - fromX) / (toX - fromX)) * (toY - fromY);
      const [column, row] = [x - this.area.x, y - this.area.y].map((at) => Math.floor(at / ROOM_CELL));
      if (contains(this.area, [x, y])) this.#cells[row * this.#columns + column] |= TAKEN.byLine;
    }
  }

  /** Takes the boxes if all are free. A line may graze one. @param {Box[]} boxes */
  claim(boxes, overLines = false) {
    /** @type {(box: Box, by: number) => boolean} */
    const isClear = (box, by) => this.#under(box).every((cell) => !(this.#cells[cell] & by));
    const isFree = (/** @type {Box} */ { x, y, width, height }) =>
      contains(this.area, [x, y]) &&
      contains(this.area, [x + width, y + height]) &&
      isClear({ x, y, width, height }, TAKEN.byMark) &&
      (overLines || isClear({ x: x + 1, y: y + 1, width: width - 2, height: height - 2 }, TAKEN.byLine));
    const free = boxes.every(isFree);
    if (free) boxes.forEach((box) => this.take(box));
    return free;
  }
}
