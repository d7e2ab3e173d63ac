// A view as a card: its heading, its body by kind, and its notes.

import { stackedBars } from "../charts/bars.js";
import { diagramBody } from "../charts/diagram.js";
import { flameGraph } from "../charts/flame.js";
import { heatMapBody } from "../charts/heat-map.js";
import { scatterBody } from "../charts/scatter.js";
import { seriesBody } from "../charts/series.js";
import { html, prose } from "../elements.js";
import { TABLES_TAB } from "../frame/place.js";
import { timelineBody } from "../timeline/timeline.js";
import { listingBody } from "./listing.js";
import { gridBody, isUncollected } from "./table.js";

/** @param {Exclude<View, FindingView>} view @param {Place} place @param {number} width @returns {Node[]} */
function bodyOf(view, place, width) {
  switch (view.kind) {
    case "table": {
      const bars = view.bars ? stackedBars(view, view.bars, place, width) : [];
      return [...bars, ...gridBody(view, place)];
    }
    case "tree": {
      const flame = view.shares && place.tab !== TABLES_TAB ? flameGraph(view, view.shares, place, width) : [];
      return [...flame, ...gridBody(view, place)];
    }
    case "diagram":
      return diagramBody(view, place, width);
    case "scatter":
      return scatterBody(view, place, width);
    case "series":
      return seriesBody(view, place, width);
    case "heat-map":
      return heatMapBody(view, place, width);
    case "timeline":
      return timelineBody(view, place, width);
    case "listing":
      return listingBody(view, place, width);
  }
}

/** @param {Exclude<View, FindingView>} view @param {Place} place @param {number} width */
export function viewCard(view, place, width) {
  const heading = [/^\d/.test(view.id) && html("span", { class: "muted" }, `${view.id} `), view.title];
  const body = [...bodyOf(view, place, width), ...view.notes.map((note) => html("p", { class: "note" }, prose(note)))];
  const attributes = { class: `card ${view.kind}`, "data-view": view.id };
  if (view.kind !== "table" || !isUncollected(view)) return html("article", attributes, html("h3", {}, heading), body);
  const open = Boolean(place.search) || view.id === place.table;
  const why = html("span", { class: "muted" }, ": its counters were not collected");
  return html("details", { ...attributes, open }, html("summary", {}, heading, why), body);
}
