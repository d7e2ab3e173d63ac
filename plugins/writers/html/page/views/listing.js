// Texts side by side, such as source and instructions. A line marks the lines that are linked with it.

import { button, html } from "../elements.js";
import { recallNumbers, remember } from "../frame/memory.js";
import { cellText, counted, fingerprint, quantity } from "../wording.js";
import { Footnotes } from "./cells.js";
import { ListingPane } from "./pane.js";

const LISTING_HINT = "Click a line to mark the lines that belong to it.";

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

/** All values of a line, with their names. @param {Pane} pane @param {number} line */
function valuesOf({ columns, lines }, line) {
  const { location, cells } = lines[line];
  const values = cells.map(
    (cell, at) => cellText(cell) && `${columns[at].title}: ${quantity({ cell, unit: columns[at].unit })}`,
  );
  return [location !== "?" && location, ...values].filter(Boolean).join(" · ");
}

/** Under this name, the address holds the chosen line. @param {ListingView} listing @param {Place} place */
export function listingKey({ id, title }, { workload }) {
  return `${workload}-line-${fingerprint(`${id} ${title}`)}`;
}

class Listing {
  #view;
  #key;
  #related;
  /** @type {XY | undefined} */
  #chosen;
  /** The marked lines of other panes, and the position of the one that was last brought into sight. @type {XY[]} */
  #marked = [];
  #visited = 0;
  #count = html("span", { class: "muted" });
  footnotes = new Footnotes();
  values = html("span", { class: "line-values", role: "status" }, LISTING_HINT);
  stepper = html(
    "span",
    { class: "stepper", hidden: true },
    this.#count,
    button("↑", () => this.#visit(-1), { "aria-label": "Previous marked line" }),
    button("↓", () => this.#visit(1), { "aria-label": "Next marked line" }),
  );

  /** @param {ListingView} view @param {Place} place @param {number} width */
  constructor(view, place, width) {
    this.#view = view;
    this.#key = listingKey(view, place);
    this.#related = linksBothWays(view.panes);
    this.panes = view.panes.map((_, at) => {
      const actions = {
        choose: (/** @type {number} */ line) => this.#choose(at, line),
        goTo: (/** @type {number} */ line) => this.#goTo(at, line),
      };
      const pane = new ListingPane(view.panes, at, width, this.footnotes, actions);
      pane.scroller.addEventListener("keydown", (event) => this.#steer(at, event));
      return pane;
    });
  }

  /** Goes to the line that the address holds, or else to the hottest of the last pane. */
  open() {
    const { panes } = this.#view;
    const [pane, line] = recallNumbers(this.#key, 2) ?? [-1, -1];
    const last = panes.at(-1);
    if (panes[pane]?.lines[line]) this.#goTo(pane, line);
    else if (last?.lines.some(({ heat }) => heat)) {
      this.#goTo(panes.length - 1, hottestLine(last, [...last.lines.keys()]));
      remember(this.#key, null);
    }
  }

  /** @param {number} pane @param {number} line @param {number} other */
  #linked(pane, line, other) {
    const lines = this.#related[pane][line].filter(([to]) => to === other).map(([, toLine]) => toLine);
    return [...new Set(lines)].sort((a, b) => a - b);
  }

  /** @param {number} pane @param {number} line */
  #choose(pane, line) {
    const { panes } = this.#view;
    [this.#chosen, this.#marked] = [[pane, line], []];
    remember(this.#key, this.#chosen);
    this.values.textContent = this.values.title = valuesOf(panes[pane], line);
    this.panes.forEach((other, at) => {
      const linked = this.#linked(pane, line, at);
      other.mark(at === pane ? line : -1, linked);
      if (at === pane || !linked.length) return;
      const hottest = hottestLine(panes[at], linked);
      other.center(hottest);
      this.#visited = this.#marked.length + linked.indexOf(hottest);
      this.#marked = this.#marked.concat(linked.map((it) => [at, it]));
    });
    this.stepper.hidden = this.#marked.length < 2;
    this.#showCount();
  }

  /** @param {number} pane @param {number} line */
  #goTo(pane, line) {
    this.#choose(pane, line);
    this.panes[pane].center(line);
  }

  #showCount() {
    this.#count.textContent = `${this.#visited + 1} of ${counted(this.#marked.length, "marked line")}`;
  }

  /** A compiler scatters the instructions of one line, so not all of them may be in sight. @param {number} step */
  #visit(step) {
    if (!this.#marked.length) return;
    this.#visited = (this.#visited + step + this.#marked.length) % this.#marked.length;
    const [pane, line] = this.#marked[this.#visited];
    this.panes[pane].center(line);
    this.#showCount();
  }

  /** @param {number} pane @param {KeyboardEvent} event */
  #steer(pane, event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { lines } = this.#view.panes[pane];
    const line = this.#chosen?.[0] === pane ? this.#chosen[1] : -1;
    const down = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const other = pane + ({ ArrowRight: 1, ArrowLeft: -1 }[event.key] ?? NaN);
    const visit = { n: 1, p: -1 }[event.key];
    if (down) {
      const next = line < 0 ? (this.#linkedToChosen(pane)[0] ?? 0) : line + down;
      if (lines[next]) this.#goTo(pane, next);
    } else if (this.panes[other]) {
      const linked = this.#linkedToChosen(other);
      if (linked.length) this.#goTo(other, hottestLine(this.#view.panes[other], linked));
      this.panes[other].scroller.focus({ preventScroll: true });
    } else if (visit) this.#visit(visit);
    else return;
    event.preventDefault();
  }

  /** @param {number} pane */
  #linkedToChosen(pane) {
    return this.#chosen && this.#chosen[0] !== pane ? this.#linked(...this.#chosen, pane) : [];
  }
}

/** @param {ListingView} view @param {Place} place @param {number} width */
export function listingBody(view, place, width) {
  const listing = new Listing(view, place, width);
  requestAnimationFrame(() => listing.open());
  const hasHeat = view.panes.some(({ lines }) => lines.some(({ heat }) => heat));
  const scale = html(
    "span",
    { class: "muted" },
    "Cold",
    html("span", { class: "heat-scale" }),
    "the pane's hottest line",
  );
  const panes = listing.panes.map(({ element }) => element);
  return [
    html("div", { class: "actions" }, hasHeat && scale),
    html("div", { class: "toolbar line-bar" }, listing.values, listing.stepper),
    html("div", { class: "panes" }, panes),
    listing.footnotes.element,
  ];
}
