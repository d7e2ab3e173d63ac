// Saves a chart as it is shown, with its caption and its notes, as a file that needs nothing else.

import { kernelAt } from "../data.js";
import { button, html, svg } from "../elements.js";
import { workloadsAt } from "../frame/header.js";
import { spansKernels } from "../frame/scope.js";
import { cut } from "../wording.js";
import { textWidth, wrapped } from "./labels.js";

const PNG_SCALE = 3;
const CAPTION_PITCH = 18;
const NOTE_PITCH = 15;
/** What the style sheet says about a chart's marks. */
const PAINT = [
  "fill",
  "fill-opacity",
  "stroke",
  "stroke-width",
  "stroke-opacity",
  "stroke-dasharray",
  "stroke-linejoin",
  "opacity",
];
const LETTERING = ["font-family", "font-size", "font-weight", "text-anchor", "paint-order"];

/** @typedef {SVGSVGElement | HTMLCanvasElement} Picture */

/** Its marks, with their paint written into them. @param {Picture} picture */
function copyOf(picture) {
  if (picture instanceof HTMLCanvasElement) {
    const size = { width: picture.clientWidth, height: picture.clientHeight };
    return { ...size, marks: [svg("image", { ...size, href: picture.toDataURL() })] };
  }
  const copy = /** @type {SVGSVGElement} */ (picture.cloneNode(true));
  const copies = copy.querySelectorAll("*");
  picture.querySelectorAll("*").forEach((original, position) => {
    const style = getComputedStyle(original);
    const isText = original instanceof SVGTextContentElement;
    const names = isText ? [...PAINT, ...LETTERING] : original instanceof SVGGeometryElement ? PAINT : ["opacity"];
    for (const name of names) copies[position].setAttribute(name, style.getPropertyValue(name));
    copies[position].removeAttribute("class");
  });
  const { width, height } = picture.viewBox.baseVal;
  return { width, height, marks: [...copy.children] };
}

/** The footnotes and notes of its card. @param {Element} card */
function notesOf(card) {
  const footnotes = [...card.querySelectorAll(".footnotes li")].map((item, at) => `${at + 1}. ${item.textContent}`);
  return [...footnotes, ...[...card.querySelectorAll(":scope > .note")].map((note) => `${note.textContent}`)];
}

/** A canvas has its legend beside it, in the card. @param {Element} card @param {number} y */
function legendOf(card, y) {
  let x = 10;
  return [...card.querySelectorAll(".legend > span")].flatMap((entry) => {
    const [{ backgroundColor: fill, opacity }, left] = [getComputedStyle(entry, "::before"), x];
    x += textWidth(`${entry.textContent}`, 11) + 32;
    return [
      svg("rect", { x: left, y: y - 10, width: 11, height: 11, rx: 2, fill, opacity }),
      svg("text", { x: left + 16, y }, entry.textContent),
    ];
  });
}

/** @param {Picture} picture @param {string} caption */
function standalone(picture, caption) {
  const [card, { width, height: own, marks }] = [picture.closest(".card") ?? picture, copyOf(picture)];
  const { color, backgroundColor, fontFamily } = getComputedStyle(card);
  const captions = wrapped(caption, width - 20, 13);
  const notes = notesOf(card).flatMap((note) => wrapped(note, width - 20, 11));
  const legend = legendOf(card, 20 + captions.length * CAPTION_PITCH);
  const top = 12 + (captions.length + Number(legend.length > 0)) * CAPTION_PITCH;
  const height = top + own + notes.length * NOTE_PITCH + 8;
  const words = svg(
    "g",
    { fill: color, "font-family": fontFamily, "font-size": 11 },
    captions.map((line, at) =>
      svg("text", { x: 10, y: 20 + at * CAPTION_PITCH, "font-size": 13, "font-weight": 600 }, line),
    ),
    legend,
    notes.map((line, at) => svg("text", { x: 10, y: top + own + (at + 1) * NOTE_PITCH }, line)),
  );
  const image = svg(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}` },
    svg("rect", { width, height, fill: backgroundColor }),
    words,
    svg("g", { transform: `translate(0 ${top})` }, marks),
  );
  return { text: new XMLSerializer().serializeToString(image), width, height };
}

/** @param {Blob} blob @param {string} name */
function download(blob, name) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Picture} picture @param {string} caption @param {string} name */
function saveSvg(picture, caption, name) {
  download(new Blob([standalone(picture, caption).text], { type: "image/svg+xml" }), `${name}.svg`);
}

/** @param {Picture} picture @param {string} caption @param {string} name */
async function savePng(picture, caption, name) {
  const { text, width, height } = standalone(picture, caption);
  const image = html("img", { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
  await image.decode();
  const canvas = html("canvas", { width: Math.round(PNG_SCALE * width), height: Math.round(PNG_SCALE * height) });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((blob) => blob && download(blob, `${name}.png`));
}

/** The end of its path. In `app/MI300X` the last folder only names the GPU. @param {Workload} workload */
function workloadName({ path }) {
  const folders = path.split("/").filter(Boolean);
  return folders.slice(/^[A-Z\d_]+$/.test(folders.at(-1) ?? "") ? -2 : -1).join("/");
}

/** @param {View} view @param {Place} place @param {Picture} picture */
export function exportButtons(view, place, picture) {
  const workloads = workloadsAt(place);
  const kernel = spansKernels(view) ? undefined : kernelAt(place.workload, place.focus);
  const simulated = workloads.some((workload) => workload.simulated) ? "Simulated data" : "";
  const [names, archs] = [workloads.map(workloadName).join(" → "), new Set(workloads.map(({ arch }) => arch))];
  const subject = kernel && cut(kernel.shortName, 60);
  const caption = [simulated, view.title, names, ...archs, subject].filter(Boolean).join(" · ");
  const words = `${names} ${subject ?? ""} ${view.title}`.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const name = words.join("-").slice(0, 120);
  return [
    button("PNG", () => savePng(picture, caption, name), { title: "Save as PNG" }),
    button("SVG", () => saveSvg(picture, caption, name), { title: "Save as SVG" }),
  ];
}
