// Values on the page, each with the reason for its absence or its flag.

import { linkedKernel } from "../data.js";
import { html } from "../elements.js";
import { addressOf } from "../frame/place.js";
import { scaledReading } from "../units.js";
import { caveatOf, cellText, cut, numberIn, partsOf, quantity } from "../wording.js";

/** Numbers the caveats of one view, so that each is said once, under it. */
export class Footnotes {
  element = html("ol", { class: "footnotes" });
  /** @type {Map<string, number>} */
  #numbers = new Map();

  /** @param {string} caveat */
  numberOf(caveat) {
    if (!this.#numbers.has(caveat)) {
      this.#numbers.set(caveat, this.#numbers.size + 1);
      this.element.append(html("li", {}, caveat));
    }
    return `${this.#numbers.get(caveat)}`;
  }
}

/** @param {Cell} cell */
export function caveatClass(cell) {
  const { flag, missing } = partsOf(cell);
  return flag ? "flagged" : missing === undefined ? "" : "missing";
}

/** @param {Cell} cell @param {Column} column @param {Footnotes} footnotes */
export function tableCell(cell, column, footnotes) {
  const [caveat, number, text] = [caveatOf(cell), numberIn(cell), cellText(cell)];
  const isText = column.role === "label" || partsOf(cell).text !== undefined;
  const attributes = {
    class: `${isText ? "" : "number"} ${caveatClass(cell)}`,
    title: caveat || partsOf(cell).exact || (cut(text) !== text && text),
  };
  const element = html("td", attributes, cut(text), caveat && html("sup", {}, footnotes.numberOf(caveat)));
  if (text === "better" || text === "worse") element.classList.add(text);
  if (column.role === "share") {
    const bar = html("span", { class: number === null ? "bar absent" : "bar" }, html("span"));
    bar.style.setProperty("--share", `${Math.max(0, Math.min(number ?? 0, 100))}%`);
    element.append(bar);
  }
  return element;
}

/** @param {Reading} reading @param {string | null} [href] Where it comes from. */
export function readingEntry(reading, href) {
  const [scaled, caveat] = [scaledReading(reading), caveatOf(reading.cell)];
  const label = href ? html("a", { href, title: "Show it in its table" }, reading.label) : reading.label;
  const value = html("dd", { class: caveatClass(reading.cell), title: partsOf(scaled.cell).exact }, quantity(scaled));
  return html("div", {}, html("dt", {}, label), value, caveat && html("dd", { class: "caveat" }, caveat));
}

/** @param {Reading[]} readings */
export function readingList(readings) {
  const entries = readings.map((reading) => readingEntry(reading));
  return html("dl", {}, entries);
}

/** A kernel's short name, which selects it. @param {KernelLink} link @param {Place} place @param {string} [name] */
export function kernelName(link, place, name) {
  const linked = linkedKernel(link, place.workload);
  const href = linked && addressOf(place, { workload: linked.workload, kernels: [link.rank], focus: link.rank });
  return html("a", { class: "kernel", href, title: name ?? linked?.kernel.name }, cut(link.shortName));
}
