// Shortens names so that what tells them apart stays.

import { cut } from "./wording.js";

/** Of a word that is kept, no more is shown than this. */
const LONGEST_WORD = 14;
/** Fewer letters of a word say nothing. */
const SHORTEST_PART = 4;

/** @param {string} a @param {string} b */
function sharedLength(a, b) {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

export class Names {
  #sorted;
  /** How much each shares with the one before it. */
  #shared;
  #positions;
  /** @type {Map<string, number[]>} */
  #knownForks = new Map();

  /** @param {string[]} names */
  constructor(names) {
    this.#sorted = [...new Set(names)].sort();
    this.#shared = this.#sorted.map((name, at) => (at ? sharedLength(this.#sorted[at - 1], name) : 0));
    this.#positions = new Map(this.#sorted.map((name, at) => [name, at]));
  }

  /** The places at which other names part from it. @param {string} name */
  #forks(name) {
    const [own, forks] = [this.#positions.get(name) ?? 0, new Set([0])];
    for (let at = own, least = Infinity; at > 0 && least; at--) forks.add((least = Math.min(least, this.#shared[at])));
    for (let at = own + 1, least = Infinity; at < this.#sorted.length && least; at++) {
      forks.add((least = Math.min(least, this.#shared[at])));
    }
    return [...forks];
  }

  /** In at most `length` characters. The words that no other name differs in go first. @param {string} name @param {number} length */
  brief(name, length) {
    if (name.length <= length) return name;
    const forks = this.#knownForks.get(name) ?? this.#forks(name);
    this.#knownForks.set(name, forks);
    const words = [...name.matchAll(/_*[\p{L}\p{N}]+[^\p{L}\p{N}_]*|[^\p{L}\p{N}]+/gu)].map(({ 0: text, index }) => {
      const fork = Math.max(...forks.filter((at) => at >= index && at < index + text.length)) - index;
      const start = Math.max(0, Math.min(fork - LONGEST_WORD / 2, text.length - LONGEST_WORD));
      // A name is known by its first letters, so they stay.
      const lead = start ? `${index ? "" : text.slice(0, Math.min(start, LONGEST_WORD / 2))}…` : "";
      return { text, shown: fork < 0 ? "…" : `${lead}${cut(text.slice(start), LONGEST_WORD)}` };
    });
    const joined = () =>
      words
        .map(({ shown }) => shown)
        .join("")
        .replace(/[ ,_]*…[… ]*/g, "…");
    // The last fork is the one that tells it from its nearest neighbour, and the first word says what it is.
    const kept = words.filter(({ shown }) => shown !== "…");
    for (const word of kept.slice(1, -1)) if (joined().length > length) word.shown = "…";
    for (const word of words) {
      const { shown } = word;
      word.shown = word.text;
      if (joined().length <= length) continue;
      const part = cut(word.text, Math.max(1, word.text.length - (joined().length - length)));
      word.shown = shown === "…" && part.length > SHORTEST_PART ? part : shown;
      break;
    }
    return cut(joined(), length);
  }
}
