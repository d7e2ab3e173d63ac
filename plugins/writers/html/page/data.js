// Reads the embedded blocks of JSON, each when it is first needed.

/** @param {string} id @returns {unknown[]} */
function parseBlock(id) {
  return JSON.parse(document.getElementById(id)?.textContent ?? "[]");
}

const pool = parseBlock("pool");
/** @type {Map<number, unknown>} */
const resolvedEntries = new Map();

/** Replaces each `{"$": position}` by that entry of the pool. @param {any} value @returns {any} */
function resolve(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(resolve);
  const own = Object.keys(value).filter((key) => key !== "$");
  for (const key of own) value[key] = resolve(value[key]);
  if (!("$" in value)) return value;
  if (!resolvedEntries.has(value.$)) resolvedEntries.set(value.$, resolve(pool[value.$]));
  const shared = resolvedEntries.get(value.$);
  return own.length ? Object.assign(value, shared) : shared;
}

/** @type {Profile} */
export const profile = resolve(parseBlock("report")[0]);

/** @type {Map<string, View[]>} */
const viewsByBlock = new Map();

/** A block's views, with the pages of a long table joined. @param {string} id */
export function viewsOf(id) {
  let views = viewsByBlock.get(id);
  if (views) return views;
  viewsByBlock.set(id, (views = []));
  for (const view of /** @type {View[]} */ (resolve(parseBlock(id)))) {
    const last = views.at(-1);
    if (view.kind === "table" && view.continued && last?.kind === "table") {
      last.rows = last.rows.concat(view.rows);
      last.cells = last.cells.concat(view.cells);
      last.notes = [...new Set([...last.notes, ...view.notes])];
    } else {
      views.push(view);
    }
  }
  return views;
}

/** Null if the report was written without them. @param {number} workload @param {number} rank */
export function kernelViews(workload, rank) {
  const id = `views-${workload}-${rank}`;
  return document.getElementById(id) ? viewsOf(id) : null;
}

/** The views that span the workloads, with each chart of a move from the baseline unless they have their own. */
export function comparisonViews() {
  const spanning = viewsOf("views-session");
  if (spanning.some((view) => view.kind === "scatter")) return spanning;
  const moves = profile.workloads.flatMap(({ path }, index) => {
    const charts = (index ? viewsOf(`views-${index}`) : []).filter((view) => view.kind === "scatter");
    const moved = charts.filter(({ points }) => points.some((point) => point.cameFrom));
    return moved.map((chart) => ({ ...chart, title: `${chart.title}: ${path}` }));
  });
  return [...spanning, ...moves];
}

const kernelsByRank = profile.workloads.map(({ kernels }) => new Map(kernels.map((kernel) => [kernel.rank, kernel])));

/** @param {number | null} workload @param {number | null} rank */
export function kernelAt(workload, rank) {
  return workload === null || rank === null ? undefined : kernelsByRank[workload].get(rank);
}

/**
 * The kernel behind a link. A view that spans workloads does not say whose kernel it means: the last that fits is taken.
 * @param {KernelLink} link @param {number | null} shown
 */
export function linkedKernel(link, shown) {
  const candidates = shown === null ? [...profile.workloads.keys()].reverse() : [shown];
  for (const workload of candidates) {
    const kernel = kernelAt(workload, link.rank);
    if (kernel && (shown !== null || kernel.shortName === link.shortName)) return { workload, kernel };
  }
  return undefined;
}

/** The kernels of another workload that have the same names. Lone kernels stand for each other. @param {Place} place @param {number | null} other */
export function sameKernelsIn({ workload, kernels }, other) {
  if (workload === null || other === null) return [];
  const [own, theirs] = [workload, other].map((index) => profile.workloads[index].kernels);
  const ranks = new Map(theirs.map(({ name, rank }) => [name, rank]));
  if (own.length === 1 && theirs.length === 1) ranks.set(own[0].name, theirs[0].rank);
  return kernels.flatMap((rank) => ranks.get(kernelAt(workload, rank)?.name ?? "") ?? []);
}

/** The folders that all workloads' paths begin with. */
const sharedFolders = profile.workloads.reduce((shared, { path }) => {
  while (shared && (!path.startsWith(shared) || path === shared)) shared = shared.replace(/[^/]*\/?$/, "");
  return shared;
}, profile.workloads[0]?.path ?? "");

/** Of the paths of several workloads, it keeps what tells them apart. @param {string} text */
export function withShortPaths(text) {
  if (profile.workloads.length < 2) return text;
  return profile.workloads.reduce(
    (text, { path }) => text.replaceAll(path, () => path.slice(sharedFolders.length)),
    text,
  );
}

/** Its kernels were compiled, and not run. @param {number | null} workload */
export function isNeverRun(workload) {
  return workload !== null && profile.workloads[workload].dispatchCount === 0;
}
