//! The flow of views down the page: section headings, pages of one table, and the folding of empty tables.

use rpc_plugin_api::Result;
use rpc_plugin_api::data::Kernel;
use rpc_plugin_api::rich_views::{Picture, RichView};
use rpc_plugin_api::views::{Body, View};

use crate::footnotes::Footnotes;
use crate::line::{Line, Style, width_of};
use crate::page::{Page, is_numbered};
use crate::table::{OpenTable, is_uncollected};
use crate::{bars, diagram, digest, finding, listing, scale, scatter, strips, top_kernels, tree};

pub struct Report {
    page: Page,
    simulated: bool,
    /// The section whose heading was the last to be shown.
    section: Option<String>,
    /// The last table, with the notes that go under it once it has ended.
    open_table: Option<(OpenTable, Vec<String>)>,
    folded: Vec<Folded>,
    /// Some advice on the current workload has been shown, outside the digest.
    has_advice: bool,
}

/// A table whose counters were not collected.
struct Folded {
    id: String,
    title: String,
    section: String,
}

impl Report {
    pub fn new(page: Page) -> Self {
        Self { page, simulated: false, section: None, open_table: None, folded: Vec::new(), has_advice: false }
    }

    /// Ends what was being shown, for a new workload or kernel, and lends the page for its heading.
    pub fn begin_part(&mut self, simulated: bool) -> &mut Page {
        self.end_table();
        self.write_folded();
        (self.simulated, self.section) = (simulated, None);
        &mut self.page
    }

    pub fn show(&mut self, view: &RichView) {
        // Bars compare rows, so those keep one unit.
        if self.page.is_scaled && view.picture.is_none() {
            let mut scaled = view.clone();
            scale::rescale_view(&mut scaled);
            return self.draw(&scaled);
        }
        self.draw(view);
    }

    fn draw(&mut self, view: &RichView) {
        self.has_advice |= digest::is_advice(view);
        if let Body::Table(table) = &view.body {
            if let Some((open, _)) = self.open_table.as_mut().filter(|_| table.continued) {
                return open.write_page(&mut self.page, table);
            }
            if is_uncollected(table) {
                let (id, title, section) = (view.id.clone(), view.title.clone(), view.section.clone());
                self.end_table();
                return self.folded.push(Folded { id, title, section });
            }
        }
        self.end_table();
        self.write_folded();
        self.write_headings(view);
        let (page, mut footnotes) = (&mut self.page, Footnotes::default());
        match &view.body {
            Body::Table(table) => {
                if let Some(Picture::StackedBars(picture)) = &view.picture {
                    bars::write(page, table, &picture.columns);
                }
                let (open, _) = self.open_table.insert((OpenTable::default(), view.notes.clone()));
                return open.write_page(page, table);
            }
            Body::Tree(body) => tree::write(page, body, &mut footnotes),
            Body::Diagram(body) => diagram::write(page, body, &mut footnotes),
            Body::Scatter(body) => scatter::write(page, body, &mut footnotes),
            Body::Series(body) => strips::write_series(page, body),
            Body::HeatMap(body) => strips::write_heat_map(page, body),
            Body::Listing(body) => listing::write(page, body, &mut footnotes),
            Body::Finding(body) => finding::write(page, view, body, &mut footnotes),
        }
        write_notes(page, footnotes, &view.notes);
    }

    /// The digest comes last, where the eye lands. With descriptions, its findings are shown in full.
    pub fn show_summary(&mut self, views: Vec<RichView>, kernels: &[Kernel]) {
        let in_full = self.page.settings.show_descriptions;
        let (mut digested, others): (Vec<_>, Vec<_>) =
            views.into_iter().partition(|view| !in_full && digest::takes(view));
        let (extras, others): (Vec<_>, Vec<_>) =
            others.iter().partition(|view| top_kernels::extra_columns(view).is_some());
        let extras: Vec<_> = extras.into_iter().filter_map(|view| top_kernels::extra_columns(view)).collect();
        if self.page.is_one_screen {
            digested.extend(others.into_iter().filter(|view| matches!(view.body, Body::Finding(_))).cloned());
        } else {
            others.into_iter().for_each(|view| self.show(view));
        }
        if self.page.is_scaled {
            digested.iter_mut().for_each(|view| scale::rescale_view(view));
        }
        let advised_above = std::mem::take(&mut self.has_advice);
        if !digested.is_empty() || self.page.is_one_screen {
            self.end_table();
            self.write_folded();
            self.write_section(digest::SECTION, "");
            digest::write(&mut self.page, &digested, kernels, &extras, advised_above);
        }
    }

    pub fn finish(mut self) -> Result<()> {
        self.begin_part(false);
        self.page.finish()
    }

    fn write_section(&mut self, section: &str, number: &str) {
        if self.section.as_deref() != Some(section) && !section.is_empty() {
            let label = if self.simulated { " (simulated)" } else { "" };
            self.page.banner('━', &format!("{number}{section}{label}"));
            self.section = Some(section.to_owned());
        }
    }

    fn write_headings(&mut self, view: &View) {
        let panel = view.id.split('.').next().filter(|_| is_numbered(&view.id) && !view.summary);
        self.write_section(&view.section, &panel.map_or(String::new(), |panel| format!("{panel}. ")));
        self.page.gap();
        if !matches!(view.body, Body::Finding(_)) && !view.title.is_empty() {
            let id = if is_numbered(&view.id) {
                Line::of(Style::Heading, &format!("{} ", view.id))
            } else {
                Line::default()
            };
            self.page.item(id, Style::Heading, &view.title);
        }
    }

    fn end_table(&mut self) {
        if let Some((table, notes)) = self.open_table.take() {
            write_notes(&mut self.page, table.footnotes, &notes);
        }
    }

    fn write_folded(&mut self) {
        let (Some(first), Some(last)) = (self.folded.first(), self.folded.last()) else { return };
        let is_alone = self.folded.len() == 1;
        // The rest of a section that is on show goes by its tables' titles, and any other by its own.
        let is_on_show = |table: &Folded| is_alone || self.section.as_ref() == Some(&table.section);
        let mut names: Vec<&str> = Vec::new();
        names.extend(self.folded.iter().map(|table| if is_on_show(table) { &*table.title } else { &*table.section }));
        names.dedup();
        let ids = if is_alone { first.id.clone() } else { format!("{} to {}", first.id, last.id) };
        let sentence = |count: usize| match count {
            0 => format!("{ids}: counters not collected"),
            _ => format!(
                "{ids}: counters not collected ({}{})",
                names[..count].join("; "),
                if count < names.len() { "; …" } else { "" }
            ),
        };
        let longest = (1..=names.len()).map(sentence).rfind(|text| width_of(text) <= self.page.prose_width());
        let text = longest.unwrap_or_else(|| sentence(0));
        self.page.gap();
        self.page.paragraph(Style::Dim, &text);
        self.folded.clear();
    }
}

fn write_notes(page: &mut Page, footnotes: Footnotes, notes: &[String]) {
    footnotes.write(page);
    notes.iter().for_each(|note| page.paragraph(Style::Dim, note));
}
