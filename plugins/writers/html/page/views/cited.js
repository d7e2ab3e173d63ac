// The numbers that a finding cites. Each unfolds to its formula and inputs, and a change is a row of before and after.

import { button, html } from "../elements.js";
import { recallSwitch, remember } from "../frame/memory.js";
import { scaledTogether } from "../units.js";
import { caveatOf, cellText, numberIn, quantity, short } from "../wording.js";
import { readingEntry } from "./cells.js";

/** @param {Explained} explained */
function derivation({ name, about, better, formula, terms, values }) {
  const term = (/** @type {Term} */ { name, formula }, /** @type {number} */ at) => {
    const value = values && (caveatOf(values[at]) || cellText(values[at]));
    return (formula || value) && html("li", {}, [name, formula, value].filter(Boolean).join(" = "));
  };
  const direction = better && ` ${better === "higher" ? "Higher" : "Lower"} is better.`;
  return html(
    "dd",
    { class: "derivation" },
    html("p", {}, about, direction),
    html("code", {}, formula ? `${name} = ${formula}` : name),
    html("ul", {}, terms.map(term)),
    values && terms.length > 0 && html("p", {}, "Each input is its mean over the dispatches."),
  );
}

/** An analysis's own number is defined by its table, and its inputs are in its row. @param {CitedRow} origin */
function tableDerivation({ grid, row }) {
  const cells = row ? grid.cells[grid.rows.indexOf(row)] : [];
  const input = (/** @type {Cell} */ cell, /** @type {number} */ at) => {
    const { title, unit } = grid.columns[at];
    const scaled = scaledTogether([cell], unit ?? row?.unit ?? null);
    const value = caveatOf(cell) || (cellText(cell) && quantity({ cell: scaled.cells[0], unit: scaled.unit }));
    return value && html("li", {}, `${title} = ${value}`);
  };
  // A note that begins with a row's name defines that row alone.
  const isOfOtherRow = (/** @type {string} */ note) =>
    grid.rows.some((other) => other !== row && note.startsWith(`${other.name}: `));
  const notes = grid.notes.filter((note) => !isOfOtherRow(note));
  return html(
    "dd",
    { class: "derivation" },
    html("p", {}, [row?.metric?.about, ...notes].filter(Boolean).join(" ")),
    html("code", {}, row ? `${grid.title}: ${row.name}` : grid.title),
    html("ul", {}, cells.map(input)),
  );
}

/** @param {Evidence} evidence @param {CitedRow | null} origin @param {string} key */
function citedEntry(evidence, origin, key) {
  const entry = readingEntry(evidence, origin?.address ?? null);
  const explanation = evidence.explained ? derivation(evidence.explained) : origin && tableDerivation(origin);
  if (!explanation) return entry;
  const show = (/** @type {boolean} */ open) => {
    explanation.hidden = !open;
    control.ariaExpanded = `${open}`;
  };
  const flip = () => {
    show(Boolean(explanation.hidden));
    remember(key, !explanation.hidden || null);
  };
  const control = button("?", flip, { class: "why", "aria-label": `Explain ${evidence.label}` });
  show(recallSwitch(key, false));
  entry.querySelector("dt")?.append(control);
  entry.append(explanation);
  return entry;
}

/** Empty where neither direction is better. @param {Evidence} before @param {Evidence} after */
function changeVerdict(before, after) {
  const rise = Number(numberIn(after.cell)) - Number(numberIn(before.cell));
  const better = after.explained?.better ?? (after.change?.isTime ? "lower" : null);
  if (!better || !rise || numberIn(before.cell) === null || numberIn(after.cell) === null) return "";
  return rise > 0 === (better === "higher") ? "better" : "worse";
}

/** @param {Evidence} before @param {Evidence} after @param {string | null} href */
function changeRow(before, after, href) {
  const { unit, cells } = scaledTogether([before.cell, after.cell], after.unit ?? null);
  const [label, percent] = [before.label.replace(/ was$/, ""), after.change?.percent ?? null];
  const verdict = changeVerdict(before, after);
  const change =
    percent === null
      ? numberIn(before.cell) === 0
        ? "from 0"
        : "N/A"
      : `${percent > 0 ? "+" : ""}${short(Number(percent.toFixed(1)))}%`;
  const title = percent === null ? caveatOf(before.cell) || caveatOf(after.cell) : verdict;
  return html(
    "tr",
    {},
    html("th", { scope: "row", title: after.explained?.about }, href ? html("a", { href }, label) : label),
    cells.map((cell) => html("td", { class: "number" }, unit === "%" ? quantity({ cell, unit }) : cellText(cell))),
    html("td", { class: "unit" }, unit !== "%" && unit),
    html("td", { class: `number ${verdict}`, title }, change),
  );
}

/** Whether a change's leading number got better or worse. @param {FindingView} finding */
export function leadingVerdict({ evidence: [before, after], kernel }) {
  return kernel && after?.change ? changeVerdict(before, after) : "";
}

/** @param {Evidence[]} evidence @param {(CitedRow | null)[]} origins @param {string} key */
export function citedNumbers(evidence, origins, key) {
  const changes = evidence.flatMap((after, at) =>
    after.change ? changeRow(evidence[at - 1], after, (origins[at] ?? origins[at - 1])?.address ?? null) : [],
  );
  const others = evidence.flatMap((it, at) =>
    it.change || evidence[at + 1]?.change ? [] : citedEntry(it, origins[at], `${key}-${at}`),
  );
  const headings = ["", "Before", "After", "", "Change"].map((title) => html("th", { class: "number" }, title));
  return html(
    "div",
    { class: "cited" },
    changes.length > 0 && html("table", {}, html("thead", {}, html("tr", {}, headings)), html("tbody", {}, changes)),
    others.length > 0 && html("dl", {}, others),
  );
}
