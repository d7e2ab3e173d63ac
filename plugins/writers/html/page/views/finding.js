// Findings, gathered by kernel, each with links to its evidence.

import { isNeverRun, linkedKernel, withShortPaths } from "../data.js";
import { button, groupBy, html, prose } from "../elements.js";
import { evidenceOrigins } from "../frame/evidence.js";
import { recallSwitch, remember } from "../frame/memory.js";
import { counted, cut, fingerprint, inWords } from "../wording.js";
import { kernelName } from "./cells.js";
import { citedNumbers, derives, leadingVerdict } from "./cited.js";

/** Of so many kernels, the leading finding is unfolded at first. */
const OPEN_GROUPS = 3;
/** So many pieces of advice are ranked across kernels. */
const LARGEST_GAINS = 5;

/** @param {{ percent: string, likely: string | null, whole: string }} gain */
function saving({ percent, likely, whole }) {
  return `${percent}% of ${whole}${likely ? ` (likely ${likely}%)` : ""}`;
}
const CATEGORY_WORDS = {
  verdict: "Verdict",
  advice: "Advice",
  "data-warning": "Data",
  change: "Change",
  "failed-check": "Failed",
  "passed-check": "Passed",
  note: "Note",
};

/** @param {string} command */
function commandLine(command) {
  // A line would otherwise break after a flag's dashes.
  const words = command.split(/(?<= )(--?\w[\w-]*)/).map((piece, at) => (at % 2 ? html("span", {}, piece) : piece));
  const code = html("code", {}, words);
  const copy = () => {
    getSelection()?.selectAllChildren(code);
    // Where the browser refuses, the text is at least selected.
    navigator.clipboard?.writeText(command).catch(() => {});
  };
  return html("p", { class: "command" }, code, button("Copy", copy));
}

/** A web address is a link; any other source stays text. @param {string} source */
function sourceLine(source) {
  const link = (/** @type {string} */ href) => html("a", { href, target: "_blank", rel: "noreferrer" }, href);
  const pieces = source.split(/(https:\/\/[^\s)]*[^\s).,])/).map((piece, at) => (at % 2 ? link(piece) : piece));
  return html("p", { class: "note" }, "Source: ", pieces);
}

/** @param {FindingView} finding @param {Place} place @param {string} key */
function findingDetail(finding, place, key) {
  const { detail, advice, gain, command, evidence, sources, notes } = finding;
  const isGeneral = (/** @type {string} */ text) => !evidence.some((it) => derives(text, it));
  const words = html(
    "div",
    {},
    detail && html("p", {}, prose(detail)),
    advice && html("p", {}, html("strong", {}, "What to change: "), prose(advice)),
    command && commandLine(command),
    gain && html("p", { class: "note" }, `At most ${saving(gain)} can be saved. ${gain.model}`),
    notes.filter(isGeneral).map((note) => html("p", { class: "note" }, prose(note))),
    sources.filter(isGeneral).map(sourceLine),
  );
  return html(
    "div",
    { class: "detail" },
    words,
    evidence.length > 0 && citedNumbers(finding, evidenceOrigins(finding, place), key),
  );
}

/** Its detail is built when it is first unfolded, since its links need the kernel's tables. @param {FindingView} finding @param {Place} place @param {{open: boolean, named?: boolean}} how */
function findingEntry(finding, place, { open, named = false }) {
  const { category, title, gain, rule, kernel } = finding;
  const key = `${place.workload}-${named ? "first" : "finding"}-${fingerprint(`${kernel?.rank} ${title}`)}`;
  const [isOpen, verdict] = [recallSwitch(key, open), leadingVerdict(finding)];
  const summary = html(
    "summary",
    { title: rule },
    html("span", { class: `badge ${category} ${verdict}` }, verdict ? inWords(verdict) : CATEGORY_WORDS[category]),
    html(
      "span",
      { class: "headline" },
      named && kernel && html("span", { class: "muted" }, `${cut(kernel.shortName, 40)}: `),
      cut(title, 400),
    ),
    gain && html("span", { class: "gain" }, `up to ${saving(gain)}`),
  );
  const entry = html("details", { class: "finding", open: isOpen, "data-rule": rule }, summary);
  const unfold = () => entry.append(findingDetail(finding, place, key));
  summary.addEventListener("click", () => remember(key, !entry.open));
  if (isOpen) unfold();
  else entry.addEventListener("toggle", unfold, { once: true });
  return entry;
}

/** The advice with the most at stake, if it is about several kernels. @param {FindingView[]} findings @param {Place} place */
function largestGains(findings, place) {
  const advice = findings.filter(({ category, gain }) => category === "advice" && gain);
  if (new Set(advice.map(({ kernel }) => kernel?.rank)).size < 2) return [];
  advice.sort((a, b) => Number(b.gain?.percent) - Number(a.gain?.percent));
  const entries = advice
    .slice(0, LARGEST_GAINS)
    .map((it, at) => findingEntry(it, place, { open: at === 0, named: true }));
  return [html("article", { class: "card findings gains" }, html("h3", {}, "What to fix first"), entries)];
}

/** @param {FindingView[]} findings @param {Place} place */
export function findingGroups(findings, place) {
  const spansWorkloads = place.workload === null;
  // A verdict on the whole run says whether kernels matter at all, so it comes before the advice on them.
  const runVerdict = findings.find(({ kernel, category }) => !kernel && category === "verdict" && !spansWorkloads);
  const gains = largestGains(runVerdict ? findings.filter(({ kernel }) => kernel) : findings, place);
  // Likewise, what can be saved of the whole run comes before what can be saved of its kernels' time.
  const isOfKernelTime = (/** @type {FindingView} */ { kernel, gain }) =>
    Number(Boolean(runVerdict) && !kernel && gain?.whole === "GPU time");
  const sorted = findings.toSorted((a, b) => isOfKernelTime(a) - isOfKernelTime(b));
  const groups = groupBy(sorted, ({ kernel, section }) => `${kernel?.rank} ${spansWorkloads && section}`);
  const isGeneral = (/** @type {FindingView[]} */ [{ kernel }]) => Number(!kernel && !spansWorkloads);
  const ordered = [...groups.values()].sort((a, b) => isGeneral(b) - isGeneral(a));
  const groupCards = ordered.map((group, position) => {
    const link = group[0].kernel;
    const kernel = link && linkedKernel(link, place.workload)?.kernel;
    const share = typeof kernel?.percent === "number" ? `${kernel.percent.toFixed(1)}% of GPU time, ` : "";
    const extent =
      kernel &&
      !isNeverRun(place.workload) &&
      html("span", { class: "muted" }, ` ${share}${counted(kernel.count, "dispatch", "dispatches")}`);
    const heading = html(
      "h3",
      {},
      link
        ? kernelName(link, place)
        : spansWorkloads
          ? withShortPaths(group[0].section)
          : runVerdict && !isNeverRun(place.workload)
            ? "The whole run"
            : "All kernels",
      extent,
    );
    const lead = group.find(({ category }) => category !== "verdict" && category !== "passed-check") ?? group[0];
    const isOpen = (/** @type {FindingView} */ finding) =>
      finding === runVerdict ||
      (!gains.length &&
        position < OPEN_GROUPS + Number(spansWorkloads) &&
        (finding === lead || place.kernels.length === 1));
    return html(
      "article",
      { class: "card findings" },
      heading,
      group.map((finding) => findingEntry(finding, place, { open: isOpen(finding) })),
    );
  });
  return groupCards.toSpliced(runVerdict ? 1 : 0, 0, ...gains);
}
