//! Draws results as text, for the `stdout` and `txt` writers.
//!
//! [`write_report`] walks the workloads. A `Report` takes their views one at a time and hands each to the module of
//! its kind. Those build `Line`s, which know their width and escape users' text, and put them on the `Page`. Tables,
//! trees and listings share one `Grid`, which fits columns to the window.

mod bars;
mod diagram;
mod digest;
mod finding;
mod fit;
mod footnotes;
mod grid;
mod line;
mod listing;
mod numbers;
mod page;
mod report;
mod scale;
mod scatter;
mod strips;
mod table;
#[cfg(test)]
mod tests;
mod top_kernels;
mod tree;

use rpc_plugin_api::data::{Kernel, NoteLevel, WorkloadInfo};
use rpc_plugin_api::text::{counted, escape_controls};
use rpc_plugin_api::views::{Body, FindingKind, View};
use rpc_plugin_api::{Output, Result, Session, TextSink, Workload};

use line::Style;
use page::Page;
use report::Report;

/// Where a workload's repairs, warnings and caveats go.
#[derive(Clone, Copy, PartialEq)]
pub enum WorkloadNotes {
    Included,
    /// The host prints them there.
    LeftToStandardError,
    /// Each has a line, and the summary takes the rest of one screen.
    OnOneScreen,
}

/// For whom the report is written.
#[derive(Clone, Copy)]
pub struct Manner {
    pub notes: WorkloadNotes,
    /// Each value has the unit that suits its size.
    pub is_scaled: bool,
}

impl From<WorkloadNotes> for Manner {
    fn from(notes: WorkloadNotes) -> Self {
        Self { notes, is_scaled: false }
    }
}

const MOST_SHORT_NOTES: usize = 5;

pub fn write_report(session: &Session, output: &Output, manner: impl Into<Manner>) -> Result<()> {
    let Manner { notes, is_scaled } = manner.into();
    let mut page = Page::new(TextSink::new(output.bytes(None)?), output.terminal(), session.settings());
    (page.is_scaled, page.is_one_screen) = (is_scaled, notes == WorkloadNotes::OnOneScreen);
    let mut report = Report::new(page);
    let workloads = session.workloads();
    let spanning = session.views().rich().collect::<Result<Vec<_>>>()?;
    // A comparison takes the place of the workloads' own reports.
    let stands_alone = workloads.len() > 1 && spanning.iter().any(|view| view.summary);
    for workload in &workloads {
        write_heading(&mut report, workload, notes);
        if !stands_alone {
            write_workload(&mut report, workload)?;
        }
    }
    report.begin_part(workloads.iter().any(|workload| workload.info().simulated));
    // The summary counts the checks that passed.
    let is_pass = |view: &View| matches!(&view.body, Body::Finding(it) if it.kind == FindingKind::PassedCheck);
    spanning.iter().filter(|view| view.summary || !is_pass(view)).for_each(|view| report.show(view));
    write_versions(report.begin_part(false), notes);
    report.finish()
}

/// A file must say all that made it. On a terminal, `rpc --version` tells of what is built in.
fn write_versions(page: &mut Page, notes: WorkloadNotes) {
    let mut settings = page.settings.clone();
    settings.plugins.retain(|plugin| notes == WorkloadNotes::Included || !plugin.built_in);
    if !settings.plugins.is_empty() {
        page.gap();
        page.paragraph(Style::Dim, &format!("Made by {}.", settings.made_by()));
    }
}

fn write_heading(report: &mut Report, workload: &Workload, notes: WorkloadNotes) {
    let (info, kernels) = (workload.info(), workload.kernels());
    let page = report.begin_part(info.simulated);
    let mut title = info.path;
    if let Some(arch) = &info.arch {
        title += &format!(" · {arch}");
    }
    if info.dispatch_count > 0 {
        let dispatches = counted(info.dispatch_count, "dispatch");
        title += &format!(" · {dispatches} of {}", counted(kernels.len(), "kernel"));
    }
    page.gap();
    page.paragraph(Style::Strong, &title);
    if info.simulated {
        page.paragraph(Style::Warning, "Simulated data: these numbers do not come from a real GPU.");
    }
    if notes == WorkloadNotes::OnOneScreen {
        write_short_notes(page, &workload.info());
    }
    for note in info.notes.iter().filter(|_| notes == WorkloadNotes::Included) {
        let label = if note.level == NoteLevel::Warning { "Warning: " } else { "Note: " };
        page.item(line::Line::of(Style::Warning, label), Style::Plain, &note.text);
    }
}

/// Warnings come first.
fn write_short_notes(page: &mut Page, info: &WorkloadInfo) {
    let mut notes: Vec<_> = info.notes.iter().collect();
    notes.sort_by_key(|note| note.level != NoteLevel::Warning);
    for note in notes.iter().take(MOST_SHORT_NOTES) {
        let (style, sign) =
            if note.level == NoteLevel::Warning { (Style::Warning, "! ") } else { (Style::Dim, "• ") };
        // The heading has the workload's path already.
        let text =
            note.text.strip_prefix(&info.path).map_or(&*note.text, |rest| rest.trim_start_matches(['/', ':', ' ']));
        let text = digest::shortened(&escape_controls(text), page.width - 2);
        page.line(line::Line::of(style, sign).push(Style::Dim, &text));
    }
    if notes.len() > MOST_SHORT_NOTES {
        page.paragraph(Style::Dim, &format!("  --all shows {}.", counted(notes.len() - MOST_SHORT_NOTES, "more note")));
    }
}

fn write_workload(report: &mut Report, workload: &Workload) -> Result<()> {
    let (info, kernels) = (workload.info(), workload.kernels());
    let page = report.begin_part(info.simulated);
    let (per_kernel, top_count) = (page.settings.per_kernel, page.settings.top_count as usize);
    let mut summary = Vec::new();
    for view in workload.views(None).rich() {
        let mut view = view?;
        view.keep_largest_nodes(top_count as u32);
        if view.summary { summary.push(view) } else { report.show(&view) }
    }
    if per_kernel {
        write_kernels(report, workload, &kernels, top_count)?;
        report.begin_part(info.simulated);
    }
    report.show_summary(summary, &kernels);
    Ok(())
}

fn write_kernels(report: &mut Report, workload: &Workload, kernels: &[Kernel], top_count: usize) -> Result<()> {
    let simulated = workload.info().simulated;
    for kernel in kernels.iter().take(top_count) {
        let mut views = workload.views(Some(kernel.rank)).rich().peekable();
        if views.peek().is_none() {
            continue;
        }
        let page = report.begin_part(simulated);
        page.banner('═', &format!("Kernel {}: {}", kernel.rank, kernel.short_name));
        let share = kernel.percent.map(|percent| numbers::decimal(percent, page.decimals()));
        let share = share.map_or(String::new(), |share| format!(", {share}% of GPU time"));
        page.paragraph(Style::Dim, &(counted(kernel.count, "dispatch") + &share));
        for view in views {
            report.show(&view?);
        }
    }
    if let Some(next) = kernels.get(top_count) {
        let page = report.begin_part(simulated);
        let (count, rank) = (kernels.len(), next.rank);
        page.gap();
        page.paragraph(
            Style::Warning,
            &format!(
                "These are the top {top_count} of {count} kernels. \
                 Pass -k {rank} for the next one, or --max-stat-num {count} for all."
            ),
        );
    }
    Ok(())
}
