// Tables and trees: search, sort, fold, and each metric's explanation.

import { button, html } from "../elements.js";
import { recallSwitch, remember } from "../frame/memory.js";
import { scaledGrid } from "../units.js";
import { cellText, counted, cut, inWords, matcher, numberIn, partsOf, withUnit } from "../wording.js";
import { ancestors, childrenOf, depthFirst, smallBranches } from "./branches.js";
import { Footnotes, kernelName, tableCell } from "./cells.js";

const ROWS_AT_FIRST = 40;
const MORE_ROWS = 500;
const TREE_ROWS_AT_FIRST = 60;
const STATE_WORDS = { neutral: "", active: "Yes", inactive: "No", unknown: "Unknown" };

/** It has no value but peaks, because its counters are missing. @param {TableView} table */
export function isUncollected({ columns, cells }) {
  const measured = cells.flatMap((row) =>
    row.filter((_, at) => columns[at].role !== "label" && !/^peak/i.test(columns[at].title)),
  );
  return (
    measured.some((cell) => partsOf(cell).uncollected) &&
    measured.every((cell) => cell === null || partsOf(cell).missing)
  );
}

/** The positions of the rows that fit the search and the selection. @param {TableView | TreeView} grid @param {Place} place */
export function rowsOnShow(grid, place) {
  const [matches, selected] = [matcher(place.search), new Set(place.kernels)];
  const words = (/** @type {{metric: Metric | null}} */ { metric }) => `${metric?.name ?? ""} ${metric?.about ?? ""}`;
  const heading = `${grid.title} ${grid.columns.map((column) => (column.metric ? `${column.title} ${words(column)}` : "")).join(" ")}`;
  const shown = new Set();
  // Of a tree with kernels, only the branches that lead to the selected ones stay.
  const leadsToKernels = grid.kind === "tree" && grid.rows.some((row) => row.kernel);
  grid.rows.forEach((row, position) => {
    if (selected.size && (row.kernel ? !selected.has(row.kernel.rank) : leadsToKernels)) return;
    if (place.search && !matches(`${heading} ${row.id} ${row.name} ${words(row)}`)) return;
    for (
      let at = /** @type {number | null} */ (position);
      at !== null;
      at = grid.kind === "tree" ? grid.nodes[at].parent : null
    )
      shown.add(at);
  });
  return (grid.kind === "tree" ? depthFirst(grid, null) : [...grid.rows.keys()]).filter((position) =>
    shown.has(position),
  );
}

/** @param {Metric} metric */
function explanation({ name, about, better }) {
  const direction = better ? ` ${better === "higher" ? "Higher" : "Lower"} is better.` : "";
  return html("div", { class: "about" }, `${about}${direction} `, html("code", {}, name));
}

/** @param {Row} row @param {Place} place @param {string} key @param {boolean} isTarget */
function rowName({ name, metric, kernel }, place, key, isTarget) {
  if (kernel) return [kernelName(kernel, place, name)];
  if (!metric) return [html("span", { title: cut(name) !== name && name }, cut(name))];
  let open = recallSwitch(key, isTarget);
  const flip = () => {
    control.ariaExpanded = `${(open = !open)}`;
    remember(key, open === isTarget ? null : open);
  };
  const control = button(name, flip, { class: "metric", title: metric.about, "aria-expanded": `${open}` });
  return [control, explanation(metric)];
}

/** An id that only spells the name as a key tells the reader nothing. @param {Row} row */
function hasOwnId({ id, name }) {
  return id !== "" && inWords(id).toLowerCase() !== name.toLowerCase();
}

/** Rows without a value come last, whichever way the others run. @param {Cell} a @param {Cell} b @param {number} sign */
function compareCells(a, b, sign) {
  const [x, y] = [numberIn(a), numberIn(b)];
  if (x !== null && y !== null) return sign * (x - y);
  return x === y ? sign * cellText(a).localeCompare(cellText(b)) : Number(x === null) - Number(y === null);
}

/** @template {Grid} T @param {T} grid @returns {T} */
function withoutBlankColumns(grid) {
  const isUsed = grid.columns.map((_, at) => !grid.rows.length || grid.cells.some((cells) => cells[at] !== null));
  const used = (/** @type {unknown} */ _, /** @type {number} */ at) => isUsed[at];
  return { ...grid, columns: grid.columns.filter(used), cells: grid.cells.map((cells) => cells.filter(used)) };
}

/** @param {TableView | TreeView} view @param {Place} place */
export function gridBody(view, place) {
  const grid = scaledGrid(withoutBlankColumns(view));
  const tree = grid.kind === "tree" ? grid : null;
  const positions = rowsOnShow(grid, place);
  const hasUnits = grid.rows.some((row) => row.unit);
  // The kernels of a call tree are a few leaves, whose numbers are not worth a column.
  const hasIds = grid.rows.some((row) => hasOwnId(row) && !(tree && row.kernel));
  const [footnotes, body] = [new Footnotes(), html("tbody")];
  const hasStates = tree?.nodes.some(({ state }) => state !== "neutral");
  /** @type {Set<number>} */
  const folded =
    tree?.shares && positions.length === tree.nodes.length ? smallBranches(tree, TREE_ROWS_AT_FIRST) : new Set();
  const unfolded = () => positions.filter((at) => !tree || !ancestors(tree, at).some((above) => folded.has(above)));
  let order = unfolded();
  let length = Math.max(
    tree ? MORE_ROWS : ROWS_AT_FIRST,
    order.findIndex((at) => place.row && grid.rows[at].id === place.row) + 5,
  );

  /** @param {TreeView} tree @param {number} position */
  const branch = (tree, position) => {
    const fold = () => {
      if (!folded.delete(position)) folded.add(position);
      order = unfolded();
      body.replaceChildren();
      showRows(length);
      body.rows[order.indexOf(position)].querySelector("button")?.focus();
    };
    const attributes = {
      class: "fold",
      "aria-expanded": `${!folded.has(position)}`,
      "aria-label": `Branch of ${tree.rows[position].name}`,
    };
    return childrenOf(tree, position).length ? button("", fold, attributes) : html("span", { class: "fold" });
  };
  const tableRow = (/** @type {number} */ position) => {
    const [row, state] = [grid.rows[position], hasStates ? tree?.nodes[position].state : undefined];
    const isTarget = grid.id === place.table && row.id === place.row;
    const name = html(
      "th",
      { scope: "row" },
      tree && branch(tree, position),
      rowName(row, place, `row-${row.id}`, isTarget),
    );
    if (tree) name.style.setProperty("--depth", `${ancestors(tree, position).length}`);
    return html(
      "tr",
      { class: `${isTarget ? "target" : ""} ${state ?? ""}`, tabindex: isTarget && -1, "data-row": row.id },
      hasIds && html("td", { class: "id" }, row.id),
      name,
      state && html("td", {}, STATE_WORDS[state] && html("span", { class: `badge ${state}` }, STATE_WORDS[state])),
      grid.cells[position].map((cell, at) => tableCell(cell, grid.columns[at], footnotes)),
      hasUnits && html("td", { class: "unit" }, row.unit),
    );
  };
  const more = button("", () => showRows((length += MORE_ROWS)), { class: "more" });
  const showRows = (/** @type {number} */ count) => {
    for (const position of order.slice(body.rows.length, count)) body.append(tableRow(position));
    const left = order.length - body.rows.length;
    Object.assign(more, {
      hidden: !left,
      textContent: `Show ${left > MORE_ROWS ? `${MORE_ROWS} of ` : ""}${counted(left, "more row")}`,
    });
  };

  /** @param {Column} column @param {number} at */
  const columnHeading = (column, at) => {
    const isText = column.role === "label" || grid.cells.some((cells) => partsOf(cells[at]).text !== undefined);
    const heading = html("th", { scope: "col", class: isText ? "" : "number", title: column.metric?.about });
    const sort = () => {
      const next = { none: "descending", descending: "ascending" }[heading.ariaSort ?? "none"] ?? null;
      headings.forEach((other) => (other.ariaSort = other === heading ? next : null));
      const compare = (/** @type {number} */ a, /** @type {number} */ b) =>
        compareCells(grid.cells[a][at], grid.cells[b][at], next === "ascending" ? 1 : -1);
      order = next ? [...positions].sort(compare) : positions;
      body.replaceChildren();
      showRows(length);
    };
    const title = withUnit(column.title, column.unit);
    heading.append(tree ? title : button(title, sort));
    return heading;
  };
  const headings = grid.columns.map(columnHeading);
  const plain = (/** @type {string} */ title, /** @type {string} */ kind = "") =>
    html("th", { scope: "col", class: kind }, title);
  const head = html(
    "tr",
    {},
    hasIds && plain("Id", "id"),
    plain(grid.nameTitle, "name"),
    hasStates && plain("Applies"),
    headings,
    hasUnits && plain("Unit", "unit"),
  );
  showRows(length);

  const ofColumns = new Map(grid.columns.flatMap(({ metric }) => (metric ? [[metric.name, metric]] : [])));
  const table = html(
    "div",
    { class: "scroller" },
    html("table", { class: hasUnits && "with-units" }, html("thead", {}, head), body),
  );
  const isEmptied = grid.rows.length > 0 && !positions.length;
  return [
    isEmptied ? html("p", { class: "note" }, "It has no row for the selected kernels.") : table,
    more,
    ...[...ofColumns.values()].map(explanation),
    footnotes.element,
  ];
}
