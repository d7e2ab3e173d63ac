// The one tooltip, for the pointer and the keyboard alike.

import { html, part } from "../elements.js";
import { readingList } from "../views/cells.js";

const tooltip = part("tooltip", HTMLElement);

/** Beside a point of the window, on the side that has room. @param {Tip} tip @param {number} x @param {number} y */
export function showTip({ title, readings }, x, y) {
  tooltip.replaceChildren(html("strong", {}, title), readingList(readings));
  tooltip.hidden = false;
  const beside = (/** @type {number} */ at, /** @type {number} */ size, /** @type {number} */ room) =>
    `${Math.max(4, at + 14 + size < room ? at + 14 : at - 14 - size)}px`;
  tooltip.style.left = beside(x, tooltip.offsetWidth, innerWidth);
  tooltip.style.top = beside(y, tooltip.offsetHeight, innerHeight);
}

/** @param {Tip} tip @param {Element} element */
export function showTipAt(tip, element) {
  const { right, bottom } = element.getBoundingClientRect();
  showTip(tip, right - 6, bottom - 6);
}

export function hideTip() {
  tooltip.hidden = true;
}
