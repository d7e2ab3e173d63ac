//! `rpc analyze`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Args, value_parser};
use rpc_metrics::{BlockId, Blocks};
use rpc_model::InputError;
use rpc_query::{Presentation, Report};
use rpc_runtime::calls::Settings;
use rpc_runtime::{Host, OptionSetting, Request, Session, Subject};

use crate::baseline::PairFlags;
use crate::built_ins::{COMPARE, DEFAULT_WRITER, OPERATORS, PC_SAMPLING};
use crate::output::{OutputFlags, default_name, exit_of, publish};
use crate::unit_flags::UnitFlags;
use crate::workloads::WorkloadFlags;
use crate::workloads::selections::OPERATOR_FLAGS;
use crate::{Exit, console, listings, stable_names};

// Other commands take one word, since what follows it may be their own argument.
#[derive(Args)]
#[command(mut_arg("specs_correction", |flag| flag.num_args(1..)))]
pub struct Analyze {
    /// The same as -p. Put it before any flag that takes several values
    #[arg(value_name = "PATH", conflicts_with_all = ["path", "example"])]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    pub workloads: WorkloadFlags,

    /// Show only these panels (17, l2), tables (17.1) or metrics (17.1.2, l2.hit_rate). `counters` shows the raw
    /// counters [default: what was profiled]
    #[arg(short, long, value_name = "BLOCK", num_args = 1.., value_delimiter = ',', help_heading = "What to show")]
    block: Vec<String>,

    /// Run this analysis. Without -b, only its results are shown
    #[arg(long, value_name = "NAME", value_delimiter = ',', help_heading = "What to show")]
    plugin: Vec<String>,

    /// Show every table. Without it, a terminal gets one screen, and a pipe or a file gets every table
    #[arg(long, conflicts_with_all = ["block", "plugin", "summary", "list_stats"], help_heading = "What to show")]
    all: bool,

    /// Show only the summary: what bounds the top kernels, and what to change
    #[arg(long, conflicts_with_all = ["block", "plugin", "per_kernel", "list_stats"], help_heading = "What to show")]
    summary: bool,

    /// Show separate tables for each kernel, instead of tables for all kernels together
    #[arg(long, help_heading = "What to show")]
    per_kernel: bool,

    /// How many kernels and dispatches Top Stats shows. This is also how many kernels get advice
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..), help_heading = "What to show")]
    max_stat_num: u32,

    /// The order of the lines and instructions in the tables of PC samples [default: count]
    #[arg(long, value_name = "ORDER", value_parser = ["offset", "count"], help_heading = "What to show")]
    pc_sampling_sorting_type: Option<String>,

    /// How many rows each table of PC samples shows. 0 shows all of them [default: 10]
    #[arg(long, value_name = "N", help_heading = "What to show")]
    pc_sampling_rows: Option<u32>,

    /// List all kernels and dispatches, and nothing else
    #[arg(long, conflicts_with_all = ["block", "plugin", "per_kernel"], help_heading = "Listings")]
    list_stats: bool,

    /// List the metrics of the workload's architecture
    #[arg(long, conflicts_with_all = ["block", "list_stats"], help_heading = "Listings")]
    list_available_metrics: bool,

    /// List the call tree of operators and ranges, with the kernels that they launched. Without KIND, all kinds are
    /// listed
    #[arg(long, value_name = "KIND", num_args = 0.., value_parser = OPERATOR_FLAGS.map(|flag| flag.kind), help_heading = "Listings")]
    #[arg(conflicts_with_all = ["block", "summary", "per_kernel", "list_stats", "list_torch_operators", "list_triton_operators"])]
    list_operators: Option<Vec<String>>,

    /// List the call tree of PyTorch operators, with the kernels that they launched
    #[arg(long, conflicts_with_all = ["block", "summary", "per_kernel", "list_stats", "list_triton_operators"], help_heading = "Listings")]
    list_torch_operators: bool,

    /// List the call tree of Triton launches
    #[arg(long, conflicts_with_all = ["block", "summary", "per_kernel", "list_stats"], help_heading = "Listings")]
    list_triton_operators: bool,

    /// When comparing several workloads, list every kernel and metric that changed by more than this
    #[arg(long, value_name = "PERCENT", value_parser = percentage, help_heading = "Comparing")]
    report_diff: Option<f64>,

    #[command(flatten)]
    pairs: PairFlags,

    /// Summarise only some of a job's ranks, as shard INDEX of COUNT, and write the result to the folder NAME.parts. To
    /// merge the shards, pass that folder to -p. Under mpirun or srun, you can leave INDEX/COUNT out
    #[arg(long, value_name = "INDEX/COUNT", conflicts_with_all = ["output_format", "list_available_metrics"])]
    shard: Option<Option<rpc_shard::Shard>>,

    #[command(flatten)]
    units: UnitFlags,

    #[command(flatten)]
    output: OutputFlags,
}

pub fn percentage(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim_end_matches('%').parse().ok();
    percent.filter(|percent: &f64| percent.is_finite() && *percent >= 0.0).ok_or("give a percentage, such as 5")
}

impl Analyze {
    /// Adds the paths that came without `-p` to the workloads.
    pub fn take_paths(&mut self) {
        self.workloads.add(std::mem::take(&mut self.paths));
    }

    pub fn wants_exact_numbers(&self) -> bool {
        self.units.time_unit.is_some() || self.output.has_decimals()
    }

    pub fn wants_json(&self) -> bool {
        self.output.is_only("json")
    }

    /// A person is watching, and has not said what to show.
    pub fn wants_one_screen(&self) -> bool {
        let chooses = self.all || self.summary || self.per_kernel || self.list_stats || self.output.shapes_tables();
        let names = !(self.block.is_empty() && self.plugin.is_empty() && self.listed_operators().is_none());
        let is_alone = self.workloads.paths().len() <= 1 && self.output.is_only(DEFAULT_WRITER);
        // One screen is about where the time goes, and a build has no times.
        let is_build = || self.workloads.paths().iter().any(|path| rpc_import::is_build(path));
        io::stdout().is_terminal() && is_alone && !chooses && !names && !is_build()
    }

    /// The options that flags stand for.
    pub fn plugin_options(&self) -> Vec<OptionSetting> {
        let flags = [
            (COMPARE, "report-diff", self.report_diff.map(|percent| percent.to_string())),
            (PC_SAMPLING, "sorting-type", self.pc_sampling_sorting_type.clone()),
            (PC_SAMPLING, "rows", self.pc_sampling_rows.map(|rows| rows.to_string())),
            (OPERATORS, "kind", self.listed_operators().map(str::to_owned)),
        ];
        let setting = |(plugin, option, value): (&str, &str, Option<String>)| {
            Some(OptionSetting { plugin: plugin.into(), option: option.into(), value: value? })
        };
        flags.into_iter().filter_map(setting).collect()
    }

    /// The tree follows one kind of range, or all.
    fn listed_operators(&self) -> Option<&str> {
        match self.list_operators.as_deref() {
            Some([kind]) => Some(kind),
            Some(_) => Some("all"),
            None => self.list_torch_operators.then_some("torch").or(self.list_triton_operators.then_some("triton")),
        }
    }

    /// Prints only the summary of some analyses, as at the end of a profile.
    pub fn summary(workload: &Path, analyses: &[String]) -> Self {
        let mut path = std::ffi::OsString::from("--path=");
        path.push(workload);
        let matches = Self::augment_args(clap::Command::new("rpc")).get_matches_from(["rpc".into(), path]);
        let defaults = <Self as clap::FromArgMatches>::from_arg_matches(&matches).expect("only a path was given");
        Self { plugin: analyses.to_vec(), summary: true, ..defaults }
    }

    pub fn run(mut self, host: &Arc<Host>) -> Result<Exit, InputError> {
        let one_screen = self.wants_one_screen();
        self.summary |= one_screen;
        let lists_operators = self.listed_operators().is_some();
        self.plugin.extend(lists_operators.then(|| OPERATORS.to_owned()));
        if let Some(shard) = self.shard {
            let name = self.output.output_name.unwrap_or_else(|| default_name(self.workloads.paths()));
            self.workloads.write_part(host, shard, &self.block, self.units.presentation(), &name)?;
            return Ok(Exit::Success);
        }
        let outputs = self.output.registry(host, self.workloads.paths(), self.workloads.code.paths())?;
        outputs.load_plugins_early(host, self.block.is_empty() && self.plugin.is_empty() && !self.list_stats);
        let top_count = (!self.list_stats).then_some(self.max_stat_num as usize);
        let presentation = Presentation { top_count, compact: self.output.compact, ..self.units.presentation() };
        if self.report_diff.is_some() && self.workloads.paths().len() < 2 {
            return Err(InputError::new("--report-diff needs two workloads", "Pass -p twice."));
        }
        self.workloads.code.listed = top_count.unwrap_or(0);
        let reports = self.workloads.open(host, &presentation)?;
        self.pairs.apply(&reports)?;
        if self.list_available_metrics {
            return Ok(console::print(
                &listings::metrics(host, reports[0].definitions(), &Blocks::default()).render(self.wants_json()),
            ));
        }
        let subject = |report: Arc<Report>| Ok(Subject { blocks: self.blocks(host, &report)?, report });
        let subjects = reports.into_iter().map(subject).collect::<Result<_, InputError>>()?;
        let mut settings = Settings { per_kernel: self.per_kernel, ..self.output.settings(&presentation) };
        if lists_operators {
            settings.top_count = u32::MAX;
        }
        let request = Request {
            settings,
            default_analyses: !self.list_stats && self.plugin.is_empty(),
            analyses: self.plugin,
            summary_only: self.summary,
        };
        let session = Session::new(host.clone(), subjects, request)?;
        let exit = if one_screen {
            // The writer shows the notes, a line each.
            session.prepare()?;
            outputs.write(&session);
            exit_of(&session)
        } else {
            publish(&session, &outputs)?
        };
        if self.workloads.example {
            tracing::info!("\nThat was simulated data. For a recording of your own: rpc analyze -p PATH");
        }
        Ok(exit)
    }

    fn blocks(&self, host: &Host, report: &Report) -> Result<Blocks, InputError> {
        let select = |words: &[String]| stable_names::select(host, report.definitions(), words);
        if !self.block.is_empty() {
            return select(&self.block);
        }
        if self.summary {
            return Ok(Blocks::default());
        }
        if self.list_stats || !self.plugin.is_empty() {
            return Ok(Blocks { ids: vec![BlockId::of_panel(0)], ..Blocks::default() });
        }
        // Another release may have recorded these blocks. If its ids name nothing now, everything is shown.
        let mut blocks = select(&report.workload().profiled_blocks).unwrap_or_default();
        if !blocks.is_everything() {
            blocks.ids.extend(host.catalog.panels_with_input(report.workload()));
        }
        Ok(Blocks { as_profiled: true, ..blocks })
    }
}
