//! The `html` writer: one offline page that shows any analysis.
//!
//! The page's code is in `page/`, and `document` wraps it around blocks of JSON, whose shapes are in `page/report.d.ts`.
//! Each list of views is a block of its own, which the browser parses only when it is shown. What repeats between
//! them is stored once, in the `Pool`.

mod cells;
mod document;
mod durations;
mod pool;
#[cfg(test)]
mod tests;
mod views;

use rpc_plugin_api::data::{Kernel, NoteLevel, Settings};
use rpc_plugin_api::values::Cell;
use rpc_plugin_api::views::Reading;
use rpc_plugin_api::{Options, Output, Result, Session, TextSink, Views, Workload, Writer};
use serde_json::{Value as Json, json};

use document::Document;
use pool::{Pool, text};
use views::Encoder;

pub struct HtmlWriter;

rpc_plugin_api::export_writer!(HtmlWriter);

impl Writer for HtmlWriter {
    fn write(session: &Session, output: &Output, options: &Options) -> Result<()> {
        let detailed = options.integer("kernels").unwrap_or(i64::MAX);
        let detailed = u64::try_from(detailed)
            .map_err(|_| format!("html.kernels is {detailed}, but it counts kernels. Pass 0 or more."))?;
        let settings = session.settings();
        let mut page = Page {
            document: Document::begin(TextSink::new(output.bytes(None)?)),
            encoder: Encoder { pool: Pool::default(), decimals: settings.decimals.into() },
            detailed: usize::try_from(detailed).unwrap_or(usize::MAX),
            settings: &settings,
        };
        let workloads = session.workloads();
        let workloads = workloads.iter().enumerate().map(|(index, workload)| page.workload(index, workload));
        let workloads = workloads.collect::<Result<Vec<_>>>()?;
        page.views("views-session", session.views())?;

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
    /// How many kernels of each workload get views of their own.
    detailed: usize,
    settings: &'a Settings,
}

impl Page<'_> {
    fn views(&mut self, id: &str, views: Views) -> Result<()> {
        self.document.block(id, views.rich().map(|view| Ok(self.encoder.view(&view?).to_string())))
    }

    /// Writes its views, and returns what the page needs to know of it from the start.
    fn workload(&mut self, index: usize, workload: &Workload) -> Result<Json> {
        let kernels = workload.kernels();
        self.views(&format!("views-{index}"), workload.views(None))?;
        for kernel in kernels.iter().take(self.detailed) {
            self.views(&format!("views-{index}-{}", kernel.rank), workload.views(Some(kernel.rank)))?;
        }
        let durations = durations::view(workload, &kernels, self.settings, &mut self.encoder);
        self.document.block(&format!("durations-{index}"), durations.map(|view| Ok(view.to_string())))?;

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
            "kernels": kernels.iter().map(|kernel| self.kernel(kernel)).collect::<Json>(),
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
