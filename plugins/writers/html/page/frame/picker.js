// The list of kernels: search, and select one or several.

import { isNeverRun, profile } from "../data.js";
import { textWidth } from "../charts/labels.js";
import { html, part } from "../elements.js";
import { Names } from "../names.js";
import { counted, matcher } from "../wording.js";
import { currentPlace, go, pickKernel } from "./place.js";

/** More kernels are added to the list as it is scrolled. */
const KERNELS_AT_ONCE = 100;
/** In pixels. */
const [ROOM_BESIDE_NAME, NAME_SIZE] = [100, 12.5];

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
  /** Whether any kernel has a share of GPU time. */
  isTimed: true,
  names: new Names([]),
  /** The width that a kernel's number and name have. */
  room: 0,
};

/** @param {number} rank @param {string} name */
function fittedName(rank, name) {
  for (let length = Math.floor((2.3 * picker.room) / NAME_SIZE); ; length--) {
    const brief = picker.names.brief(name, Math.max(length, 8));
    if (length <= 8 || textWidth(`${rank} ${brief}`, NAME_SIZE) <= picker.room) return brief;
  }
}

/** @param {Kernel} kernel */
function kernelOption({ rank, name, shortName, count, percent }) {
  const bar = html("span", { class: "bar" }, html("span"));
  bar.style.setProperty("--share", `${percent ?? 0}%`);
  const share = percent === null ? "N/A" : percent > 0 && percent < 0.05 ? "<0.1%" : `${percent.toFixed(1)}%`;
  const facts = [
    !isNeverRun(picker.workload) && counted(count, "dispatch", "dispatches"),
    picker.isTimed && `${share} of GPU time`,
  ];
  const title = `${name}\n${facts.filter(Boolean).join(", ")}`.trim();
  return html(
    "li",
    { id: `kernel-${rank}`, role: "option", title, "aria-selected": `${picker.selected.has(rank)}` },
    html("span", { class: "check" }),
    html("span", { class: "name" }, html("span", { class: "muted" }, `${rank} `), fittedName(rank, shortName)),
    picker.isTimed && [html("span", { class: "muted" }, share), bar],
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
    [found, chosen].filter(Boolean).join(", ") || `All kernels${picker.isTimed ? ", by GPU time" : ""}`;
  part("select-none", HTMLElement).hidden = !selected.size;
  part("select-matches", HTMLElement).hidden = !found || !matches.length;
}

/** Its number or its whole name is nearest, then a name that holds the search as it was typed. @param {string} search @param {Kernel} kernel */
function distanceFrom(search, { rank, name, shortName }) {
  if ([`${rank}`, name, shortName].includes(search)) return 0;
  const holds = (/** @type {string} */ text) => text.toLowerCase().includes(search.toLowerCase());
  return holds(shortName) || holds(name) ? 1 : 2;
}

function searchKernels() {
  const matches = matcher(kernelSearch.value);
  const kernels = picker.workload === null ? [] : profile.workloads[picker.workload].kernels;
  const search = kernelSearch.value.trim();
  const fitting = kernels.filter(
    ({ rank, name, shortName }) => `${rank}` === search || matches(`${shortName} ${name}`),
  );
  const ranked = fitting.map((kernel) => ({ kernel, distance: search ? distanceFrom(search, kernel) : 0 }));
  picker.matches = ranked.sort((a, b) => a.distance - b.distance).map(({ kernel }) => kernel);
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
  part("picker", HTMLElement).classList.toggle("lone", profile.workloads[workload ?? 0].kernels.length < 2);
  picker.selected = new Set(kernels);
  const room = kernelList.offsetWidth - ROOM_BESIDE_NAME;
  if (picker.workload !== workload) {
    const all = workload === null ? [] : profile.workloads[workload].kernels;
    Object.assign(picker, { workload, room, names: new Names(all.map(({ shortName }) => shortName)) });
    picker.isTimed = all.some(({ percent }) => percent !== null);
    searchKernels();
  } else if (picker.room !== room) {
    picker.room = room;
    kernelList.replaceChildren();
    moveCursor(picker.cursor);
  }
  [...kernelList.children].forEach(
    (option, at) => (option.ariaSelected = `${picker.selected.has(picker.matches[at].rank)}`),
  );
  showCount();
}
