// Saves a chart as it is shown, as a file that needs nothing else.

import { html, svg } from "../elements.js";

const PNG_SCALE = 3;
const CAPTION_HEIGHT = 30;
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

/** @param {SVGSVGElement} chart @param {string} caption */
function standalone(chart, caption) {
  const copy = /** @type {SVGSVGElement} */ (chart.cloneNode(true));
  const copies = copy.querySelectorAll("*");
  chart.querySelectorAll("*").forEach((original, position) => {
    const style = getComputedStyle(original);
    const isText = original instanceof SVGTextContentElement;
    const names = isText ? [...PAINT, ...LETTERING] : original instanceof SVGGeometryElement ? PAINT : ["opacity"];
    for (const name of names) copies[position].setAttribute(name, style.getPropertyValue(name));
    copies[position].removeAttribute("class");
  });
  const { color, backgroundColor, fontFamily } = getComputedStyle(chart);
  const [width, height] = [chart.viewBox.baseVal.width, chart.viewBox.baseVal.height + CAPTION_HEIGHT];
  const image = svg(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}` },
    svg("rect", { width, height, fill: backgroundColor }),
    svg("text", { x: 10, y: 20, fill: color, "font-family": fontFamily, "font-size": 13, "font-weight": 600 }, caption),
    svg("g", { transform: `translate(0 ${CAPTION_HEIGHT})` }, [...copy.children]),
  );
  return { text: new XMLSerializer().serializeToString(image), width, height };
}

/** @param {Blob} blob @param {string} name */
function download(blob, name) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {SVGSVGElement} chart @param {string} caption @param {string} name */
export function saveSvg(chart, caption, name) {
  download(new Blob([standalone(chart, caption).text], { type: "image/svg+xml" }), `${name}.svg`);
}

/** @param {SVGSVGElement} chart @param {string} caption @param {string} name */
export async function savePng(chart, caption, name) {
  const { text, width, height } = standalone(chart, caption);
  const image = html("img", { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
  await image.decode();
  const canvas = html("canvas", { width: Math.round(PNG_SCALE * width), height: Math.round(PNG_SCALE * height) });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((blob) => blob && download(blob, `${name}.png`));
}
