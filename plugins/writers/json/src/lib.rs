//! The `json` writer: every result, unrounded, as one document. `docs/reference/exports.md` describes its shape.
//!
//! The structs here are that shape. `results` asks the host for a list's views only when the list is written, so the
//! document is never in memory. `form` has all that differs in the compact form.

mod figures;
mod form;
mod head;
mod pack_tables;
mod results;
mod tables;
#[cfg(test)]
mod tests;
mod values;

use std::cell::RefCell;
use std::rc::Rc;

use rpc_plugin_api::data::{self, Durations, NoteLevel};
use rpc_plugin_api::{Options, Output, Result, Session, Writer};
use rpc_tidy::compact::{self, Texts};
use rpc_tidy::json::{self, Number, Object, Plain};
use serde::{Serialize, Serializer};

use form::{Form, Scope};
use results::{OfKernels, Results, Source};

const SCHEMA: u32 = 1;

pub struct JsonWriter;

rpc_plugin_api::export_writer!(JsonWriter);

#[derive(Serialize)]
struct Document<'a> {
    schema: u32,
    simulated: bool,
    rpc_version: &'a str,
    plugins: Vec<Plugin<'a>>,
    settings: Settings<'a>,
    workloads: Vec<Workload<'a>>,
    #[serde(flatten)]
    results: Results<'a>,
    /// Last, because it is filled while the results are written.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "texts_in_order")]
    texts: Option<&'a RefCell<Texts>>,
}

fn texts_in_order<S: Serializer>(texts: &Option<&RefCell<Texts>>, to: S) -> std::result::Result<S::Ok, S::Error> {
    texts.map(RefCell::borrow).as_deref().map(Texts::in_order).serialize(to)
}

#[derive(Serialize)]
struct Plugin<'a> {
    kind: &'a str,
    name: &'a str,
    version: &'a str,
    built_in: bool,
}

#[derive(Serialize)]
struct Settings<'a> {
    normalization: &'a str,
    time_unit: &'a str,
    top_count: u32,
    per_kernel: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    compact: bool,
}

#[derive(Serialize)]
struct Workload<'a> {
    path: String,
    arch: Option<String>,
    pack: Option<String>,
    format: String,
    simulated: bool,
    dispatch_count: u64,
    notes: Vec<Note>,
    facts: Object<'a, Plain<'a>>,
    measured_ceilings: Vec<Ceiling>,
    kernels: Vec<Kernel<'a>>,
    #[serde(flatten)]
    results: Results<'a>,
}

#[derive(Serialize)]
struct Note {
    level: &'static str,
    text: String,
}

#[derive(Serialize)]
struct Ceiling {
    device: u32,
    name: String,
    best: Number,
    low: Option<Number>,
    high: Option<Number>,
}

#[derive(Serialize)]
struct Kernel<'a> {
    rank: u32,
    name: &'a str,
    short_name: &'a str,
    count: u64,
    counted: u64,
    timed: u64,
    sum_ns: Option<Number>,
    mean_ns: Option<Number>,
    median_ns: Option<Number>,
    min_ns: Option<Number>,
    max_ns: Option<Number>,
    std_dev_ns: Option<Number>,
    pct: Option<Number>,
    #[serde(flatten)]
    results: Option<Results<'a>>,
}

impl Writer for JsonWriter {
    fn write(session: &Session, output: &Output, options: &Options) -> Result<()> {
        let (settings, workloads) = (session.settings(), session.workloads());
        let kernels: Vec<_> = workloads.iter().map(|workload| workload.kernels()).collect();
        let facts: Vec<_> = workloads.iter().map(|workload| workload.facts()).collect();
        let texts = compact::is_wanted(options).then(RefCell::default);
        let form = Form { scope: Scope::Session, kernels: &kernels, texts: texts.as_ref() };
        let workloads = workloads.iter().zip(&facts).enumerate().map(|(index, (workload, facts))| {
            let form = Form { scope: Scope::Workload, kernels: &kernels[index..=index], ..form };
            Workload::new(workload, facts, form, settings.per_kernel)
        });
        let workloads: Vec<_> = workloads.collect();
        let plugins = settings.plugins.iter();
        let document = Document {
            schema: SCHEMA,
            simulated: workloads.iter().any(|workload| workload.simulated),
            rpc_version: &settings.host_version,
            plugins: plugins
                .map(|it| Plugin { kind: &it.kind, name: &it.name, version: &it.version, built_in: it.built_in })
                .collect(),
            settings: Settings {
                normalization: &settings.normalization,
                time_unit: &settings.time_unit.label,
                top_count: settings.top_count,
                per_kernel: settings.per_kernel,
                compact: texts.is_some(),
            },
            workloads,
            results: Results { source: Source::Session(session), form },
            texts: texts.as_ref(),
        };
        json::write(output.bytes(None)?, &document)
    }
}

impl<'a> Workload<'a> {
    fn new(workload: &'a rpc_plugin_api::Workload, facts: &'a [data::Fact], form: Form<'a>, per_kernel: bool) -> Self {
        let data::WorkloadInfo { path, format, arch, pack, simulated, dispatch_count, notes } = workload.info();
        let note = |data::Note { level, text }| Note {
            level: if level == NoteLevel::Warning { "warning" } else { "info" },
            text,
        };
        let ceiling = |data::MeasuredCeiling { device, name, best, low, high }| Ceiling {
            device,
            name,
            best: Number(best),
            low: low.map(Number),
            high: high.map(Number),
        };
        let of_kernels = per_kernel.then(|| Rc::new(RefCell::new(OfKernels::new(workload))));
        let kernel = |kernel: &'a data::Kernel| {
            let source = of_kernels.clone().map(|shared| Source::Kernel(shared, kernel.rank));
            Kernel::new(kernel, source.map(|source| Results { source, form: Form { scope: Scope::Kernel, ..form } }))
        };
        Self {
            path,
            arch,
            pack,
            format,
            simulated,
            dispatch_count,
            notes: notes.into_iter().map(note).collect(),
            facts: facts.iter().map(|fact| (fact.name.as_str(), Plain::from(&fact.value))).collect(),
            measured_ceilings: workload.measured_ceilings().into_iter().map(ceiling).collect(),
            kernels: form.kernels.iter().flatten().map(kernel).collect(),
            results: Results { source: Source::Workload(workload), form },
        }
    }
}

impl<'a> Kernel<'a> {
    fn new(kernel: &'a data::Kernel, results: Option<Results<'a>>) -> Self {
        let duration = |pick: fn(Durations) -> Option<f64>| kernel.durations.and_then(pick).map(Number);
        Self {
            rank: kernel.rank,
            name: &kernel.name,
            short_name: &kernel.short_name,
            count: kernel.count,
            counted: kernel.counted,
            timed: kernel.durations.map_or(0, |durations| durations.timed),
            sum_ns: duration(|all| Some(all.sum)),
            mean_ns: duration(|all| Some(all.mean)),
            median_ns: duration(|all| all.median),
            min_ns: duration(|all| all.min),
            max_ns: duration(|all| all.max),
            std_dev_ns: duration(|all| all.std_dev),
            pct: kernel.percent.map(Number),
            results,
        }
    }
}
