// Starts the page, and draws it again whenever the place changes.

import { part } from "./elements.js";
import { hideTip } from "./charts/tooltip.js";
import { showHeader, startHeader } from "./frame/header.js";
import { showPicker, startPicker } from "./frame/picker.js";
import { currentPlace, watchPlace } from "./frame/place.js";
import { showTabs } from "./frame/tabs.js";

const content = part("content", HTMLElement);
let shownTab = "";

function showPlace() {
  const place = currentPlace();
  const focused = document.activeElement;
  const scroll = place.tab === shownTab && !place.search ? content.scrollTop : 0;
  shownTab = place.tab;
  hideTip();
  showHeader(place);
  showPicker(place);
  showTabs(place);
  content.scrollTop = scroll;

  const evidence = content.querySelector("tr.target");
  if (evidence instanceof HTMLElement) {
    evidence.scrollIntoView({ block: "center" });
    evidence.focus({ preventScroll: true });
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
  if (tab instanceof HTMLElement) tab.click();
  if (field || tab) event.preventDefault();
}

startHeader();
startPicker();
watchPlace(showPlace);
showPlace();
addEventListener("keydown", shortcut);
content.addEventListener("scroll", hideTip, { passive: true });

let [shownWidth, resizing] = [innerWidth, 0];
addEventListener("resize", () => {
  clearTimeout(resizing);
  if (innerWidth !== shownWidth) resizing = window.setTimeout(showPlace, 150);
  shownWidth = innerWidth;
});
