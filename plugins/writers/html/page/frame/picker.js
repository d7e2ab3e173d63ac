// The list of kernels: search, and select one or several.

import { profile } from "../data.js";
import { html, part } from "../elements.js";
import { counted, cut, matcher } from "../wording.js";
import { currentPlace, go, pickKernel } from "./place.js";

/** More kernels are added to the list as it is scrolled. */
const KERNELS_AT_ONCE = 100;

const kernelList = part("kernels", HTMLUListElement);
const kernelSearch = part("kernel-search", HTMLInputElement);

const picker = {
  /** @type {number | null} */
  workload: null,
  /** @type {Kernel[]} */
  matches: [],
  /** @type {Set<number>} */
  selected: new Set(),
  /** The position of the keyboard among the matches. */
  cursor: 0,
};

/** @param {Kernel} kernel */
function kernelOption({ rank, name, shortName, count, percent }) {
  const bar = html("span", { class: "bar" }, html("span"));
  bar.style.setProperty("--share", `${percent ?? 0}%`);
  const share = percent === null ? "N/A" : percent > 0 && percent < 0.05 ? "<0.1%" : `${percent.toFixed(1)}%`;
  const title = `${name}\n${counted(count, "dispatch", "dispatches")}, ${share} of GPU time`;
  return html(
    "li",
    { id: `kernel-${rank}`, role: "option", title, "aria-selected": `${picker.selected.has(rank)}` },
    html("span", { class: "check" }),
    html("span", { class: "name" }, html("span", { class: "muted" }, `${rank} `), cut(shortName)),
    html("span", { class: "muted" }, share),
    bar,
  );
}

/** @param {number} length */
function extendList(length) {
  for (const kernel of picker.matches.slice(kernelList.children.length, length))
    kernelList.append(kernelOption(kernel));
}

/** @param {number} position */
function moveCursor(position) {
  picker.cursor = Math.max(0, Math.min(position, picker.matches.length - 1));
  extendList(picker.cursor + KERNELS_AT_ONCE);
  kernelList.querySelector(".cursor")?.classList.remove("cursor");
  const option = kernelList.children.item(picker.cursor);
  option?.classList.add("cursor");
  option?.scrollIntoView({ block: "nearest" });
  kernelList.setAttribute("aria-activedescendant", option?.id ?? "");
}

function showCount() {
  const { selected, matches } = picker;
  const found = kernelSearch.value ? counted(matches.length, "match", "matches") : "";
  const chosen = selected.size ? `${selected.size} selected` : "";
  part("kernel-count", HTMLElement).textContent =
    [found, chosen].filter(Boolean).join(", ") || "All kernels, by GPU time";
  part("select-none", HTMLElement).hidden = !selected.size;
  part("select-matches", HTMLElement).hidden = !found || !matches.length;
}

function searchKernels() {
  const matches = matcher(kernelSearch.value);
  const kernels = picker.workload === null ? [] : profile.workloads[picker.workload].kernels;
  picker.matches = kernels.filter(({ name, shortName }) => matches(`${shortName} ${name}`));
  kernelList.replaceChildren();
  moveCursor(0);
  showCount();
}

/** @param {KeyboardEvent} event */
function steerList(event) {
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, Home: -Infinity, End: Infinity }[event.key];
  const kernel = picker.matches[picker.cursor];
  if (step) moveCursor(picker.cursor + step);
  else if (kernel && (event.key === " " || event.key === "Enter")) pickKernel(kernel.rank, event.key === " ");
  else if (event.key === "Escape") go({ kernels: [], focus: null });
  else return;
  event.preventDefault();
}

export function startPicker() {
  kernelSearch.addEventListener("input", searchKernels);
  kernelSearch.addEventListener("keydown", (event) => {
    if (event.key !== "ArrowDown" && event.key !== "Enter") return;
    kernelList.focus();
    if (event.key === "Enter") steerList(event);
    event.preventDefault();
  });
  kernelList.addEventListener("keydown", steerList);
  kernelList.addEventListener("scroll", () => {
    const isNearEnd = kernelList.scrollTop + 2 * kernelList.clientHeight > kernelList.scrollHeight;
    if (isNearEnd) extendList(kernelList.children.length + KERNELS_AT_ONCE);
  });
  kernelList.addEventListener("click", ({ target, ctrlKey, metaKey, shiftKey }) => {
    const option = target instanceof Element && target.closest("li");
    if (!option) return;
    moveCursor([...kernelList.children].indexOf(option));
    pickKernel(picker.matches[picker.cursor].rank, ctrlKey || metaKey || shiftKey || target.matches(".check"));
  });
  part("select-none", HTMLElement).addEventListener("click", () => {
    kernelList.focus();
    go({ kernels: [], focus: null });
  });
  part("select-matches", HTMLElement).addEventListener("click", () => {
    go({ kernels: [...currentPlace().kernels, ...picker.matches.map(({ rank }) => rank)] });
  });
}

/** @param {Place} place */
export function showPicker({ workload, kernels }) {
  part("picker", HTMLElement).hidden = workload === null;
  picker.selected = new Set(kernels);
  if (picker.workload !== workload) {
    picker.workload = workload;
    searchKernels();
  }
  [...kernelList.children].forEach(
    (option, at) => (option.ariaSelected = `${picker.selected.has(picker.matches[at].rank)}`),
  );
  showCount();
}
