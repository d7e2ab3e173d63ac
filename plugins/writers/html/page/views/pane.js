// One text of a listing: its lines, and beside them a map of where the hot and the marked ones are.

import { button, html, svg } from "../elements.js";
import { cellText, numberIn, partsOf, withUnit } from "../wording.js";
import { tableCell } from "./cells.js";

/** @import { Footnotes } from "./cells.js" */

const MOST_ARROWS = 4;
/** A shorter text is in sight as a whole, and needs no map. */
const SHORTEST_MAPPED = 28;
/** Of a listing's width, the last pane takes this much beside one other. */
const LAST_PANE_SHARE = 0.58;
/** In pixels: what a pane's text needs, or else the names of its files, and about what a column of values takes. */
const [ROOM_FOR_TEXT, ROOM_FOR_FILE, ROOM_FOR_COLUMN] = [330, 250, 70];

/** The root keeps lines with little heat visible beside one that has most. @param {ListingLine} line */
const shadeOf = ({ heat }) => Math.sqrt(heat ?? 0);

/** @param {string} path @param {number} parts */
function endOfPath(path, parts) {
  const all = path.split("/");
  return all.length > parts + 1 ? `…/${all.slice(-parts).join("/")}` : path;
}

/** A source that was not saved has only its lines' numbers. @param {Pane} pane */
function hasTexts({ lines }) {
  return lines.some(({ location, text }) => location && text);
}

/** The name of the file and the number in a location such as `src/a.hip:7`. @param {string} location */
function partsOfLocation(location) {
  const [, file, number] = location.match(/([^/]*):(\d+)$/) ?? [];
  return { file, number };
}

/** The file that all lines are of, if no heading names it. @param {Pane} pane */
function onlyFileOf({ lines }) {
  const files = new Set(lines.map(({ location }) => partsOfLocation(location).file).filter(Boolean));
  return files.size === 1 && lines[0].location ? [...files][0] : undefined;
}

/** Under its file's name, a line that has a text needs only its number. @param {Pane} pane */
function shortLocations(pane) {
  const hasText = hasTexts(pane);
  let isUnderName = Boolean(onlyFileOf(pane));
  return pane.lines.map(({ location }) => {
    isUnderName ||= !location;
    const { file, number } = partsOfLocation(location);
    if (!number || !isUnderName) return location === "?" ? "" : location;
    return hasText ? number : `${file}:${number}`;
  });
}

/** From 0 to 1: how closely a column's numbers follow the lines' heat. @param {Pane} pane @param {number} column */
function likenessToHeat({ lines }, column) {
  const pairs = lines.map(({ heat, cells }) => [heat ?? 0, numberIn(cells[column]) ?? 0]);
  const product = (/** @type {number} */ a, /** @type {number} */ b) =>
    pairs.reduce((sum, it) => sum + it[a] * it[b], 0);
  return product(0, 1) / Math.sqrt(product(0, 0) * product(1, 1)) || 0;
}

/** It is blank, or it only spells out where the arrows point. @param {Pane} pane @param {number} position @param {number} column */
function addsNothing({ lines }, position, column) {
  return lines.every(({ cells, links }) => {
    const [text, target] = [cellText(cells[column]), links.find(([to]) => to === position)];
    return !text || (target && partsOf(cells[column]).text?.split(" ")[0] === lines[target[1]].location);
  });
}

/** The last pane shows all. The others give way to their text, and keep those that explain their heat. @param {Pane[]} panes @param {number} position @param {number} width */
function columnsInSight(panes, position, width) {
  const pane = panes[position];
  const used = [...pane.columns.keys()].filter((at) => !addsNothing(pane, position, at));
  if (position === panes.length - 1) return used;
  const room = (width * (1 - LAST_PANE_SHARE)) / (panes.length - 1) - (hasTexts(pane) ? ROOM_FOR_TEXT : ROOM_FOR_FILE);
  const numeric = used.filter((at) => pane.columns[at].role !== "label");
  numeric.sort((a, b) => likenessToHeat(pane, b) - likenessToHeat(pane, a));
  return numeric.slice(0, Math.max(1, Math.floor(room / ROOM_FOR_COLUMN))).sort((a, b) => a - b);
}

export class ListingPane {
  #rows;
  #marks = svg("path", { class: "marks" });

  /**
   * @param {Pane[]} panes @param {number} position @param {number} width @param {Footnotes} footnotes
   * @param {{choose: (line: number) => void, goTo: (line: number) => void}} actions
   */
  constructor(panes, position, width, footnotes, { choose, goTo }) {
    const pane = panes[position];
    const { title, columns, lines } = pane;
    const [shown, locations] = [columnsInSight(panes, position, width), shortLocations(pane)];
    /** A line points to those of its own pane that it refers to. @param {number} line */
    const arrows = (line) => {
      const targets = lines[line].links.filter(([to]) => to === position).map(([, to]) => to);
      const arrow = (/** @type {number} */ to) =>
        button(`${to < line ? "↑" : "↓"}${locations[to]}`, () => goTo(to), {
          class: "link points",
          title: lines[to].text,
          tabindex: -1,
        });
      const more = targets.length - MOST_ARROWS;
      return [...targets.slice(0, MOST_ARROWS).map(arrow), more > 0 && ` +${more}`];
    };
    this.#rows = lines.map((line, at) => {
      const { location, text, cells } = line;
      if (!location && !cells.some(cellText)) {
        const words = text.includes(" ") ? text : endOfPath(text, 2);
        return html("tr", {}, html("td", { class: "code heading", colspan: shown.length + 2, title: text }, words));
      }
      const code = html("td", { class: "code", title: position < panes.length - 1 && text.trim() }, text, arrows(at));
      code.style.setProperty("--heat", `${shadeOf(line)}`);
      const [first, ...others] = shown.map((column) => tableCell(cells[column], columns[column], footnotes));
      return html("tr", {}, html("td", { class: "id", title: location }, locations[at]), first, code, others);
    });
    const [first, ...others] = shown.map((at) => {
      const { role, title, unit, metric } = columns[at];
      return html("th", { class: role === "label" ? "" : "number", title: metric?.about }, withUnit(title, unit));
    });
    const body = html("tbody", {}, this.#rows);
    body.addEventListener("click", ({ target }) => {
      const row = target instanceof Element && !target.closest("button") && target.closest("tr");
      if (row) choose(row.sectionRowIndex);
    });
    const head = html(
      "thead",
      {},
      html("tr", {}, html("th"), first, html("th", {}, (hasTexts(pane) && onlyFileOf(pane)) || title), others),
    );
    const label = `${title}. The arrow keys step through its lines, and go to the other panes.`;
    const attributes = { class: "pane", tabindex: 0, role: "region", "aria-label": label };
    this.scroller = html("div", attributes, html("table", {}, head, body));
    const map = lines.length >= SHORTEST_MAPPED && this.#map(lines);
    this.element = html("div", { class: "pane-frame" }, this.scroller, map);
    if (position === panes.length - 1) this.element.style.flexGrow = `${LAST_PANE_SHARE / (1 - LAST_PANE_SHARE)}`;
  }

  /** @param {ListingLine[]} lines */
  #map(lines) {
    const hot = [...lines.entries()].filter(([, line]) => shadeOf(line) >= 0.1);
    const strokes = hot
      .sort(([, a], [, b]) => shadeOf(a) - shadeOf(b))
      .map(([at, line]) => svg("path", { d: `M1 ${at + 0.5}h2`, "stroke-opacity": shadeOf(line).toFixed(2) }));
    const attributes = { class: "line-map", viewBox: `0 0 3 ${lines.length}`, preserveAspectRatio: "none" };
    const map = svg("svg", { ...attributes, "aria-hidden": "true" }, strokes, this.#marks);
    map.addEventListener("click", ({ clientY }) => {
      const { top, height } = map.getBoundingClientRect();
      this.center(Math.min(lines.length - 1, Math.floor((lines.length * (clientY - top)) / height)));
    });
    return map;
  }

  /** @param {number} chosen -1 for none. @param {number[]} linked */
  mark(chosen, linked) {
    for (const row of this.scroller.querySelectorAll(".linked, .chosen")) row.classList.remove("linked", "chosen");
    this.#rows[chosen]?.classList.add("chosen");
    for (const line of linked) this.#rows[line].classList.add("linked");
    const all = chosen < 0 ? linked : [chosen, ...linked];
    this.#marks.setAttribute("d", all.map((line) => `M0 ${line + 0.5}h1.2`).join(""));
  }

  /** Scrolls the pane, and not the page. @param {number} line */
  center(line) {
    this.scroller.scrollTop = this.#rows[line].offsetTop - this.scroller.clientHeight / 2;
  }
}
