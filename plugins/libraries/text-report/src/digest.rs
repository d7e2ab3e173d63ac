//! A workload's summary on one screen: the verdicts, the doubts about the data, and the advice that matters most.

use rpc_plugin_api::data::Kernel;
use rpc_plugin_api::rich_views::RichView;
use rpc_plugin_api::text::counted;
use rpc_plugin_api::views::{Body, Finding, FindingKind, Table, View};

use crate::finding::{command_lines, evidence_text};
use crate::line::{Line, Style, width_of, wrap};
use crate::numbers::decimal;
use crate::page::Page;
use crate::top_kernels;

/// The section of the findings that are drawn this way.
pub const SECTION: &str = "Summary";
/// With the workload's heading, the banner and a prompt, this fills a terminal of the classic 24 lines.
const LINES: usize = 19;
/// With the heading, the notes and a prompt, the first screen stays within 50 lines.
const LINES_OF_ONE_SCREEN: usize = 34;
const MOST_VERDICTS: usize = 5;
const MOST_WARNINGS: usize = 2;
/// Beside the first kernel, what concerns less of the GPU time than this is left out.
const LEAST_PERCENT: f64 = 1.0;
const NAME_WIDTH: usize = 30;

#[derive(Clone, Copy)]
struct Item<'a> {
    title: &'a str,
    finding: &'a Finding,
    kernel: Option<&'a Kernel>,
    percent_of_wall_time: Option<f64>,
    likely_gain: Option<f64>,
    /// Where the reasoning is.
    analysis: &'a str,
}

impl<'a> Item<'a> {
    fn of(view: &'a RichView, kernels: &'a [Kernel]) -> Option<Self> {
        let Body::Finding(finding) = &view.body else { return None };
        let kernel = finding.kernel.as_ref().and_then(|link| kernels.iter().find(|kernel| kernel.rank == link.rank));
        let percent_of_wall_time = view.wall_gain.as_ref().map(|gain| gain.percent_of_wall_time);
        let analysis = view.analysis.as_ref().unwrap_or(&view.id);
        Some(Self {
            title: &view.title,
            finding,
            kernel,
            percent_of_wall_time,
            likely_gain: view.likely_gain,
            analysis,
        })
    }

    /// The percentage that it can save, and of what.
    fn gain(&self) -> Option<(f64, &'static str)> {
        let of_gpu = self.finding.gain.as_ref().map(|gain| (gain.percent_of_gpu_time, "GPU time"));
        self.percent_of_wall_time.map(|percent| (percent, "wall time")).or(of_gpu)
    }

    fn is_of_top(&self, kernels: &[Kernel]) -> bool {
        self.kernel.zip(kernels.first()).is_none_or(|(kernel, top)| kernel.rank == top.rank)
    }
}

/// Lines that could be shown. Those with the lower `need` get the room first.
struct Block {
    need: usize,
    /// How many findings it tells of.
    findings: usize,
    lines: Vec<Line>,
}

pub fn is_advice(view: &View) -> bool {
    matches!(&view.body, Body::Finding(finding) if finding.kind == FindingKind::Advice)
}

/// Of the summary's views: advice from any analysis, and the verdicts and warnings of [`SECTION`].
pub fn takes(view: &View) -> bool {
    let is_ours = |kind| matches!(kind, FindingKind::Verdict | FindingKind::DataWarning);
    is_advice(view) || view.section == SECTION && matches!(&view.body, Body::Finding(finding) if is_ours(finding.kind))
}

pub fn shortened(name: &str, width: usize) -> String {
    if width_of(name) <= width {
        return name.to_owned();
    }
    let mut kept: String = name.chars().take(width).collect();
    while width_of(&kept) >= width && kept.pop().is_some() {}
    kept + "…"
}

fn hanging(mut lead: Line, style: Style, text: &str, width: usize) -> Vec<Line> {
    let indent = lead.width();
    let pieces = if text.is_empty() { Vec::new() } else { wrap(style, text, width.saturating_sub(indent)) };
    pieces.iter().map(|piece| std::mem::replace(&mut lead, Line::spaces(indent)).append(piece).clone()).collect()
}

fn labelled(label: &str, text: &str, width: usize) -> Vec<Line> {
    hanging(Line::of(Style::Dim, &format!("  {label}")), Style::Plain, text, width)
}

fn percent(value: f64) -> String {
    if value > 0.0 && value < 0.5 { "<1%".into() } else { decimal(value, 0) + "%" }
}

fn verdicts(items: &[Item], width: usize) -> Vec<Block> {
    let shown = &items[..items.len().min(MOST_VERDICTS)];
    let named = || shown.iter().filter_map(|item| Some((item.kernel?, item.title)));
    let longest_name = named().map(|(kernel, _)| width_of(&kernel.short_name)).max().unwrap_or(0);
    let longest_title = named().map(|(_, title)| width_of(title)).max().unwrap_or(0);
    let share_end = 9 + named().map(|(kernel, _)| kernel.rank.to_string().len()).fold(2, usize::max);
    let name_width = longest_name.min(width.saturating_sub(longest_title + share_end + 3).max(12));
    let block = |(index, item): (usize, &Item)| {
        let mut lead = Line::of(Style::Heading, "■ ");
        if let Some(kernel) = item.kernel {
            lead.push(Style::Dim, &format!("-k {}", kernel.rank));
            let share = Line::of(Style::Plain, &kernel.percent.map_or("N/A".into(), percent));
            lead.append_ending_at(share_end, &share).pad_to(share_end + 1);
            lead.push(Style::Strong, &shortened(&kernel.short_name, name_width)).pad_to(share_end + 3 + name_width);
        }
        Block { need: index.saturating_sub(2) * 4, findings: 1, lines: hanging(lead, Style::Plain, item.title, width) }
    };
    shown.iter().enumerate().map(block).collect()
}

/// The verdicts on the whole run, and then the top kernels side by side.
fn overview(page: &Page, verdicts_found: &[Item], kernels: &[Kernel], extras: &[&Table]) -> Vec<Block> {
    let of_run: Vec<Item> = verdicts_found.iter().copied().filter(|item| item.kernel.is_none()).collect();
    let mut blocks = verdicts(&of_run, page.prose_width());
    let shown = top_kernels::shown(kernels);
    let verdict_of = |kernel: &Kernel| {
        verdicts_found.iter().find(|item| item.kernel.is_some_and(|it| it.rank == kernel.rank)).map(|item| item.title)
    };
    if !shown.is_empty() {
        let mut lines = Vec::from_iter((!blocks.is_empty()).then(Line::default));
        lines.extend(top_kernels::lines(page, shown, extras, verdict_of));
        lines.push(Line::default());
        blocks.push(Block { need: 0, findings: shown.iter().filter_map(verdict_of).count(), lines });
    }
    blocks
}

fn headline(item: &Item, more_kernels: usize) -> String {
    let others = if more_kernels > 0 { format!(" and {more_kernels} more") } else { String::new() };
    let kernel = item.finding.kernel.as_ref().map_or(String::new(), |kernel| {
        format!("{} (-k {}){others}: ", shortened(&kernel.short_name, NAME_WIDTH), kernel.rank)
    });
    format!("{kernel}{} [{}]", item.title, item.finding.rule)
}

/// One for each rule, whatever the number of kernels.
fn warnings(items: &[Item], kernels: &[Kernel], width: usize) -> Vec<Block> {
    let of_rule = |item: &Item| items.iter().filter(|other| other.finding.rule == item.finding.rule).count();
    let is_first = |(at, item): &(usize, &Item)| items[..*at].iter().all(|it| it.finding.rule != item.finding.rule);
    let mut blocks = Vec::new();
    for (index, (_, item)) in items.iter().enumerate().filter(is_first).take(MOST_WARNINGS).enumerate() {
        let lines = hanging(Line::of(Style::Bad, "! "), Style::Strong, &headline(item, of_rule(item) - 1), width);
        blocks.push(Block { need: 4 * index, findings: of_rule(item), lines });
        let need = if item.is_of_top(kernels) && index == 0 { 1 } else { 9 + index };
        blocks.push(Block { need, findings: 0, lines: labelled("", &item.finding.detail, width) });
    }
    blocks
}

fn advice(items: &[Item], decimals: usize, width: usize) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (index, item) in items.iter().enumerate().take(LINES) {
        let gain = item.gain().map_or(String::new(), |(gain, whole)| {
            let likely = item.likely_gain.filter(|_| item.percent_of_wall_time.is_none());
            let likely = likely.map_or(String::new(), |likely| format!(", likely {}", percent(likely)));
            format!("Up to {} of {whole}{likely}: ", percent(gain).trim_start_matches('<'))
        });
        let lines = hanging(Line::of(Style::Warning, "▲ "), Style::Strong, &(gain + &headline(item, 0)), width);
        blocks.push(Block { need: if index < 3 { index } else { 4 + index }, findings: 1, lines });
        let seen = labelled("Seen ", &evidence_text(item.finding, decimals), width);
        blocks.push(Block { need: 5 + 20 * index, findings: 0, lines: seen });
        let fix = labelled("Fix  ", item.finding.advice.as_deref().unwrap_or(""), width);
        blocks.push(Block { need: 6 * index, findings: 0, lines: fix });
    }
    blocks
}

/// Which blocks fit. One that explains a finding comes after it, and is shown only with it.
fn choose(blocks: &[Block], mut room: usize) -> Vec<bool> {
    let mut chosen = vec![false; blocks.len()];
    let mut order: Vec<usize> = (0..blocks.len()).collect();
    order.sort_by_key(|&index| blocks[index].need);
    let mut full = false;
    for index in order {
        let block = &blocks[index];
        let head = (0..=index).rfind(|&earlier| blocks[earlier].findings > 0).unwrap_or(index);
        let fits = block.need == 0 || block.lines.len() <= room;
        // A lesser finding never takes the place of a greater one that was too long.
        full |= head == index && !fits;
        if fits && if head == index { !full } else { chosen[head] } {
            (chosen[index], room) = (true, room.saturating_sub(block.lines.len()));
        }
    }
    chosen
}

/// `views` are those that [`takes`] accepts, the most important first within each kind.
pub fn write(page: &mut Page, views: &[RichView], kernels: &[Kernel], extras: &[&Table], advised_above: bool) {
    let item = |view| Item::of(view, kernels);
    let least = LEAST_PERCENT * kernels.iter().filter_map(|kernel| kernel.percent).sum::<f64>() / 100.0;
    let matters = |item: &Item| {
        let gain = item.gain().map(|(gain, _)| gain);
        item.is_of_top(kernels) || gain.or(item.kernel.and_then(|it| it.percent)).is_none_or(|it| it >= least)
    };
    let items: Vec<Item> = views.iter().filter_map(item).filter(matters).collect();
    let of_kind = |kind| -> Vec<Item> { items.iter().copied().filter(|item| item.finding.kind == kind).collect() };
    let (bounds, doubts, mut tips) =
        (of_kind(FindingKind::Verdict), of_kind(FindingKind::DataWarning), of_kind(FindingKind::Advice));
    // Advice of several analyses is ranked together. What has no known gain keeps its order, after the rest.
    let at_stake = |item: &Item| item.gain().map_or(-1.0, |(gain, _)| gain);
    tips.sort_by(|a, b| at_stake(b).total_cmp(&at_stake(a)));
    // Where most of the wall time is lost outside the kernels, a kernel's advice needs a gain to earn its place.
    if tips.iter().any(|item| item.percent_of_wall_time.is_some_and(|percent| percent > 50.0)) {
        tips.retain(|item| item.kernel.is_none() || item.gain().is_some());
    }
    let width = page.prose_width();
    let mut blocks =
        if page.is_one_screen { overview(page, &bounds, kernels, extras) } else { verdicts(&bounds, width) };
    blocks.extend(warnings(&doubts, kernels, width));
    blocks.extend(advice(&tips, page.decimals(), width));

    // Where the top verdict has no evidence, what stands in its way comes before any advice.
    // So does what a verdict on the whole run asks for.
    let unsupported = bounds.first().filter(|top| top.finding.evidence.is_empty());
    let obstacles = bounds.first().into_iter().filter(|top| top.kernel.is_none());
    let urgent = obstacles.chain(doubts.iter().filter(|item| unsupported.is_some() && item.is_of_top(kernels)));
    let command = urgent.chain(&tips).chain(&bounds).find_map(|item| item.finding.command.as_deref());
    let next = command.map_or(Vec::new(), |command| command_lines(Line::of(Style::Dim, "Next"), command, page.width));

    let room = if page.is_one_screen { LINES_OF_ONE_SCREEN } else { LINES };
    let chosen = choose(&blocks, room.saturating_sub(next.len() + 1));
    let shown = || blocks.iter().zip(&chosen).filter(|(_, chosen)| **chosen).map(|(block, _)| block);
    shown().for_each(|block| page.lines(&block.lines));
    let left_out = views.len() - shown().map(|block| block.findings).sum::<usize>();
    let none = if tips.is_empty() && !advised_above { "No advice. " } else { "" };
    let more = if left_out > 0 { counted(left_out, "more finding") + " and " } else { String::new() };
    let mut plugins: Vec<_> = views.iter().filter_map(item).map(|item| format!("--plugin {}", item.analysis)).collect();
    plugins.sort();
    plugins.dedup();
    let reasoning =
        if plugins.is_empty() { String::new() } else { format!("{} shows {more}the reasoning. ", plugins.join(" ")) };
    let tables = if page.is_one_screen { "--all shows every table." } else { "" };
    page.paragraph(Style::Dim, format!("{none}{reasoning}{tables}").trim_end());
    page.lines(&next);
}
