// What the reader has opened, switched and zoomed. It outlives a change of place, and is written into the address.

import { part } from "../elements.js";

/** It sets these fields of the address apart from those of the place. */
const MEMORY_MARK = "~";
/** Browsers limit how often the address may be rewritten, so a gesture is written once it has paused. */
const MEMORY_PAUSE = 250;

/** @type {Map<string, string>} */
const memory = new Map();
let pendingWrite = 0;

/** Anyone can write an address, so the text may be anything. @param {string} key */
export function recall(key) {
  return memory.get(key);
}

/** Undefined unless it is `count` finite numbers. @param {string} key @param {number} count */
export function recallNumbers(key, count) {
  const numbers = recall(key)?.split("_").map(Number.parseFloat);
  return numbers?.length === count && numbers.every(Number.isFinite) ? numbers : undefined;
}

/** @param {string} key @param {boolean} usual */
export function recallSwitch(key, usual) {
  return memory.has(key) ? recall(key) === "true" : usual;
}

/** @param {string} key @param {string | boolean | number[] | null} value Null forgets it. */
export function remember(key, value) {
  if (value === null) memory.delete(key);
  else memory.set(key, Array.isArray(value) ? value.join("_") : `${value}`);
  writeMemorySoon();
}

export function writeMemorySoon() {
  clearTimeout(pendingWrite);
  pendingWrite = window.setTimeout(writeMemory, MEMORY_PAUSE);
}

/** To be called before the place changes, so that Back finds it as it was left. */
export function writeMemory() {
  clearTimeout(pendingWrite);
  const ofPlace = [...new URLSearchParams(location.hash.slice(1))].filter(([name]) => !name.startsWith(MEMORY_MARK));
  const fields = new URLSearchParams([...ofPlace, ...[...memory].map(([key, value]) => [MEMORY_MARK + key, value])]);
  const address = fields.size ? `#${fields}` : location.href.split("#")[0];
  history.replaceState({ scroll: part("content", HTMLElement).scrollTop }, "", address);
}

/**
 * Takes over what the address holds, if it was visited before or brings its own.
 * @returns {number | undefined} How far the page was scrolled when it was left.
 */
export function readMemory() {
  const own = [...new URLSearchParams(location.hash.slice(1))].filter(([name]) => name.startsWith(MEMORY_MARK));
  if (history.state || own.length) memory.clear();
  for (const [name, value] of own) memory.set(name.slice(MEMORY_MARK.length), value);
  writeMemorySoon();
  return history.state?.scroll;
}
