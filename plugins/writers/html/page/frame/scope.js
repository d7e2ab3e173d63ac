// Which views a place shows, and in which tab each stands.

import { comparisonViews, kernelViews, viewsOf } from "../data.js";
import { heatMapsOf } from "../charts/heat-map.js";
import { groupBy } from "../elements.js";
import { withOwnDispatches } from "./dispatches.js";
import { SUMMARY_TAB, TABLES_TAB } from "./place.js";

/** A selection's findings are gathered from this many of its kernels' own views. */
const KERNELS_WITH_FINDINGS = 20;

/** It shows kernels side by side, so it is narrowed to a selection and not replaced. @param {View} view */
export function spansKernels(view) {
  if (view.kind === "timeline" || (view.kind === "table" && view.bars)) return true;
  if (view.kind === "table" || view.kind === "tree") return view.rows.some((row) => row.kernel);
  if (view.kind === "scatter") return view.points.some((point) => point.kernel);
  return view.kind === "series" && view.curves.some((curve) => curve.kernel);
}

/** @param {number} workload @param {number[]} kernels @param {View[]} ofAll */
function findingsAbout(workload, kernels, ofAll) {
  const own = kernels.slice(0, KERNELS_WITH_FINDINGS).flatMap((rank) => kernelViews(workload, rank) ?? []);
  const findings = [...ofAll, ...own].filter((view) => view.kind === "finding");
  const isRelevant = (/** @type {FindingView} */ view) =>
    view.kernel ? kernels.includes(view.kernel.rank) : own.includes(view) || view.category === "data-warning";
  const alike = groupBy(findings.filter(isRelevant), ({ rule, title, kernel }) => `${rule} ${kernel?.rank} ${title}`);
  return [...alike.values()].map(([first]) => first);
}

/** @param {Pick<Place, "workload" | "kernels" | "focus">} place @returns {View[]} */
export function viewsAt({ workload, kernels, focus }) {
  if (workload === null) return comparisonViews();
  const ofAll = ["views", "timeline", "durations"].flatMap((block) => viewsOf(`${block}-${workload}`));
  if (focus === null) return ofAll;
  const isOfOthers = (/** @type {View} */ view) =>
    view.kind === "timeline" && view.waves && !kernels.includes(view.rank ?? -1);
  const narrowed = ofAll
    .filter((view) => spansKernels(view) && !isOfOthers(view))
    .map((view) => withOwnDispatches(view, workload, kernels));
  const own = (kernelViews(workload, focus) ?? []).filter(
    (view) => view.kind !== "finding" && !narrowed.some(({ id, kind }) => id === view.id && kind === view.kind),
  );
  const order = new Map([...ofAll.entries()].reverse().map(([position, { id }]) => [id, position]));
  const rank = (/** @type {View} */ { id }) => order.get(id) ?? ofAll.length;
  return [...narrowed, ...own, ...findingsAbout(workload, kernels, ofAll)].sort((a, b) => rank(a) - rank(b));
}

const isPlainTable = (/** @type {View} */ view) => view.kind === "table" && !view.bars;

/** A section with more than tables has a tab of its own. @param {Place} place @returns {Map<string, View[]>} */
export function tabsAt(place) {
  const views = viewsAt(place);
  const ranking = views.find((view) => view.kind === "table" && !view.summary && view.rows.some((row) => row.kernel));
  /** @type {Map<string, View[]>} */
  const tabs = new Map([[SUMMARY_TAB, [...views.filter((view) => view.summary), ...(ranking ? [ranking] : [])]]]);
  for (const [section, ofSection] of groupBy(views, (view) => view.section || "Other")) {
    const isOwn = (/** @type {View} */ view) => !view.summary || (view.kind === "table" && view.bars);
    const own = [...heatMapsOf(ofSection), ...ofSection.filter(isOwn)];
    const figures = own.filter((view) => !isPlainTable(view) && view.kind !== "finding");
    if (!own.length || (place.workload !== null && own.every(isPlainTable))) continue;
    figures.sort((a, b) => Number(b.kind === "timeline") - Number(a.kind === "timeline"));
    const rest = own.filter((view) => !figures.some((figure) => figure === view));
    tabs.set(section, [...(tabs.get(section) ?? []), ...figures, ...rest]);
  }
  const tables = views.filter((view) => view.kind === "table" || view.kind === "tree");
  return tabs.set(TABLES_TAB, tables);
}
