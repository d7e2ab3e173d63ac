//! The workloads that `rpc profile` writes: one folder, or one for each rank.
//!
//! `docs/reference/workload-format.md` describes them.

mod calls;
mod coverage;
mod damage;
mod ranges;
pub mod rank_subset;
mod samples;
mod tables;
mod thread_traces;
mod values;

use std::collections::BTreeSet;
use std::path::Path;

use rpc_model::timeline::Times;
use rpc_model::{InputError, Machine, Note, Workload, listed};
use rpc_tool_protocol::listing::Listing;
use rpc_tool_protocol::{Ending, MANIFEST_FILE, Manifest, Multiplexing, Outcome, Process, SdkVersion};

use self::coverage::Coverage;
use self::damage::damaged;
use self::tables::{BrokenProcesses, RunReader};
use crate::broken_files::{BrokenFiles, LOST_PROCESS};
use crate::machine::{roofline, sysinfo};
use crate::passes::{Durations, Run, join};
use crate::registry::JobImporter;
use crate::{Importer, Scope, Source};

const NO_LISTING: &str = "their listing.json is missing. Copy the workload again, or profile again.";

inventory::submit! {
    Importer { name: "a workload folder of rpc profile", scope: Scope::Marked, recognizes, read }
}

inventory::submit! { JobImporter(read_ranks) }

fn recognizes(source: &Source) -> bool {
    source.file(MANIFEST_FILE).is_some() || source.path.ends_with(MANIFEST_FILE)
}

struct Rank<'a> {
    folder: &'a Source,
    manifest: Manifest,
}

impl<'a> Rank<'a> {
    fn load(folder: &'a Source) -> Result<Self, InputError> {
        Ok(Self { folder, manifest: Manifest::load(&folder.path).map_err(damaged)? })
    }

    fn machine(&self, notes: &mut Vec<Note>) -> Result<Machine, InputError> {
        let machine = self.folder.file("sysinfo.csv").map(|file| sysinfo::read(file, notes)).transpose()?;
        let mut machine = machine.unwrap_or_else(|| {
            let folder = self.folder.path.display();
            notes.push(Note::warning(format!(
                "{folder} has lost its sysinfo.csv, so the GPU's size and clocks are unknown."
            )));
            Machine::default()
        });
        if machine.arch().is_none() {
            machine.set(Machine::ARCH, &self.manifest.architecture);
        }
        if let Some(sets @ 2..) = self.manifest.runs.iter().map(|run| run.sets.len()).max() {
            machine.set(rpc_model::COUNTER_SETS, sets.to_string());
        }
        Ok(machine)
    }

    fn rotates_by_shape(&self) -> bool {
        self.manifest.multiplexing == Some(Multiplexing::KernelLaunchParams)
    }

    /// Warns if this rank seems to be of another job. A smaller job leaves the extra folders of an earlier one.
    fn stale_rank_warning(&self, first: &Rank) -> Option<Note> {
        let (own, other) = (&self.manifest, &first.manifest);
        let sign = match own.job.as_ref().zip(other.job.as_ref()) {
            Some((own, other)) => (own != other).then_some("is of another launch"),
            None => (own.command != other.command).then_some("ran another command"),
        }?;
        let (own, other) = (self.folder.path.display(), first.folder.path.display());
        Some(Note::warning(format!("{own} {sign} than {other}. If it is left from an earlier job, remove it.")))
    }

    fn index(&self) -> Option<u32> {
        self.manifest.rank.map(|rank| rank.index)
    }
}

fn read(source: &Source) -> Result<Workload, InputError> {
    if !source.is_folder {
        return read(&Source::new(&source.path.with_file_name("."))?);
    }
    assemble_with_thread_traces(&source.path, &[Rank::load(source)?])
}

fn assemble_with_thread_traces(path: &Path, ranks: &[Rank]) -> Result<Workload, InputError> {
    let workload = assemble(path, ranks)?;
    if !ranks[0].manifest.has_thread_trace() {
        return Ok(workload);
    }
    let folders = ranks.iter().flat_map(|rank| thread_traces::folders(&rank.folder.path, &rank.manifest));
    Ok(thread_traces::open(workload, &folders.collect::<Vec<_>>()))
}

/// The folders as one workload, if they are the ranks of one job.
fn read_ranks(path: &Path, folders: &[&Source]) -> Result<Option<Workload>, InputError> {
    let (mut ranks, mut broken_files) = (Vec::new(), BrokenFiles::default());
    for folder in folders {
        if !recognizes(folder) {
            return Ok(None);
        }
        ranks.extend(broken_files.unless_broken(Rank::load(folder)));
    }
    let lost_ranks = broken_files.into_notes(!ranks.is_empty(), "One rank is left out.")?;
    ranks.sort_by_key(Rank::index);
    if ranks[0].index().is_none() || ranks.windows(2).any(|pair| pair[0].index() == pair[1].index()) {
        return Ok(None);
    }
    check_alike(&ranks, &ranks[0])?;
    let mut workload = assemble_with_thread_traces(path, &ranks)?;
    workload.notes.extend(lost_ranks);
    workload.notes.extend(ranks.iter().find_map(|rank| rank.stale_rank_warning(&ranks[0])));
    let size = ranks[0].manifest.rank.and_then(|rank| rank.of).unwrap_or(0);
    if size as usize > ranks.len() {
        workload.notes.push(Note::warning(format!("Only {} of the job's {size} ranks are here.", ranks.len())));
    }
    Ok(Some(workload))
}

fn check_alike(ranks: &[Rank], first: &Rank) -> Result<(), InputError> {
    for rank in ranks {
        if let Some(difference) = rank.manifest.difference(&first.manifest) {
            let cause = format!("it was profiled with {difference} than {}", first.folder.path.display());
            let remedy = "Remove it if it is left from an earlier job, or pass one rank's folder.";
            return Err(InputError::new(cause, remedy).in_file(&rank.folder.path));
        }
    }
    Ok(())
}

/// Why ranks give no workload.
enum Refusal {
    /// They launched nothing. That is an error for a whole job, but not for some of its ranks.
    NoDispatch(InputError),
    Unreadable(InputError),
}

impl From<InputError> for Refusal {
    fn from(error: InputError) -> Self {
        Self::Unreadable(error)
    }
}

impl From<Refusal> for InputError {
    fn from((Refusal::NoDispatch(error) | Refusal::Unreadable(error)): Refusal) -> Self {
        error
    }
}

fn assemble(path: &Path, ranks: &[Rank]) -> Result<Workload, Refusal> {
    let manifest = &ranks[0].manifest;
    let (mut runs, mut absent, mut faults) = (Vec::new(), Vec::new(), BTreeSet::new());
    let (mut left_out, mut sdk_version) = (0, None);
    let mut broken_files = BrokenFiles::default();
    for (run, (recording, broken)) in manifest.runs.iter().zip(read_runs(ranks)) {
        broken_files.extend(broken.into_values());
        match recording? {
            None => absent.push(&run.name),
            Some(recording) => {
                faults.extend(recording.faults);
                left_out = left_out.max(recording.left_out);
                sdk_version = sdk_version.or(recording.sdk_version);
                runs.push((recording.is_whole, recording.run));
            }
        }
    }
    // The first run decides which dispatches there are, so a whole one must come first.
    runs.sort_by_key(|(is_whole, _)| !is_whole);
    let mut runs: Vec<Run> = runs.into_iter().map(|(_, run)| run).collect();
    // The times of a sampled run are dropped: sampling slows kernels down, which would lower the counters' rates.
    for Run { dispatches, .. } in runs.iter_mut().skip(1).filter(|run| run.samples.is_some()) {
        (0..dispatches.len()).for_each(|row| dispatches.set_timing(row, rpc_model::Timing::default()));
    }
    broken_files.warn_in(&mut runs, LOST_PROCESS)?;
    let format = format!("rpc workload, version {}", manifest.version);
    let mut workload = join(path, &format, runs, Durations::MedianOfPasses)?.ok_or_else(|| {
        let why = faults.first().map_or("Check that the application launches kernels.", String::as_str);
        let remedy = format!("{why} Then profile again.");
        Refusal::NoDispatch(InputError::new("no dispatch was recorded", remedy).in_file(path))
    })?;

    if !absent.is_empty() {
        faults.insert(format!(
            "{} of {} passes were not run ({}), so what needs them is N/A. `rpc profile --resume` adds them.",
            absent.len(),
            manifest.runs.len(),
            listed(absent, 4)
        ));
    }
    if !manifest.unsupported_counters.is_empty() {
        let counters = listed(&manifest.unsupported_counters, 6);
        faults.insert(format!("That machine's ROCm did not offer {counters}, so what needs them is N/A."));
    }
    workload.notes.splice(0..0, faults.into_iter().take(20).map(Note::warning));
    if left_out > 0 {
        let text = format!("Dispatches that were launched during a pause or outside --range are left out: {left_out}.");
        workload.notes.push(Note::info(text));
        // The GPU was not idle where they ran.
        let real = workload.timelines.iter_mut().filter(|timeline| timeline.times == Times::Real);
        real.for_each(|timeline| timeline.times = Times::Joined);
    }
    (workload.simulated, workload.profiled_blocks) = (manifest.simulated, manifest.blocks.clone());
    workload.named_counters = manifest.pmc.iter().map(|name| rpc_model::CounterName::parse(name).base).collect();
    workload.multiplexed_by_shape = ranks[0].rotates_by_shape();
    workload.machine = ranks[0].machine(&mut workload.notes)?;
    workload.sdk_version = sdk_version.map(|version| (version.major, version.minor));
    roofline::add_to(&mut workload, ranks.iter().find_map(|rank| rank.folder.file("roofline.csv")));
    Ok(workload)
}

/// One run of all ranks.
struct Recording {
    run: Run,
    is_whole: bool,
    left_out: u64,
    sdk_version: Option<SdkVersion>,
    /// What went wrong while it was made, in whole sentences.
    faults: Vec<String>,
}

/// For each run of the plan, its recording if any rank began it, and the processes that it had to leave out.
fn read_runs(ranks: &[Rank]) -> Vec<(Result<Option<Recording>, InputError>, BrokenProcesses)> {
    use rayon::prelude::*;
    let read = |run| {
        let mut broken = BrokenProcesses::new();
        let recording = read_run(ranks, run, &mut broken);
        // A process that broke off has left some rows behind, so the run is read again without it.
        (if broken.is_empty() { recording } else { read_run(ranks, run, &mut broken) }, broken)
    };
    ranks[0].manifest.runs.par_iter().map(read).collect()
}

fn read_run(
    ranks: &[Rank],
    run: &rpc_tool_protocol::Run,
    broken: &mut BrokenProcesses,
) -> Result<Option<Recording>, InputError> {
    let coverage = (run.sets.len() > 1).then(|| Coverage::new(run.sets.len(), ranks[0].rotates_by_shape()));
    let mut reader = RunReader::new(&run.name, coverage, run.sampling);
    let (mut faults, mut cut_short, mut was_begun) = (Vec::new(), Vec::new(), false);
    let (mut left_out, mut sdk_version) = (0, None);
    for rank in ranks {
        let folder = rank.folder.path.join(&run.name);
        let on_rank = rank.index().map(|index| format!(" on rank {index}")).unwrap_or_default();
        if !folder.is_dir() {
            cut_short.push(format!("it was not run{on_rank}"));
            continue;
        }
        was_begun = true;
        // One unreadable status costs all of the rank's processes, since their start order is then unknown.
        let processes = Process::all_in(&folder).unwrap_or_else(|error| {
            broken.insert(folder.clone(), damaged(error));
            Vec::new()
        });
        left_out = processes.iter().fold(left_out, |sum: u64, process| sum.saturating_add(process.status.left_out));
        sdk_version = sdk_version.or(processes.first().map(|process| process.status.sdk_version));
        reader.add_rank(rank.index(), &processes, broken);
        let outcome = Outcome::load(&folder).map_err(damaged)?;
        reader.damage.check_files(&folder, &processes, outcome.as_ref());
        if run.sampling.is_some() {
            match Listing::load(&folder).map_err(damaged)? {
                Some(listing) => reader.add_listing(listing),
                None => {
                    faults.push(format!("The PC samples{on_rank} have no disassembly or source lines: {NO_LISTING}"))
                }
            }
        }
        let Some(outcome) = outcome else {
            let problems = processes.iter().flat_map(|process| &process.status.problems);
            faults.extend(problems.map(|problem| problem.message.clone()));
            cut_short.push(format!("rpc was killed or the disk was full{on_rank}, unless it is still running"));
            continue;
        };
        faults.extend(outcome.faults);
        match outcome.ending {
            _ if outcome.finished => {}
            Ending::Exited(0) | Ending::Detached => {
                cut_short.push(format!("less was recorded than was asked for{on_rank}"))
            }
            ending => cut_short.push(format!("{ending}{on_rank}")),
        }
    }
    let is_whole = cut_short.is_empty() && !reader.damage.is_certain() && broken.is_empty();
    faults.extend(reader.damage.in_words());
    if !cut_short.is_empty() {
        faults.push(format!("{} did not finish: {}. What it recorded is used.", run.name, listed(cut_short, 2)));
    }
    Ok(was_begun.then(|| Recording { run: reader.finish(), is_whole, left_out, sdk_version, faults }))
}
