// Numbers and names as text.

export const LONGEST_NAME = 200;

/** @param {string} name @param {number} length */
export function cut(name, length = LONGEST_NAME) {
  const characters = name.length > length ? [...name] : [];
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : name;
}

/** @param {string} digits */
export function grouped(digits) {
  return digits.replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}

/** @param {number} count @param {string} one @param {string} many */
export function counted(count, one, many = `${one}s`) {
  return `${grouped(`${count}`)} ${count === 1 ? one : many}`;
}

/** Without the noise of binary fractions, and with an exponent where zeros would crowd. @param {number} number */
export function brief(number, significant = 7) {
  const rounded = Number(number.toPrecision(significant));
  const isLong = rounded !== 0 && (Math.abs(rounded) < 1e-4 || Math.abs(rounded) >= 1e10);
  return isLong ? rounded.toExponential().replace("+", "") : grouped(`${rounded}`);
}

/** Four significant digits, or all those of a whole number. @param {number} number */
export function short(number) {
  return Math.abs(number) < 1000 ? brief(number, 4) : brief(Math.round(number), 10);
}

/** @param {Cell} cell @returns {CellParts} */
export function partsOf(cell) {
  return typeof cell === "string" ? { digits: cell } : (cell ?? {});
}

/** @param {Cell} cell */
export function numberIn(cell) {
  const { digits } = partsOf(cell);
  return digits === undefined ? null : Number(digits.replace("<", ""));
}

/** @param {Cell} cell */
export function cellText(cell) {
  const { digits, text, missing } = partsOf(cell);
  // A few zeros read better than an exponent.
  if (digits !== undefined) return grouped(/e-[1-4]$/.test(digits) ? `${Number(digits)}` : digits);
  return missing === undefined ? (text ?? "") : "N/A";
}

/** Why it is missing, or not to be taken at face value. @param {Cell} cell */
export function caveatOf(cell) {
  const { missing, flag } = partsOf(cell);
  return [missing === undefined ? "" : `N/A: ${missing}`, flag].filter(Boolean).join("; ");
}

/** @param {{cell: Cell, unit?: Unit}} reading */
export function quantity({ cell, unit }) {
  if (!unit || numberIn(cell) === null) return cellText(cell);
  return `${cellText(cell)}${unit === "%" ? "" : " "}${unit}`;
}

/** @param {string} title @param {Unit} unit */
export function withUnit(title, unit) {
  const isSaid = unit === "%" ? /%|percent/i.test(title) : title.includes(`(${unit})`);
  return unit && !isSaid ? `${title} (${unit})` : title;
}

/** Whether a text has every word of a search. @param {string} search */
export function matcher(search) {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return (/** @type {string} */ text) => words.every((word) => text.toLowerCase().includes(word));
}

/** A key such as `input_dims` as a label. @param {string} key */
export function inWords(key) {
  return key.replaceAll("_", " ").replace(/^./, (letter) => letter.toUpperCase());
}

/** A number that is the same for the same text. @param {string} text */
export function fingerprint(text) {
  return [...text.slice(0, 400)].reduce((sum, letter) => (31 * sum + letter.charCodeAt(0)) % 65_521, 0);
}
