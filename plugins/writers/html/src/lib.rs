//! The `html` writer: one offline page that shows any analysis.
//!
//! The page's code is in `page/`, and `document` wraps it around blocks of JSON, whose shapes are in `page/report.d.ts`.
//! Each list of views is a block of its own, which the browser parses only when it is shown. What repeats between
//! them is stored once, in the `Pool`.

mod cells;
mod document;
mod durations;
mod evidence;
mod pool;
#[cfg(test)]
mod tests;
mod timeline;
mod views;

use rpc_plugin_api::data::{Kernel, NoteLevel, Settings};
use rpc_plugin_api::values::Cell;
use rpc_plugin_api::views::{Body, Reading};
use rpc_plugin_api::{Options, Output, Result, Session, TextSink, Views, Workload, Writer};
use serde_json::{Value as Json, json};

use document::Document;
use evidence::Subject;
use pool::{Pool, text};
use views::Encoder;

/// The data's share of a file of 15 MB, which mail still carries. The workloads divide it evenly.
const DATA_BYTES: usize = 13_500_000;
/// Of a workload's share, the timelines may take this many tenths.
const TIMELINE_TENTHS: usize = 6;
/// So many kernels get views of their own, however large the file is.
const FEWEST_DETAILED: usize = 10;

pub struct HtmlWriter;

rpc_plugin_api::export_writer!(HtmlWriter);

impl Writer for HtmlWriter {
    fn write(session: &Session, output: &Output, options: &Options) -> Result<()> {
        let count = |kernels: i64| {
            let count = u64::try_from(kernels).map(|count| usize::try_from(count).unwrap_or(usize::MAX));
            count.map_err(|_| format!("html.kernels is {kernels}, but it counts kernels. Pass 0 or more."))
        };
        let detailed = options.integer("kernels").map(count).transpose()?;
        let (settings, all) = (session.settings(), session.workloads());
        let mut page = Page {
            document: Document::begin(TextSink::new(output.bytes(None)?)),
            encoder: Encoder { pool: Pool::default(), decimals: settings.decimals.into() },
            detailed,
            settings: &settings,
        };
        if let Some((workload, earlier)) = all.split_last() {
            let subject = Subject { workload, earlier, kernel: None, settings: &settings };
            page.views("views-session", session.views(), subject)?;
        }
        let mut workloads = Vec::new();
        for (index, workload) in all.iter().enumerate() {
            let room = DATA_BYTES.saturating_sub(page.bytes()) / (all.len() - index);
            workloads.push(page.workload(index, workload, room)?);
        }

        let plugins = settings.plugins.iter().map(|plugin| text(&plugin.to_string()));
        let report = json!({
            "version": text(&settings.host_version),
            "plugins": plugins.collect::<Json>(),
            "showDescriptions": settings.show_descriptions,
            "perKernel": settings.per_kernel,
            "workloads": workloads,
        });
        page.document.block("report", [Ok(report.to_string())])?;
        page.document.block("pool", page.encoder.pool.into_entries().map(Ok))?;
        page.document.finish()
    }
}

struct Page<'a> {
    document: Document,
    encoder: Encoder,
    /// How many kernels of each workload get views of their own. Without it, the file's size decides.
    detailed: Option<usize>,
    settings: &'a Settings,
}

impl Page<'_> {
    fn bytes(&self) -> usize {
        self.document.bytes + self.encoder.pool.bytes
    }

    fn views(&mut self, id: &str, views: Views, subject: Subject) -> Result<()> {
        let encoded = views.rich().map(|view| {
            let view = view?;
            let mut encoded = self.encoder.view(&view);
            if let Body::Finding(finding) = &view.body {
                self.encoder.explain(finding, subject, &mut encoded["evidence"])?;
            }
            Ok(encoded.to_string())
        });
        self.document.block(id, encoded)
    }

    /// Writes its views in about `room` bytes, and returns what the page needs to know of it from the start.
    fn workload(&mut self, index: usize, workload: &Workload, room: usize) -> Result<Json> {
        let (kernels, end) = (workload.kernels(), self.bytes() + room);
        let settings = self.settings;
        let subject = |kernel| Subject { workload, earlier: &[], kernel, settings };
        let list: Json = kernels.iter().map(|kernel| self.kernel(kernel)).collect();
        let list = self.encoder.pool.share(list);
        self.views(&format!("views-{index}"), workload.views(None), subject(None))?;
        let durations = durations::view(workload, &kernels, self.settings, &mut self.encoder);
        self.document.block(&format!("durations-{index}"), durations.map(|view| Ok(view.to_string())))?;
        let for_timeline = end.saturating_sub(self.bytes()).clamp(room / 10, room / 10 * TIMELINE_TENTHS);
        let waves = timeline::waves::views(workload, for_timeline / 3 * 2);
        let run = timeline::view(workload, for_timeline.saturating_sub(waves.iter().map(String::len).sum()));
        self.document.block(&format!("timeline-{index}"), waves.into_iter().chain(run).map(Ok))?;
        for (place, Kernel { rank, .. }) in kernels.iter().enumerate() {
            if self.detailed.map_or(place >= FEWEST_DETAILED && self.bytes() >= end, |count| place >= count) {
                break;
            }
            self.views(&format!("views-{index}-{rank}"), workload.views(Some(*rank)), subject(Some(*rank)))?;
        }

        // Read last, since evaluating adds to the notes.
        let info = workload.info();
        let notes = info.notes.iter();
        let notes = notes.map(|note| json!({"warning": note.level == NoteLevel::Warning, "text": text(&note.text)}));
        let facts = workload.facts().into_iter();
        let facts = facts.map(|fact| json!({"label": text(&fact.name), "cell": self.encoder.cell(&fact.value.into())}));
        Ok(json!({
            "facts": facts.collect::<Json>(),
            "path": text(&info.path),
            "arch": info.arch.as_deref().map(text),
            "format": text(&info.format),
            "simulated": info.simulated,
            "dispatchCount": info.dispatch_count,
            "notes": notes.collect::<Json>(),
            "kernels": list,
        }))
    }

    fn kernel(&mut self, kernel: &Kernel) -> Json {
        let times = kernel.durations.into_iter().flat_map(|all| {
            [("Total time", Some(all.sum)), ("Median", all.median), ("Shortest", all.min), ("Longest", all.max)]
        });
        let times = times.filter_map(|(label, time)| Some((label, time?)));
        let reading = |(label, nanoseconds): (&str, f64)| Reading {
            label: label.into(),
            metric: None,
            cell: Cell::number(nanoseconds / self.settings.nanoseconds_per_time_unit),
            unit: Some(self.settings.time_unit.clone()),
            decimals: None,
        };
        let times: Vec<Reading> = times.map(reading).collect();
        json!({
            "rank": kernel.rank,
            "name": self.encoder.pool.text(&kernel.name),
            "shortName": self.encoder.pool.text(&kernel.short_name),
            "count": kernel.count,
            "times": self.encoder.readings(&times),
            "percent": kernel.percent.map(cells::coordinate),
        })
    }
}
