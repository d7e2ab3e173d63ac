// Finds the row that a finding's evidence was read from.

import { kernelViews } from "../data.js";
import { TABLES_TAB, addressOf } from "./place.js";
import { viewsAt } from "./scope.js";

/** A kernel's value is never looked up in the tables of all kernels. @param {FindingView} finding @param {Place} place */
function placeOfEvidence({ kernel }, place) {
  if (place.workload === null) return place;
  if (!kernel) return { ...place, kernels: [], focus: null };
  const kernels = place.kernels.includes(kernel.rank) ? place.kernels : [kernel.rank];
  return kernelViews(place.workload, kernel.rank) && { ...place, kernels, focus: kernel.rank };
}

/** For each piece of evidence, where it was read, or null. @param {FindingView} finding @param {Place} place @returns {(CitedRow | null)[]} */
export function evidenceOrigins(finding, place) {
  const target = placeOfEvidence(finding, place);
  const grids = (target ? viewsAt(target) : []).filter((view) => view.kind === "table" || view.kind === "tree");
  // Across workloads a row's id comes once for each kernel, in a table whose id ends in the kernel's rank.
  const isOwn = (/** @type {Grid} */ { id, section }) =>
    place.workload !== null ||
    (section === finding.section && (!finding.kernel || id.endsWith(`.${finding.kernel.rank}`)));
  const rows = grids.filter(isOwn).flatMap((grid) => grid.rows.map((row) => ({ table: grid.id, row, grid })));
  /** In a table of kernels the metrics are the columns. @param {string} metric */
  const inColumn = (metric) =>
    rows.find(
      ({ row, grid }) =>
        row.kernel && row.kernel.rank === finding.kernel?.rank && grid.columns.some((it) => it.metric?.name === metric),
    );
  return finding.evidence.map(({ row: id, metric }) => {
    const found =
      rows.find(({ row }) => (id === null ? metric && row.metric?.name === metric : row.id === id)) ??
      rows.find(({ table, row }) => `${table}.${row.id}` === id) ??
      rows.find(({ table }) => table === id) ??
      (metric ? inColumn(metric) : undefined);
    if (!target || !found?.row.id) return null;
    const address = addressOf(target, { tab: TABLES_TAB, table: found.table, row: found.row.id, search: "" });
    return { address, grid: found.grid, row: found.table === id ? null : found.row };
  });
}
