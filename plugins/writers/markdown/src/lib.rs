//! The `markdown` writer, in GitHub's dialect: findings first, and a workload's panels folded under them.
//!
//! `page` holds the blocks of Markdown and keeps users' text text. `views` turns each kind of view into those blocks.

mod page;
#[cfg(test)]
mod tests;
mod views;

use rpc_plugin_api::data::{NoteLevel, Settings};
use rpc_plugin_api::rich_views::RichView;
use rpc_plugin_api::views::{Body, FindingKind, View};
use rpc_plugin_api::{Options, Output, Result, Session, TextSink, Workload, Writer};

use page::{Page, escape};

pub struct MarkdownWriter;

rpc_plugin_api::export_writer!(MarkdownWriter);

impl Writer for MarkdownWriter {
    fn write(session: &Session, output: &Output, _: &Options) -> Result<()> {
        let (settings, workloads) = (session.settings(), session.workloads());
        let mut page = Page::new(TextSink::new(output.bytes(None)?), &settings);
        if workloads.iter().any(|workload| workload.info().simulated) {
            page.block("> **Simulated data:** these numbers do not come from a real GPU.");
        }
        let spanning = session.views().rich().collect::<Result<Vec<_>>>()?;
        write_spanning(&mut page, &spanning);
        let stands_alone = workloads.len() > 1 && spanning.iter().any(|view| view.summary);
        for workload in &workloads {
            if stands_alone {
                write_notes(&mut page, workload)
            } else {
                write_workload(&mut page, workload, &settings)?
            }
        }
        page.finish()
    }
}

/// A comment has a limit on its size, so single passes are left to the summary that counts them.
fn write_spanning(page: &mut Page, views: &[RichView]) {
    let is_pass = |view: &View| matches!(&view.body, Body::Finding(it) if it.kind == FindingKind::PassedCheck);
    for section in views.chunk_by(|a, b| a.section == b.section) {
        page.heading(2, &section[0].section);
        section.iter().filter(|view| view.summary || !is_pass(view)).for_each(|view| views::write(page, view));
    }
}

fn write_notes(page: &mut Page, workload: &Workload) {
    for note in workload.info().notes {
        let label = if note.level == NoteLevel::Warning { "Warning" } else { "Note" };
        page.block(&format!("> **{label}:** {}", escape(&note.text)));
    }
}

fn write_workload(page: &mut Page, workload: &Workload, settings: &Settings) -> Result<()> {
    let info = workload.info();
    page.heading(2, &[Some(info.path), info.arch].into_iter().flatten().collect::<Vec<_>>().join(" · "));
    write_notes(page, workload);
    // Two passes over the stream, because a list of dispatches can be larger than memory.
    let mut has_summary = false;
    for view in workload.views(None).rich() {
        let view = view?;
        if view.summary {
            views::write(page, &view);
            has_summary = true;
        }
    }
    let shortened = workload.views(None).rich().map(|view| {
        let mut view = view?;
        view.keep_largest_nodes(settings.top_count);
        Ok(view)
    });
    write_sections(page, shortened, has_summary, |view| !view.summary)?;
    let kernels = if settings.per_kernel { workload.kernels() } else { Vec::new() };
    for kernel in kernels.iter().take(settings.top_count as usize) {
        page.heading(3, &format!("Kernel {}: {}", kernel.rank, kernel.short_name));
        write_sections(page, workload.views(Some(kernel.rank)).rich(), true, |_| true)?;
    }
    if kernels.len() > settings.top_count as usize {
        page.text(&format!(
            "The top {} of {} kernels. --max-stat-num N shows more.",
            settings.top_count,
            kernels.len()
        ));
    }
    Ok(())
}

fn write_sections(
    page: &mut Page,
    views: impl Iterator<Item = Result<RichView>>,
    folded: bool,
    is_wanted: fn(&View) -> bool,
) -> Result<()> {
    let mut section = None;
    for view in views {
        let view = view?;
        if !is_wanted(&view) {
            continue;
        }
        if section.as_ref() != Some(&view.section) {
            page.end_fold();
            page.begin_fold(&view.section, folded);
            section = Some(view.section.clone());
        }
        views::write(page, &view);
    }
    page.end_fold();
    Ok(())
}
