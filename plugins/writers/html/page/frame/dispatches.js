// The dispatch list of selected kernels. The host's own holds only the run's first few dispatches.

import { kernelAt, viewsOf } from "../data.js";

const DISPATCH_LIST = "0.2";

/** Any other view is left as it is. @param {View} view @param {number} workload @param {number[]} kernels @returns {View} */
export function withOwnDispatches(view, workload, kernels) {
  if (view.kind !== "table" || view.id !== DISPATCH_LIST) return view;
  const selected = new Set(kernels);
  const isSelected = (/** @type {Row | Curve} */ { kernel }) => kernel !== null && selected.has(kernel.rank);
  const count = kernels.reduce((sum, rank) => sum + (kernelAt(workload, rank)?.count ?? 0), 0);
  const [durations] = viewsOf(`durations-${workload}`);
  if (view.rows.filter(isSelected).length >= count || durations?.kind !== "series") return view;

  const dots = durations.curves.filter(isSelected).flatMap(({ label, kernel, x, y, dispatches = [] }) =>
    dispatches.map((id, at) => ({
      row: { id, name: label, kernel, metric: null, unit: null },
      values: [x[at], y[at]],
    })),
  );
  if (!dots.length) return view;
  dots.sort((a, b) => a.values[0] - b.values[0]);
  const note = `${dots.length} of ${count} dispatches: those that the Durations tab draws. --list-stats lists all.`;
  return {
    ...view,
    notes: dots.length < count ? [note] : [],
    columns: [durations.x, durations.y].map(({ title, unit }) => ({ title, unit, role: "value", metric: null })),
    rows: dots.map(({ row }) => row),
    cells: dots.map(({ values: [x, y] }) => [durations.x.unit ? x.toFixed(3) : `${x}`, `${y}`]),
  };
}
