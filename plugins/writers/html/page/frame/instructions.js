// Finds an executed instruction in the listings.

import { html } from "../elements.js";
import { listingKey } from "../views/listing.js";
import { remember } from "./memory.js";
import { addressOf } from "./place.js";
import { tabsAt } from "./scope.js";

/** A link that opens the listing at it. Null if none has it. @param {SliceKind} instruction @param {Place} place */
export function linkToInstruction({ name, address }, place) {
  const words = (/** @type {string} */ text) => text.trim().replace(/\s+/g, " ");
  for (const [tab, views] of tabsAt(place)) {
    for (const listing of views.filter((view) => view.kind === "listing")) {
      const pane = listing.panes.length - 1;
      const line = listing.panes[pane]?.lines.findIndex(
        (it) => it.location === address && words(it.text) === words(name),
      );
      if (!(line >= 0)) continue;
      const link = html("a", { href: addressOf(place, { tab }) }, `${address} beside its source`);
      link.addEventListener("click", () => remember(listingKey(listing, place), [pane, line]));
      return link;
    }
  }
  return null;
}
