//! The flags that choose the writers, and the step that hands them a session.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Args, value_parser};
use rpc_model::{InputError, NoteLevel};
use rpc_query::{Presentation, Report};
use rpc_runtime::calls::Settings;
use rpc_runtime::{Host, OutputName, OutputRegistry, Session};

use crate::built_ins::DEFAULT_WRITER;
use crate::{Exit, overwriting};

#[derive(Args, Default)]
#[command(next_help_heading = "Output")]
pub struct OutputFlags {
    /// The formats to write, separated by commas
    #[arg(long, value_name = "FORMAT", value_delimiter = ',', default_value = DEFAULT_WRITER)]
    output_format: Vec<String>,

    /// The output's path, without an extension. Each format adds its own. Use - for standard output [default:
    /// rpc_WORKLOAD]
    #[arg(long, value_name = "NAME")]
    pub output_name: Option<PathBuf>,

    /// Make the output smaller. Metrics that were not collected are left out, and so are the per-channel tables unless
    /// -b asks for them. JSON and the exports also write each long name or reason only once
    #[arg(long)]
    pub compact: bool,

    /// How many decimals the reports show [default: 2]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=17))]
    decimal: Option<u8>,

    /// Show only these columns of each table of metrics. Column 0 is the metric's name
    #[arg(long, value_name = "N", num_args = 1.., value_delimiter = ',')]
    cols: Option<Vec<u32>>,

    /// Show columns that are hidden by default
    #[arg(long, value_name = "NAME", num_args = 1.., value_parser = ["Description"], ignore_case = true)]
    include_cols: Vec<String>,
}

impl OutputFlags {
    pub fn has_decimals(&self) -> bool {
        self.decimal.is_some()
    }

    pub fn is_only(&self, format: &str) -> bool {
        self.output_format == [format]
    }

    /// Whether a flag is about the columns of tables, or their form.
    pub fn shapes_tables(&self) -> bool {
        self.cols.is_some() || !self.include_cols.is_empty() || self.compact
    }

    /// `others` are the files that the command reads beside its workloads and packs.
    pub fn registry(
        &self,
        host: &Host,
        workloads: &[PathBuf],
        others: &[PathBuf],
    ) -> Result<OutputRegistry, InputError> {
        let name = match &self.output_name {
            Some(name) if name == Path::new("-") => OutputName::Stdout,
            Some(name) => OutputName::Path(name.clone()),
            None => OutputName::Path(default_name(workloads)),
        };
        let inputs = [workloads, others, &host.yaml_files()].concat();
        let check = |path: &Path| overwriting::check(path, &inputs, "--output-name");
        let registry = OutputRegistry::new(&host.catalog, &self.output_format, &name, check)?;
        let holds_current_folder = |workload: &&PathBuf| {
            workload
                .canonicalize()
                .is_ok_and(|workload| std::env::current_dir().is_ok_and(|current| current.starts_with(workload)))
        };
        match workloads.iter().find(holds_current_folder) {
            Some(workload) if self.output_name.is_none() && registry.paths().next().is_some() => {
                Err(InputError::new("the output would land inside the workload", "Pass --output-name PATH.")
                    .in_file(workload))
            }
            _ => Ok(registry),
        }
    }

    pub fn settings(&self, presentation: &Presentation) -> Settings {
        Settings {
            host_version: env!("CARGO_PKG_VERSION").to_owned(),
            plugins: Vec::new(),
            decimals: self.decimal.unwrap_or(2),
            time_unit: presentation.time_unit.unit(),
            nanoseconds_per_time_unit: presentation.time_unit.nanoseconds,
            normalization: presentation.normalization.clone(),
            top_count: presentation.top_count.map_or(u32::MAX, |count| count as u32),
            per_kernel: false,
            columns: self.cols.clone(),
            show_descriptions: !self.include_cols.is_empty(),
        }
    }
}

pub fn default_name(workloads: &[PathBuf]) -> PathBuf {
    let last =
        workloads.last().and_then(|path| Some(path.canonicalize().ok()?.file_stem()?.to_string_lossy().into_owned()));
    // A folder of parts already has the name of its job's outputs.
    let is_parts = workloads.last().is_some_and(|path| path.extension().is_some_and(|it| it == "parts"));
    let last = last.as_deref().map(|name| name.strip_prefix("rpc_").filter(|_| is_parts).unwrap_or(name));
    format!("rpc_{}", last.unwrap_or("report")).into()
}

/// Evaluates a session and hands it to the writers.
pub fn publish(session: &Arc<Session>, outputs: &OutputRegistry) -> Result<Exit, InputError> {
    session.prepare()?;
    log_notes(session.reports());
    outputs.write(session);
    Ok(exit_of(session))
}

/// Logs the plugins that failed.
pub fn exit_of(session: &Session) -> Exit {
    let failures = session.failures();
    failures.iter().for_each(|failure| tracing::error!("{failure}"));
    if failures.is_empty() { Exit::Success } else { Exit::Incomplete }
}

/// Logs repairs and warnings. Call it after evaluating, since only then is it known which facts were missed.
pub fn log_notes<'a>(reports: impl IntoIterator<Item = &'a Arc<Report>>) {
    let mut logged = std::collections::HashSet::new();
    for note in reports.into_iter().flat_map(|report| report.info().notes) {
        match note.level {
            _ if !logged.insert(note.text.clone()) => {}
            NoteLevel::Info => tracing::info!("note: {}", note.text),
            NoteLevel::Warning => tracing::warn!("{}", note.text),
        }
    }
}
