//! `rpc check`. An analysis judges; this module gives it its thresholds, and turns its findings into an exit code.

mod builds;
mod thresholds;

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use rpc_metrics::{BlockId, Blocks};
use rpc_model::InputError;
use rpc_query::views::{Body, FindingKind};
use rpc_query::{Filter, Presentation, TimeUnit};
use rpc_runtime::calls::Scope;
use rpc_runtime::{Host, Request, Session, Subject};

use crate::Exit;
use crate::analyze::percentage;
use crate::baseline::PairFlags;
use crate::built_ins::CHECK;
use crate::output::{OutputFlags, publish};
use crate::workloads::WorkloadFlags;

/// Of a build, so many kernels are disassembled, so that a failed check can name its lines.
const KERNELS_WITH_LINES: usize = 20;

#[derive(Args)]
#[command(after_help = "Example: rpc check --baseline before -p after --total 5\n\n\
                  The exit code is 0 if everything is within its limits. It is 1 if a limit was exceeded, or if a \
                  guarded kernel or metric is missing. It is 2 for bad input, and 3 if a plugin failed.")]
#[command(mut_arg("path", |path| path.required(true).help("The new workload")), mut_arg("example", |flag| flag.hide(true)))]
pub struct Check {
    /// What to compare with: a workload, a saved JSON result, an analysis database or compiled code
    #[arg(long, value_name = "PATH")]
    baseline: PathBuf,

    /// Also fail if the total GPU time grew by more than this. This catches new kernels and extra launches
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    total: Option<f64>,

    /// Also fail if the typical step of a trace takes more than this much longer. This catches idle time and
    /// communication too
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    step_time: Option<f64>,

    /// A YAML file of limits for particular architectures, kernels and metrics. They are added to the default limits of
    /// the architecture's pack
    #[arg(long, value_name = "FILE")]
    thresholds: Option<PathBuf>,

    /// The unit of times in the output: s, ms, us or ns [default: ns, or on a terminal what suits each value]
    #[arg(short, long, value_name = "UNIT")]
    time_unit: Option<TimeUnit>,

    #[command(flatten)]
    workloads: WorkloadFlags,

    #[command(flatten)]
    pairs: PairFlags,

    #[command(flatten)]
    output: OutputFlags,
}

impl Check {
    pub fn wants_exact_numbers(&self) -> bool {
        self.time_unit.is_some() || self.output.has_decimals()
    }

    pub fn run(self, host: &Arc<Host>) -> Result<Exit, InputError> {
        if self.workloads.paths().len() != 1 {
            return Err(InputError::new("one workload is checked at a time", "Pass -p once."));
        }
        let file = self.thresholds.as_deref().map(thresholds::read).transpose()?.unwrap_or_default();
        let mut workloads = self.workloads.after(self.baseline);
        workloads.code.listed = KERNELS_WITH_LINES;
        let outputs = self.output.registry(host, workloads.paths(), self.thresholds.as_slice())?;
        let presentation = Presentation {
            time_unit: self.time_unit.unwrap_or_default(),
            compact: self.output.compact,
            ..Presentation::default()
        };
        let reports = workloads.open_with(host, &presentation, |position, workload, filter| match position {
            // A saved baseline had its dispatches chosen when it was saved.
            0 if workload.is_of_whole_kernels() => Filter {
                kernel_places: filter.kernel_places,
                kernel_names: filter.kernel_names,
                excluded_names: filter.excluded_names,
                ..Filter::default()
            },
            0 => filter,
            // The baseline says which kernels are guarded. They may since have changed places, or gone.
            _ => Filter { kernel_places: Vec::new(), kernel_names: Vec::new(), ..filter },
        })?;
        self.pairs.apply(&reports)?;
        builds::refuse_unlike(reports[0].workload(), reports[1].workload(), workloads.code.names_architecture())?;
        let mut resolved = thresholds::resolve(host, &file, &reports[0], &reports[1])
            .map_err(|error| error.in_file(self.thresholds.unwrap_or_default()))?;
        resolved.extend(self.total.map(|percent| thresholds::on_total(percent, &reports[0])).transpose()?);
        resolved.extend(self.step_time.map(|percent| thresholds::on_step(percent, &reports[0])).transpose()?);
        _ = reports[0].thresholds.set(resolved);
        _ = reports[1].thresholds.set(vec![thresholds::selection_for_totals(&workloads.filter(0)?, &reports[1])]);

        let blocks = || Blocks { ids: vec![BlockId::of_panel(0)], ..Blocks::default() };
        let subjects = reports.into_iter().map(|report| Subject { report, blocks: blocks() }).collect();
        let request = Request {
            settings: self.output.settings(&presentation),
            analyses: vec![CHECK.to_owned()],
            default_analyses: false,
            summary_only: false,
        };
        let session = Session::new(host.clone(), subjects, request)?;
        let published = publish(&session, &outputs)?;
        let views = session.analysis_views(Scope::Session);
        let found = |kind| views.iter().any(|view| matches!(&view.body, Body::Finding(it) if it.kind == kind));
        Ok(match published {
            _ if found(FindingKind::FailedCheck) => Exit::Drift,
            Exit::Success if !found(FindingKind::PassedCheck) => {
                tracing::error!("the analysis {CHECK} checked nothing, which is no pass");
                Exit::Drift
            }
            other => other,
        })
    }
}
