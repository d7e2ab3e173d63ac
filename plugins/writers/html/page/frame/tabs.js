// The tabs, and the page under the chosen one.

import { isNeverRun, kernelAt, kernelViews, profile, viewsOf, withShortPaths } from "../data.js";
import { button, groupBy, html, part, prose, toggle } from "../elements.js";
import { readingList } from "../views/cells.js";
import { findingGroups } from "../views/finding.js";
import { rowsOnShow } from "../views/table.js";
import { viewCard } from "../views/view.js";
import { counted, cut, inWords } from "../wording.js";
import { workloadsAt } from "./header.js";
import { SUMMARY_TAB, TABLES_TAB, addressOf } from "./place.js";
import { tabsAt } from "./scope.js";

const MOST_CHIPS = 12;
const SYSTEM_INFO = "1.1";

/** @param {string} text @param {boolean} warning */
function notice(text, warning = false) {
  return html(
    "p",
    { class: warning ? "notice warning" : "notice" },
    html("strong", {}, warning ? "Warning: " : "Note: "),
    prose(text),
  );
}

/** The top kernel stands for all. @param {number} workload */
function hasListingsOnlyOfKernels(workload) {
  const [top] = profile.workloads[workload].kernels;
  const hasListing = (/** @type {View[] | null} */ views) => views?.some(({ kind }) => kind === "listing");
  return Boolean(top && hasListing(kernelViews(workload, top.rank)) && !hasListing(viewsOf(`views-${workload}`)));
}

/** Says whose tables and diagrams these are. @param {Place} place */
function subjectLine(place) {
  const { workload, kernels, focus } = place;
  const kernel = kernelAt(workload, focus);
  if (workload === null || !kernel) {
    if (workload !== null && profile.perKernel) return notice("Select a kernel to see its tables.");
    const isHidden = workload !== null && place.tab === SUMMARY_TAB && hasListingsOnlyOfKernels(workload);
    return isHidden && notice("Select a kernel to see its source beside its instructions.");
  }
  const chip = (/** @type {number} */ rank) => {
    const { name, shortName } = kernelAt(workload, rank) ?? kernel;
    const attributes = { id: `focus-${rank}`, href: addressOf(place, { focus: rank }), title: name };
    return html("a", { ...attributes, class: "chip", "aria-current": rank === focus && "true" }, cut(shortName, 40));
  };
  const chips = [...new Set([...kernels.slice(0, MOST_CHIPS), kernel.rank])];
  // In a plain trace not even the top kernel has any.
  const lacksTables =
    !kernelViews(workload, kernel.rank) &&
    kernelViews(workload, profile.workloads[workload].kernels[0].rank)?.length !== 0;
  const absent = `This report has no tables for this kernel. Write one with -k ${focus}, or with a larger -O html.kernels.`;
  return html(
    "div",
    { class: "subject" },
    kernels.length > 1 && html("div", { class: "toolbar" }, "Tables and diagrams of", chips.map(chip)),
    html("p", {}, html("strong", {}, `Kernel ${kernel.rank} `), html("code", { title: kernel.name }, cut(kernel.name))),
    lacksTables && notice(absent),
  );
}

/** @param {View[]} views @param {Place} place @param {number} width */
function cards(views, place, width) {
  const findings = views.filter((view) => view.kind === "finding");
  return views.flatMap((view) => {
    if (view.kind !== "finding") return viewCard(view, place, width);
    return view === findings[0] ? findingGroups(findings, place) : [];
  });
}

/** What is known of every kernel: its times, and its main point in each chart. @param {Place} place */
function kernelCard({ workload, focus }) {
  const kernel = kernelAt(workload, focus);
  if (!kernel) return null;
  const points = viewsOf(`views-${workload}`).flatMap((view) => (view.kind === "scatter" ? view.points : []));
  const main = points.filter((point) => point.primary && point.kernel?.rank === focus);
  const readings = [
    ...(isNeverRun(workload) ? [] : [{ label: "Dispatches", cell: `${kernel.count}` }]),
    ...kernel.times,
    ...main.flatMap((it) => it.readings),
  ];
  return readings.length > 0 && html("article", { class: "card facts" }, readingList(readings));
}

/** With the titles and units of their table, unless `-b` left that out. @param {Workload} workload @returns {Reading[]} */
function machineFacts(workload) {
  const table = viewsOf(`views-${profile.workloads.indexOf(workload)}`).find(({ id }) => id === SYSTEM_INFO);
  if (table?.kind !== "table") return workload.facts.map((fact) => ({ ...fact, label: inWords(fact.label) }));
  const titled = (/** @type {string} */ name) => (name.includes("_") ? inWords(name) : name);
  return table.rows.map(({ name, unit }, at) => ({ label: titled(name), unit, cell: table.cells[at][0] }));
}

/** @param {View[]} views @param {Place} place @param {number} width */
function summaryPage(views, place, width) {
  const workloads = workloadsAt(place);
  const notes = workloads.flatMap(({ path, notes }) =>
    notes.map(({ text, warning }) => {
      // The header names the workload, so a file in it needs only its own name.
      const words = ["/", ": "].some((next) => text.startsWith(path + next))
        ? text.slice(path.length + 1).trimStart()
        : text;
      return notice(workloads.length > 1 ? `${withShortPaths(path)}: ${words}` : words, warning);
    }),
  );
  const machines = workloads.map((workload) => {
    const { path, format } = workload;
    const heading = html("summary", {}, `The machine and the recording: ${path}`);
    return html(
      "details",
      { class: "card facts" },
      heading,
      readingList([{ label: "Format", cell: { text: format } }, ...machineFacts(workload)]),
    );
  });
  const origin = html("p", { class: "note" }, `Written by rpc ${profile.version} with ${profile.plugins.join(", ")}.`);
  return [...notes, kernelCard(place), ...cards(views, place, width), ...machines, origin];
}

/** @param {View[]} views @param {Place} place @param {number} width */
function tablesPage(views, place, width) {
  const grids = views.filter((view) => view.kind === "table" || view.kind === "tree");
  const found = grids.filter((grid) => !place.search || rowsOnShow(grid, place).length);
  const sections = [...groupBy(found, (grid) => grid.section)].map(([title, ofSection]) => {
    const heading = html("h2", { tabindex: -1 }, withShortPaths(title));
    const section = html("section", {}, heading, cards(ofSection, place, width));
    const jump = () => {
      heading.scrollIntoView();
      heading.focus();
    };
    return { section, link: button(withShortPaths(title), jump, { class: "chip" }) };
  });
  const rowCount = found.reduce((count, grid) => count + rowsOnShow(grid, place).length, 0);
  const status = `${counted(rowCount, "row")} in ${counted(found.length, "table")}${place.search && ` for “${place.search}”`}`;
  const explain = (/** @type {boolean} */ on) =>
    document.body.classList.toggle("explained", (profile.showDescriptions = on));
  explain(profile.showDescriptions);
  return [
    html(
      "div",
      { class: "toolbar" },
      html("span", { role: "status" }, status),
      toggle("Explain every metric", profile.showDescriptions, explain),
    ),
    html(
      "nav",
      { class: "toolbar index", "aria-label": "Tables" },
      sections.map(({ link }) => link),
    ),
    ...sections.map(({ section }) => section),
  ];
}

/** @param {Place} asked */
export function showTabs(asked) {
  const tabs = tabsAt(asked);
  const tab = tabs.has(asked.tab) ? asked.tab : SUMMARY_TAB;
  const place = { ...asked, tab, search: tab === TABLES_TAB ? asked.search : "" };
  const link = (/** @type {string} */ name) => {
    const href = addressOf(place, { tab: name, search: "" });
    return html(
      "a",
      { id: `tab-${name.replace(/\s/g, "-")}`, href, title: name, "aria-current": name === tab && "page" },
      withShortPaths(name),
    );
  };
  part("tabs", HTMLElement).replaceChildren(...[...tabs.keys()].map(link));

  const main = part("content", HTMLElement);
  // What the padding of the page and of a card leave for a chart.
  const width = Math.max(640, main.clientWidth - 66);
  const page = tab === SUMMARY_TAB ? summaryPage : tab === TABLES_TAB ? tablesPage : cards;
  main.replaceChildren(html("div", {}, subjectLine(place), page(tabs.get(tab) ?? [], place, width)));
}
