//! `rpc`, a profiler for AMD GPUs.
//!
//! This crate only turns flags into a validated request and wires the stages together. Each command has a module.

mod analyze;
mod baseline;
mod built_ins;
mod check;
mod console;
mod doctor;
mod exit;
mod explain;
mod former_flags;
mod listings;
mod metric_listing;
mod output;
mod overwriting;
mod pack;
mod plugin_flags;
mod plugins;
mod profile;
mod query;
mod shell_help;
mod skills;
mod stable_names;
mod unit_flags;
mod workloads;

use std::process::ExitCode;

use clap::{ArgAction, CommandFactory, Parser, Subcommand};
use rpc_model::InputError;
use rpc_runtime::OptionSetting;

use crate::exit::Exit;

/// Each rank of a job runs `rpc profile`, and all their threads count against the application's `ulimit -u`.
const THREADS_BESIDE_AN_APPLICATION: usize = 4;

#[global_allocator]
static ALLOCATOR: rpc_os::Allocator = rpc_os::Allocator;

/// A profiler for AMD GPUs: from a slow step, through the kernel, to the line.
#[derive(Parser)]
#[command(name = "rpc", version, disable_version_flag = true, arg_required_else_help = true, max_term_width = 110)]
#[command(after_help = "To see it work without a GPU: rpc analyze --example")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    /// Print the version
    #[arg(short = 'v', long, action = ArgAction::Version)]
    version: Option<bool>,

    #[command(flatten)]
    metrics: metric_listing::MetricListing,

    /// List an architecture's panels, with their aliases
    #[arg(long, global = true, value_name = "ARCH", help_heading = "Listings", conflicts_with = "list_metrics")]
    list_blocks: Option<String>,

    /// The format of --list-metrics and --list-blocks
    #[arg(long, value_name = "FORMAT", value_parser = ["text", "json"], help_heading = "Listings")]
    output_format: Option<String>,

    /// Print the specifications of this machine and its GPU
    #[arg(short, long, global = true, help_heading = "Listings", conflicts_with_all = ["list_metrics", "list_blocks"])]
    specs: bool,

    /// rocprof-compute's scripts pass it, and nothing here needs it
    #[arg(long, global = true, hide = true)]
    experimental: bool,

    #[command(flatten)]
    plugins: plugin_flags::PluginFlags,

    /// Log more. Give it twice to log everything
    #[arg(short = 'V', long, global = true, action = ArgAction::Count, help_heading = "Logging")]
    verbose: u8,

    /// Log only errors
    #[arg(short, long, global = true, conflicts_with = "verbose", help_heading = "Logging")]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Run an application, and record its kernels' times and counters
    Profile(Box<profile::Profile>),
    /// Analyse a recorded workload, and show its metrics and advice
    Analyze(Box<analyze::Analyze>),
    /// Print chosen metrics for each kernel, or for any other grouping, as a table or as flat records
    Query(Box<query::Query>),
    /// Fail if a workload performs worse than a baseline, as a step in CI
    Check(Box<check::Check>),
    /// Say what a metric means and how it is computed
    Explain(Box<explain::Explain>),
    /// Check that this machine can profile, and say how to fix what is missing
    Doctor(doctor::Doctor),
    #[command(name = rpc_collect::PROBE_COMMAND, hide = true)]
    Probe { arguments: Vec<std::ffi::OsString> },
    /// Create, check and build architecture packs
    #[command(subcommand)]
    Pack(pack::Pack),
    /// List, install, remove and create plugins
    #[command(subcommand)]
    Plugins(plugins::Plugins),
    /// Install the instructions that teach a coding agent to use rpc
    #[command(subcommand)]
    Skills(skills::Skills),
    /// Print a script that completes rpc's commands and flags in a shell
    Completions { shell: clap_complete::Shell },
    /// Write a man page for each command
    ManPages { folder: std::path::PathBuf },
}

impl Command {
    /// The options that the command's flags stand for.
    fn plugin_options(&self) -> Vec<OptionSetting> {
        match self {
            Self::Analyze(analyze) => analyze.plugin_options(),
            Self::Query(query) => query.plugin_options(),
            _ => Vec::new(),
        }
    }

    /// How the default writer should suit a person. One that lacks these options is not told.
    fn terminal_options(&self) -> Vec<OptionSetting> {
        let (exact, one_screen) = match self {
            Self::Analyze(analyze) => (analyze.wants_exact_numbers(), analyze.wants_one_screen()),
            Self::Check(check) => (check.wants_exact_numbers(), false),
            _ => (false, false),
        };
        let wanted = [("exact", exact), ("one-screen", one_screen)].into_iter().filter(|(_, is_wanted)| *is_wanted);
        wanted.map(|(option, _)| OptionSetting::new(built_ins::DEFAULT_WRITER, option, "true")).collect()
    }
}

fn run(mut cli: Cli) -> Result<ExitCode, InputError> {
    if let Some(Command::Analyze(analyze)) = &mut cli.command {
        analyze.take_paths();
    }
    let options = |of: fn(&Command) -> Vec<OptionSetting>| cli.command.as_ref().map(of).unwrap_or_default();
    let host = cli.plugins.host(options(Command::plugin_options), options(Command::terminal_options))?;
    let as_json = match &cli.command {
        Some(Command::Analyze(analyze)) => analyze.wants_json(),
        None => cli.output_format.as_deref() == Some("json"),
        Some(_) => false,
    };
    if cli.output_format.is_some() && cli.command.is_some() {
        return Err(InputError::new("--output-format stands before the command", "Put it after the command."));
    }
    let _idle_packs = pack::IdleWarning(&host);
    let exit = match (cli.list_blocks, cli.command) {
        _ if cli.specs => console::print(&profile::specs(&host)?),
        (_, command) if cli.metrics.is_asked_for() => {
            let (workloads, arch) = match &command {
                Some(Command::Analyze(analyze)) => (Some(&analyze.workloads), None),
                Some(Command::Query(query)) => (Some(&query.workloads), None),
                Some(Command::Profile(profile)) => (None, profile.arch.as_deref()),
                _ => (None, None),
            };
            console::print(&cli.metrics.listing(&host, workloads, arch)?.render(as_json))
        }
        (Some(arch), _) => {
            let definitions = host.definitions(&arch)?;
            console::print(&listings::blocks(&host.catalog, listings::warn_of_caveat(&definitions)).render(as_json))
        }
        (.., Some(Command::Profile(profile))) => return profile.run(&host),
        (.., Some(Command::Doctor(doctor))) => return Ok(doctor.run(&host)),
        (.., Some(Command::Probe { arguments })) => return Ok(rpc_collect::serve_probe(&arguments)),
        (.., Some(Command::Analyze(analyze))) => analyze.run(&host)?,
        (.., Some(Command::Query(query))) => query.run(&host)?,
        (.., Some(Command::Skills(skills))) => skills.run()?,
        (.., Some(Command::Check(check))) => check.run(&host)?,
        (.., Some(Command::Explain(explain))) => explain.run(&host)?,
        (.., Some(Command::Pack(pack))) => pack.run(&host)?,
        (.., Some(Command::Plugins(plugins))) => plugins.run(&host)?,
        (.., Some(Command::Completions { shell })) => {
            console::print_script(&shell_help::completions(Cli::command(), shell))
        }
        (.., Some(Command::ManPages { folder })) => {
            shell_help::write_man_pages(Cli::command(), &folder).map(|()| Exit::Success)?
        }
        (.., None) => Cli::command().error(clap::error::ErrorKind::MissingSubcommand, "a command is required").exit(),
    };
    Ok((exit as u8).into())
}

fn main() -> ExitCode {
    rpc_os::within_limits(parse_and_run)
}

fn parse_and_run() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().collect();
    if arguments.get(1).is_some_and(|word| word == rpc_runtime::COMPILE_COMMAND) {
        rpc_os::start_threads(usize::MAX);
        return rpc_runtime::serve_compiler(&arguments[2..]);
    } else if arguments.get(1).is_some_and(|word| word == rpc_ceilings::MEASURE_COMMAND) {
        console::start_logging(0, arguments.iter().any(|word| word == "--quiet"));
        return rpc_ceilings::serve_job();
    }
    let cli = Cli::try_parse_from(&arguments).map_err(|error| {
        former_flags::replacement(&error, std::env::args_os())
            .unwrap_or_else(|| plugins::with_help(error, Cli::command(), &arguments).exit())
    });
    let (verbose, quiet) = cli.as_ref().map_or((0, false), |cli| (cli.verbose, cli.quiet));
    console::start_logging(verbose, quiet);
    rpc_os::start_threads(match cli.as_ref().map(|cli| &cli.command) {
        Ok(Some(Command::Profile(_))) => THREADS_BESIDE_AN_APPLICATION,
        Ok(Some(Command::Probe { .. })) => 1,
        _ => usize::MAX,
    });
    cli.and_then(run).unwrap_or_else(|error| {
        tracing::error!("{error}");
        (Exit::BadInput as u8).into()
    })
}
