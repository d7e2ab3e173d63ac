//! From the flags that name and filter workloads to their reports.

mod code;
mod filters;
mod kept_tables;
pub mod selections;
mod sharding;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use regex::Regex;
use rpc_metrics::Definitions;
use rpc_model::{InputError, Machine, Note, Workload};
use rpc_query::{Arguments, Filter, Presentation, Report};
use rpc_runtime::Host;

#[derive(Args)]
pub struct WorkloadFlags {
    /// A workload, a folder that holds one, or compiled code. Repeat the flag for several workloads
    #[arg(short, long, value_name = "PATH")]
    path: Vec<PathBuf>,

    /// Use a small built-in workload, which is simulated and needs no GPU
    #[arg(long, conflicts_with = "path")]
    pub example: bool,

    /// Correct the recorded facts about the machine, as in max_sclk:2200,max_mclk:1900
    #[arg(long, value_name = "FACT:VALUE", value_delimiter = ',', value_parser = correction)]
    specs_correction: Vec<(String, String)>,

    /// Show the kernels that match REGEX under a name of your own
    #[arg(long, value_name = "NAME=REGEX", value_parser = alias)]
    alias: Vec<(String, Regex)>,

    #[command(flatten)]
    pub code: code::CodeFlags,

    #[command(flatten)]
    filters: filters::FilterFlags,
}

fn correction(text: &str) -> Result<(String, String), &'static str> {
    let (fact, value) = text.split_once([':', '=']).ok_or("write FACT:VALUE, as in max_sclk:2200")?;
    Ok((fact.trim().to_owned(), value.trim().to_owned()))
}

fn alias(text: &str) -> Result<(String, Regex), String> {
    let (name, pattern) = text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("write NAME=REGEX")?;
    Ok((name.to_owned(), Regex::new(pattern).map_err(|error| error.to_string())?))
}

impl WorkloadFlags {
    pub fn paths(&self) -> &[PathBuf] {
        &self.path
    }

    pub fn is_empty(&self) -> bool {
        self.path.is_empty() && !self.example
    }

    pub fn add(&mut self, paths: Vec<PathBuf>) {
        self.path.extend(paths);
    }

    /// With `baseline` as the first workload.
    pub fn after(mut self, baseline: PathBuf) -> Self {
        self.path.insert(0, baseline);
        self
    }

    /// The filter of the workload at a position.
    pub fn filter(&self, position: usize) -> Result<Filter, InputError> {
        self.filters.for_path(position, self.path.len())
    }

    fn corrections(&self) -> Machine {
        let mut corrections = Machine::default();
        self.specs_correction.iter().for_each(|(fact, value)| corrections.set(fact, value));
        corrections
    }

    pub fn open(&self, host: &Arc<Host>, presentation: &Presentation) -> Result<Vec<Arc<Report>>, InputError> {
        self.open_with(host, presentation, |_, _, filter| filter)
    }

    /// `adjust` may change the filter of the workload at each position. A path that is given twice, as when two of its
    /// kernels are compared, is read once.
    pub fn open_with(
        &self,
        host: &Arc<Host>,
        presentation: &Presentation,
        adjust: fn(usize, &Workload, Filter) -> Filter,
    ) -> Result<Vec<Arc<Report>>, InputError> {
        if self.is_empty() {
            return Err(InputError::new("no workload was given", "Pass -p PATH, or try --example."));
        }
        let corrections = self.corrections();
        let mut read: Vec<(&Path, Arc<Workload>, Arc<Definitions>, _)> = Vec::new();
        let mut reports = Vec::new();
        let paths = if self.example { &[PathBuf::new()][..] } else { &self.path };
        for (position, path) in paths.iter().enumerate() {
            let filter = self.filters.for_path(position, paths.len())?;
            if !read.iter().any(|(known, ..)| known == path) {
                let (workload, merged) = match self.code.open_build(path) {
                    _ if self.example => (rpc_simulate::example()?, None),
                    Some(build) => (build?, None),
                    None => sharding::open(path)?,
                };
                let mut workload = self.code.prefer_known_architecture(host, workload)?;
                self.code.add_to(&mut workload, position, paths.len())?;
                let definitions = definitions_for(host, &mut workload, &corrections)?;
                let definitions = Arc::new(host.with_common_classes(definitions, crate::built_ins::COMMON_PACK)?);
                let mut workload = Arc::new(workload);
                if self.code.wants_listing(&workload) {
                    // The filters say which kernels are worth disassembling. Selectors come later, and only narrow that.
                    let filter = Filter { selectors: Vec::new(), ..adjust(position, &workload, filter.clone()) };
                    let (shared, shown) = (workload.clone(), presentation.clone());
                    let report = Report::new(shared, definitions.clone(), &corrections, &filter, &self.alias, shown)?;
                    let kernels = self.code.kernels_to_list(&report);
                    drop(report);
                    rpc_collect::list_kernels(Arc::get_mut(&mut workload).expect("its report is gone"), &kernels);
                }
                read.push((path, workload, definitions, merged.map(Arc::new)));
            }
            let (_, workload, definitions, merged) =
                read.iter().find(|(known, ..)| known == path).cloned().expect("it was read");
            let mut filter = adjust(position, &workload, filter);
            let report_under = |filter: &Filter| {
                let (workload, definitions) = (workload.clone(), definitions.clone());
                Report::new(workload, definitions, &corrections, filter, &self.alias, presentation.clone())
            };
            let remark = if filter.selectors.is_empty() {
                None
            } else {
                let whole = report_under(&Filter { selectors: filter.selectors.clone(), ..Filter::default() })?;
                Some(selections::resolve(host, whole, &mut filter)?)
            };
            let mut report = report_under(&filter)?;
            if workload.samples.as_ref().is_some_and(|samples| samples.of_other_method.is_some()) {
                report.second_sampling = Some(report_under(&filter)?.of_other_sampling_method().into());
            }
            (report.arguments, report.remark) = (self.arguments(path, &filter), remark);
            report.arguments.opening.extend(self.code.arguments(position).chain(host.yaml_flags()));
            reports.push(Arc::new(match merged {
                Some(merged) => report.of_parts(&merged.metrics, &merged.kernels),
                None => report,
            }));
        }
        Ok(reports)
    }

    fn arguments(&self, path: &Path, filter: &Filter) -> Arguments {
        let flag = |name: &str, value: String| [name.to_owned(), value];
        let mut opening =
            if self.example { vec!["--example".into()] } else { flag("-p", path.display().to_string()).into() };
        let corrections = self.specs_correction.iter().map(|(fact, value)| format!("{fact}:{value}"));
        opening.extend(corrections.flat_map(|correction| flag("--specs-correction", correction)));
        let gpus = filter.gpus.iter().flat_map(|gpu| flag("--gpu-id", gpu.to_string()));
        let dispatches = filter.dispatches.iter().flat_map(|pattern| flag("--dispatch", pattern.to_string()));
        let ranks = filter.ranks.iter().flat_map(|rank| flag("--rank", rank.to_string()));
        let selections = filter.selectors.iter().flat_map(|selector| selector.words.iter().cloned());
        let skipped = Some(filter.skipped_launches).filter(|count| *count > 0);
        let in_time = skipped.map(|count| format!("--skip-launches={count}")).into_iter();
        let in_time = in_time.chain(filter.window.iter().map(|window| format!("--time-window={window}")));
        Arguments { opening, filters: ranks.chain(gpus).chain(dispatches).chain(in_time).chain(selections).collect() }
    }
}

/// Times and raw counters need no pack, so an architecture without one costs only the metrics.
fn definitions_for(host: &Host, workload: &mut Workload, corrections: &Machine) -> Result<Definitions, InputError> {
    let has_counters = workload.has_counters();
    let mut definitions_of = |arch| {
        workload.notes.extend(host.yaml_notes(arch)?.into_iter().map(Note::info));
        host.definitions(arch)
    };
    let lack = match (corrections.arch(), workload.machine.arch()) {
        (Some(corrected), _) => return definitions_of(corrected),
        (None, Some(recorded)) => match host.catalog.pack_for(recorded) {
            Ok(_) => return definitions_of(recorded),
            Err(error) if workload.is_build() => {
                let remedy = format!(
                    "{} Pass --offload-arch for one of them, or --specs-correction {}:ARCH for a GPU like it.",
                    error.remedy,
                    Machine::ARCH
                );
                return Err(InputError { remedy, ..error }.in_file(&workload.path));
            }
            Err(error) => InputError::new(
                format!("{}, so there are times and raw counters, but no metrics", error.cause),
                format!(
                    "{} Add a pack for it with `rpc plugins install` or --pack, or pass --specs-correction {}:ARCH.",
                    error.remedy,
                    Machine::ARCH
                ),
            ),
        },
        (None, None) => InputError::new(
            "the architecture is not recorded, so counters give no metrics",
            format!("Pass --specs-correction {}:ARCH.", Machine::ARCH),
        ),
    };
    if has_counters {
        let source = workload.machine.source.as_ref().unwrap_or(&workload.path);
        workload.notes.push(Note::warning(lack.in_file(source).to_string()));
    }
    Definitions::new(rpc_pack::empty(""))
}
