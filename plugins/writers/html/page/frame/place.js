// The place on show, kept in the address's fragment.

import { comparisonViews, kernelAt, profile } from "../data.js";
import { writeMemory } from "./memory.js";

export const SUMMARY_TAB = "Summary";
export const TABLES_TAB = "All Tables";

/** Whether anything spans the workloads. */
export function hasComparison() {
  return comparisonViews().length > 0;
}

/** Whatever the address holds, the place exists. @returns {Place} */
export function currentPlace() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const asked = Number.parseInt(fields.get("workload") ?? "");
  const workload = asked in profile.workloads ? asked : hasComparison() ? null : 0;
  const ranks = (fields.get("kernels") ?? "").split("_").map((rank) => Number.parseInt(rank));
  const kernels = [...new Set(ranks)].filter((rank) => kernelAt(workload, rank));
  const focus = Number.parseInt(fields.get("focus") ?? "");
  return {
    workload,
    kernels,
    focus: kernels.includes(focus) ? focus : (kernels[0] ?? null),
    tab: fields.get("tab") ?? SUMMARY_TAB,
    table: fields.get("table") ?? "",
    row: fields.get("row") ?? "",
    search: fields.get("search") ?? "",
  };
}

/** @param {Place} place @param {Partial<Place>} change */
export function addressOf(place, change) {
  const next = { ...place, table: "", row: "", ...change };
  const fields = Object.entries({ ...next, kernels: next.kernels.join("_") });
  const given = fields.filter(([, value]) => value !== null && value !== "");
  return `#${new URLSearchParams(given.map(([name, value]) => [name, `${value}`]))}`;
}

/** @param {Partial<Place>} change @param {{replace?: boolean}} how Typing replaces the last step of the history. */
export function go(change, { replace = false } = {}) {
  const address = addressOf(currentPlace(), change);
  writeMemory();
  if (replace) location.replace(address);
  else location.assign(address);
}

/** @param {() => void} show */
export function watchPlace(show) {
  addEventListener("hashchange", show);
  addEventListener("click", ({ target }) => target instanceof Element && target.closest("a") && writeMemory(), true);
}

/** Selects a kernel alone, or with `adding` beside the others. A second time undoes it. @param {number} rank @param {boolean} adding */
export function pickKernel(rank, adding) {
  const { kernels } = currentPlace();
  const others = kernels.filter((other) => other !== rank);
  if (kernels.includes(rank) && (adding || !others.length)) go({ kernels: others, focus: null });
  else go({ kernels: adding ? [...others, rank] : [rank], focus: rank });
}
