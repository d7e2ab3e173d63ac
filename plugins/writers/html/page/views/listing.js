// Texts side by side, such as source and instructions. A line lights up the lines that are linked with it.

import { button, html } from "../elements.js";
import { cellText, withUnit } from "../wording.js";
import { Footnotes, tableCell } from "./cells.js";

const MOST_ARROWS = 4;

/** For each line of each pane, the lines that it refers to and those that refer to it. @param {Pane[]} panes */
function linksBothWays(panes) {
  const related = panes.map(({ lines }) => lines.map(({ links }) => [...links]));
  panes.forEach(({ lines }, pane) => {
    lines.forEach(({ links }, line) => links.forEach(([toPane, toLine]) => related[toPane][toLine].push([pane, line])));
  });
  return related;
}

/** The first of the hottest. @param {Pane} pane @param {number[]} among */
function hottestLine({ lines }, among) {
  return among.reduce((best, line) => ((lines[line].heat ?? 0) > (lines[best].heat ?? 0) ? line : best));
}

/** Scrolls the row's pane, and not the page. @param {HTMLElement} row */
function centerInPane(row) {
  const pane = row.closest(".pane");
  if (pane) pane.scrollTop = row.offsetTop - pane.clientHeight / 2;
}

/** @param {Pane} pane @param {HTMLElement[]} rows */
function paneElement({ title, columns }, rows) {
  const headings = columns.map((column) =>
    html("th", { class: column.role === "label" ? "" : "number" }, withUnit(column.title, column.unit)),
  );
  const head = html("tr", {}, html("th"), headings[0], html("th", {}, title), headings.slice(1));
  return html(
    "div",
    { class: "pane", tabindex: 0, role: "region", "aria-label": title },
    html("table", {}, html("thead", {}, head), html("tbody", {}, rows)),
  );
}

/** All values of a line, with their names. @param {Pane} pane @param {number} line */
function valuesOf({ columns, lines }, line) {
  const { location, cells } = lines[line];
  const values = cells.map((cell, at) => cellText(cell) && `${columns[at].title}: ${cellText(cell)}`);
  return [location, ...values].filter(Boolean).join(" · ");
}

/** @param {ListingView} listing */
export function listingBody({ panes }) {
  const [footnotes, related] = [new Footnotes(), linksBothWays(panes)];
  const values = html("p", { class: "line-values", role: "status" });
  const follow = (/** @type {number} */ pane, /** @type {number} */ line) => {
    for (const lit of element.querySelectorAll(".linked, .chosen")) lit.classList.remove("linked", "chosen");
    rows[pane][line].classList.add("chosen");
    values.textContent = valuesOf(panes[pane], line);
    for (const [toPane, toLine] of related[pane][line]) rows[toPane][toLine].classList.add("linked");
    panes.forEach((other, position) => {
      const linked = related[pane][line].filter(([toPane]) => toPane === position).map(([, toLine]) => toLine);
      if (position !== pane && linked.length) centerInPane(rows[position][hottestLine(other, linked)]);
    });
  };
  const goTo = (/** @type {number} */ pane, /** @type {number} */ line) => {
    follow(pane, line);
    centerInPane(rows[pane][line]);
  };
  /** A line points to those of its own pane that it refers to. @param {number} pane @param {number} line */
  const arrows = (pane, line) => {
    const { lines } = panes[pane];
    const targets = lines[line].links.filter(([toPane]) => toPane === pane).map(([, toLine]) => toLine);
    const arrow = (/** @type {number} */ to) =>
      button(`${to < line ? "↑" : "↓"}${lines[to].location}`, () => goTo(pane, to), {
        class: "link points",
        title: lines[to].text,
      });
    const more = targets.length - MOST_ARROWS;
    return [...targets.slice(0, MOST_ARROWS).map(arrow), more > 0 && ` +${more}`];
  };
  const rows = panes.map(({ lines, columns }, pane) =>
    lines.map(({ location, text, heat, cells }, line) => {
      const where = location && button(location, () => follow(pane, line), { class: "link" });
      const code = html("td", { class: location ? "code" : "code heading" }, text, arrows(pane, line));
      // The root keeps lines with a few samples visible beside one that has most.
      code.style.setProperty("--heat", `${Math.sqrt(heat ?? 0)}`);
      const [first, ...others] = cells.map((cell, at) => tableCell(cell, columns[at], footnotes));
      const row = html("tr", {}, html("td", { class: "id" }, where), first, code, others);
      row.addEventListener("click", ({ target }) => target instanceof HTMLButtonElement || follow(pane, line));
      return row;
    }),
  );
  const element = html(
    "div",
    { class: "panes" },
    panes.map((pane, position) => paneElement(pane, rows[position])),
  );
  const last = panes.at(-1);
  if (!last?.lines.some(({ heat }) => heat)) return [element, values, footnotes.element];
  requestAnimationFrame(() => goTo(panes.length - 1, hottestLine(last, [...last.lines.keys()])));
  const scale = html("p", { class: "note" }, "Cold", html("span", { class: "heat-scale" }), "the pane's hottest line");
  return [scale, element, values, footnotes.element];
}
