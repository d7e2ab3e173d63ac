// The numbers that a finding cites. Each unfolds to its formula and inputs, and a change is a row of before and after.

import { button, html, prose } from "../elements.js";
import { recallSwitch, remember } from "../frame/memory.js";
import { scaledTogether } from "../units.js";
import { caveatOf, cellText, numberIn, quantity, short } from "../wording.js";
import { readingEntry } from "./cells.js";

/** A change's first number is labelled `Time was`. @param {Evidence} evidence */
function subjectOf({ label }) {
  return label.replace(/ was$/, "");
}

/** Whether a source or a note has the form `LABEL = DERIVATION`, for this evidence. @param {string} text @param {Evidence} evidence */
export function derives(text, evidence) {
  return text.startsWith(`${subjectOf(evidence)} = `);
}

/** A metric's meaning, formula and inputs. @param {Explained} explained @param {(Cell[] | undefined)[]} inputs Those of each number: one, or before and after. */
function formulaOf({ name, about, better, formula, terms }, inputs) {
  const hasInputs = inputs.every(Boolean);
  const term = (/** @type {Term} */ { name, formula }, /** @type {number} */ at) => {
    const values = hasInputs ? inputs.map((cells = []) => caveatOf(cells[at]) || cellText(cells[at])) : [];
    const value = [...new Set(values)].join(" → ");
    return (formula || value) && html("li", {}, [name, formula, value].filter(Boolean).join(" = "));
  };
  const direction = better && ` ${better === "higher" ? "Higher" : "Lower"} is better.`;
  const ofInputs = hasInputs
    ? "Each input is its mean over the dispatches."
    : "The inputs are not shown, because this number is not the mean over all of the kernel's dispatches. " +
      `\`rpc explain ${name}\` shows them for the dispatches that you select.`;
  return [
    html("p", {}, about, direction),
    html("code", {}, formula ? `${name} = ${formula}` : name),
    html("ul", {}, terms.map(term)),
    terms.length > 0 && html("p", {}, prose(ofInputs)),
  ];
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
  return [
    html("p", {}, [row?.metric?.about, ...notes].filter(Boolean).join(" ")),
    html("code", {}, row ? `${grid.title}: ${row.name}` : grid.title),
    html("ul", {}, cells.map(input)),
  ];
}

/** How it comes about. Null if nothing tells. @param {Evidence[]} numbers One, or before and after. @param {FindingView} finding @param {CitedRow | null} cited */
function explanationOf(numbers, { sources, notes }, cited) {
  const derived = [...sources, ...notes].find((text) => derives(text, numbers[0]));
  const explained = numbers.at(-1)?.explained;
  if (derived) return [html("p", {}, prose(derived))];
  const inputs = numbers.map((it) => it.explained?.values);
  return explained ? formulaOf(explained, inputs) : cited && tableDerivation(cited);
}

/** A button that unfolds an element. @param {HTMLElement} element @param {string} label @param {string} key */
function explainButton(element, label, key) {
  const show = (/** @type {boolean} */ open) => {
    element.hidden = !open;
    control.ariaExpanded = `${open}`;
  };
  const flip = () => {
    show(Boolean(element.hidden));
    remember(key, !element.hidden || null);
  };
  const control = button("?", flip, { class: "why", "aria-label": `Explain ${label}` });
  show(recallSwitch(key, false));
  return control;
}

/** @param {Evidence} evidence @param {FindingView} finding @param {CitedRow | null} cited @param {string} key */
function citedEntry(evidence, finding, cited, key) {
  const [entry, explanation] = [readingEntry(evidence, cited?.address), explanationOf([evidence], finding, cited)];
  if (!explanation) return entry;
  const folded = html("dd", { class: "derivation" }, explanation);
  entry.querySelector("dt")?.append(explainButton(folded, evidence.label, key));
  entry.append(folded);
  return entry;
}

/** Empty where neither direction is better. @param {Evidence} before @param {Evidence} after */
function changeVerdict(before, after) {
  const rise = Number(numberIn(after.cell)) - Number(numberIn(before.cell));
  const better = after.explained?.better ?? (after.change?.isTime ? "lower" : null);
  if (!better || !rise || numberIn(before.cell) === null || numberIn(after.cell) === null) return "";
  return rise > 0 === (better === "higher") ? "better" : "worse";
}

/** @param {Evidence} before @param {Evidence} after @param {FindingView} finding @param {CitedRow | null} cited @param {string} key */
function changeRows(before, after, finding, cited, key) {
  const { unit, cells } = scaledTogether([before.cell, after.cell], after.unit ?? null);
  const [label, percent] = [subjectOf(before), after.change?.percent ?? null];
  const verdict = changeVerdict(before, after);
  const change =
    percent === null
      ? numberIn(before.cell) === 0
        ? "from 0"
        : "N/A"
      : `${percent > 0 ? "+" : ""}${short(Number(percent.toFixed(1)))}%`;
  const title = percent === null ? caveatOf(before.cell) || caveatOf(after.cell) : verdict;
  const explanation = explanationOf([before, after], finding, cited);
  const folded =
    explanation && html("tr", {}, html("td", { colspan: 5 }, html("div", { class: "derivation" }, explanation)));
  const row = html(
    "tr",
    {},
    html(
      "th",
      { scope: "row" },
      cited ? html("a", { href: cited.address }, label) : label,
      folded && explainButton(folded, label, key),
    ),
    cells.map((cell) => html("td", { class: "number" }, unit === "%" ? quantity({ cell, unit }) : cellText(cell))),
    html("td", { class: "unit" }, unit !== "%" && unit),
    html("td", { class: `number ${verdict}`, title }, change),
  );
  return folded ? [row, folded] : [row];
}

/** Whether a change's leading number got better or worse. @param {FindingView} finding */
export function leadingVerdict({ evidence: [before, after], kernel, category }) {
  return category === "change" && kernel && after?.change ? changeVerdict(before, after) : "";
}

/** @param {FindingView} finding @param {(CitedRow | null)[]} rows @param {string} key */
export function citedNumbers(finding, rows, key) {
  const { evidence } = finding;
  const changes = evidence.flatMap((after, at) =>
    after.change ? changeRows(evidence[at - 1], after, finding, rows[at] ?? rows[at - 1], `${key}-${at}`) : [],
  );
  const others = evidence.flatMap((it, at) =>
    it.change || evidence[at + 1]?.change ? [] : citedEntry(it, finding, rows[at], `${key}-${at}`),
  );
  const headings = ["", "Before", "After", "", "Change"].map((title) => html("th", { class: "number" }, title));
  return html(
    "div",
    { class: changes.length ? "cited changes" : "cited" },
    changes.length > 0 && html("table", {}, html("thead", {}, html("tr", {}, headings)), html("tbody", {}, changes)),
    others.length > 0 && html("dl", {}, others),
  );
}
