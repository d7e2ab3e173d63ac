// The bar at the top: the workload, the search for metrics, and the theme.

import { profile, sameKernelsIn, withShortPaths } from "../data.js";
import { html, part } from "../elements.js";
import { counted } from "../wording.js";
import { TABLES_TAB, currentPlace, go, hasComparison } from "./place.js";

const workloadMenu = part("workloads", HTMLSelectElement);
const metricSearch = part("search", HTMLInputElement);
const themeButton = part("theme", HTMLButtonElement);
/** The field holds letters that the address does not have yet. */
let isTyping = false;

/** @param {boolean} dark */
function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  themeButton.textContent = dark ? "Light theme" : "Dark theme";
  dispatchEvent(new Event("themechange"));
}

export function startHeader() {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  setTheme(prefersDark.matches);
  prefersDark.addEventListener("change", () => setTheme(prefersDark.matches));
  themeButton.addEventListener("click", () => setTheme(document.documentElement.dataset.theme !== "dark"));

  if (hasComparison()) workloadMenu.append(html("option", { value: "" }, "All workloads"));
  const option = (/** @type {Workload} */ { path }, /** @type {number} */ index) =>
    html(
      "option",
      { value: index },
      profile.workloads.length > 1 ? `${index ? "New" : "Baseline"}: ${withShortPaths(path)}` : path,
    );
  workloadMenu.append(...profile.workloads.map(option));
  workloadMenu.hidden = workloadMenu.length < 2;
  workloadMenu.addEventListener("change", () => {
    const [place, workload] = [currentPlace(), workloadMenu.value ? Number(workloadMenu.value) : null];
    const [focus = null] = sameKernelsIn({ ...place, kernels: place.focus === null ? [] : [place.focus] }, workload);
    go({ workload, kernels: sameKernelsIn(place, workload), focus });
  });
  startMetricSearch();
}

function startMetricSearch() {
  let typing = 0;
  const search = () => {
    clearTimeout(typing);
    isTyping = false;
    const { search: last } = currentPlace();
    // A search is one step of the history, however many letters it has.
    if (metricSearch.value !== last) go({ tab: TABLES_TAB, search: metricSearch.value }, { replace: last !== "" });
  };
  metricSearch.addEventListener("input", () => {
    clearTimeout(typing);
    isTyping = true;
    typing = window.setTimeout(search, 120);
  });
  metricSearch.addEventListener("keydown", ({ key }) => {
    if (key !== "Enter" && key !== "Escape") return;
    if (key === "Escape") metricSearch.value = "";
    search();
    part("content", HTMLElement).focus();
  });
}

/** @param {Place} place */
export function workloadsAt({ workload }) {
  return workload === null ? profile.workloads : [profile.workloads[workload]];
}

/** @param {Place} place */
export function showHeader(place) {
  const shown = workloadsAt(place);
  const paths = shown.map(({ path }) => path).join(" → ");
  const simulated = shown.some((workload) => workload.simulated);
  document.title = `${paths}${simulated ? " (simulated)" : ""} · rpc`;
  const title = part("title", HTMLElement);
  Object.assign(title, { textContent: paths, title: paths, hidden: !workloadMenu.hidden });
  part("simulated", HTMLElement).hidden = !simulated;
  const extents = shown.map(({ arch, kernels, dispatchCount }) => {
    return [arch, counted(kernels.length, "kernel"), dispatchCount && counted(dispatchCount, "dispatch", "dispatches")];
  });
  part("extent", HTMLElement).textContent = extents.map((words) => words.filter(Boolean).join(" · ")).join(" → ");
  workloadMenu.value = `${place.workload ?? ""}`;
  if (!isTyping) metricSearch.value = place.search;
}
