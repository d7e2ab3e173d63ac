// Starts the page, and draws it again whenever the place changes.

import { part } from "./elements.js";
import { hideTip } from "./charts/tooltip.js";
import { showHeader, startHeader } from "./frame/header.js";
import { readMemory, writeMemorySoon } from "./frame/memory.js";
import { showPicker, startPicker } from "./frame/picker.js";
import { currentPlace, watchPlace } from "./frame/place.js";
import { showTabs } from "./frame/tabs.js";

const content = part("content", HTMLElement);
let [shownTab, shownWidth] = ["", 0];

/** @param {number} [scroll] How far it was scrolled, if it was on show before. */
function showPlace(scroll) {
  const place = currentPlace();
  const focused = document.activeElement;
  const isSameTab = place.tab === shownTab;
  const kept = isSameTab && !place.search ? content.scrollTop : 0;
  shownTab = place.tab;
  hideTip();
  showHeader(place);
  showPicker(place);
  showTabs(place);
  shownWidth = content.offsetWidth;
  content.scrollTop = scroll ?? kept;

  const evidence = content.querySelector("tr.target");
  if (evidence instanceof HTMLElement) {
    if (scroll === undefined) evidence.scrollIntoView({ block: "center" });
    evidence.focus({ preventScroll: true });
  } else if (!isSameTab && !(focused instanceof HTMLInputElement)) {
    // The keys that scroll go to the new page.
    content.focus({ preventScroll: true });
  } else if (focused && !focused.isConnected) {
    // The keyboard stays where it was: on the new element of the same id, if there is one.
    (document.getElementById(focused.id) ?? content).focus({ preventScroll: true });
  }
}

/** @param {KeyboardEvent} event */
function shortcut(event) {
  if (event.key === "Escape") hideTip();
  if (event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement) return;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const field = { "/": "search", k: "kernel-search" }[event.key];
  const tab = /^[1-9]$/.test(event.key) && part("tabs", HTMLElement).children[Number(event.key) - 1];
  if (field) part(field, HTMLInputElement).select();
  if (tab instanceof HTMLElement) {
    tab.click();
    content.focus({ preventScroll: true });
  }
  if (field || tab) event.preventDefault();
}

startHeader();
startPicker();
watchPlace(() => showPlace(readMemory()));
showPlace(readMemory());
addEventListener("keydown", shortcut);
content.addEventListener("scroll", hideTip, { passive: true });
content.addEventListener("scroll", writeMemorySoon, { passive: true });

// Charts are drawn for one width, and a canvas for one theme.
const showAgain = () => showPlace(content.scrollTop);
addEventListener("themechange", showAgain);
let resizing = 0;
new ResizeObserver(() => {
  if (content.offsetWidth === shownWidth) return;
  clearTimeout(resizing);
  resizing = window.setTimeout(showAgain, 150);
}).observe(content);
