//! The four files that release 3.11 writes for each pass and process: counters, dispatches, kernels and agents.

use std::path::Path;

use rpc_model::{DispatchId, InputError, Note, Timing};
use rustc_hash::FxHashMap;

use crate::Source;
use crate::broken_files::{BrokenFiles, LOST_PROCESS};
use crate::csv::{Record, Table};
use crate::dispatch_csv::{Reading, read_table};
use crate::files::names::{file_name, plain_name};
use crate::passes::{NumberedDispatches, NumberedLaunch, ProcessKey, Repeats, Run, Symbol};
use crate::traces::Agents;

const COUNTERS: &str = "counters_";
const DISPATCHES: &str = "dispatch_";
const READING: Reading = Reading { repeats: Repeats::Add, lazily: false };

/// The pass and the pid in `<kind><pass>_<pid>.csv`.
fn pass_and_pid<'a>(name: &'a str, kind: &str) -> Option<(&'a str, u64)> {
    let (pass, pid) = name.strip_prefix(kind)?.strip_suffix(".csv")?.rsplit_once('_')?;
    Some((pass, pid.parse().ok()?))
}

fn files_of<'a>(source: &'a Source, kind: &str) -> Vec<&'a Path> {
    source.files_named(|name| pass_and_pid(name, kind).is_some())
}

pub fn is_present(source: &Source) -> bool {
    files_of(source, COUNTERS).iter().any(|file| sibling(source, file, DISPATCHES).is_ok())
}

fn process_key(pid: u64) -> ProcessKey {
    ProcessKey { pid: Some(pid), ..ProcessKey::default() }
}

fn sibling<'a>(source: &'a Source, counters: &Path, kind: &str) -> Result<&'a Path, InputError> {
    let name = plain_name(counters).replacen(COUNTERS, kind, 1);
    source.file(&name).ok_or_else(|| {
        let cause = format!("{name}.gz, which belongs to {}, is missing", file_name(counters));
        InputError::new(cause, "Copy it again from its source, or remove that process's other files.")
            .in_file(&source.path)
    })
}

/// A run for each pass.
pub fn read(source: &Source) -> Result<Vec<Run>, InputError> {
    let (mut passes, mut broken_files, mut first_pass_uncounted) = (Vec::<Run>::new(), BrokenFiles::default(), 0);
    for file in files_of(source, COUNTERS) {
        let name = plain_name(file);
        let Some((pass, pid)) = pass_and_pid(&name, COUNTERS) else { continue };
        let read = broken_files.unless_broken(read_process(source, file, pid));
        let (run, uncounted) = read.unwrap_or_else(|| (Run { lost: vec![process_key(pid)], ..Run::new(file) }, 0));
        Run { name: pass.to_owned(), ..run }.add_to(&mut passes);
        first_pass_uncounted += if passes[0].name == pass { uncounted } else { 0 };
    }
    broken_files.warn_in(&mut passes, LOST_PROCESS)?;
    let uncounted = add_uncounted_processes(source, &mut passes);
    passes[0].notes.extend(uncounted);
    passes.iter_mut().for_each(number_dispatches);
    if first_pass_uncounted > 0 {
        let text = format!("{first_pass_uncounted} dispatches were timed but not counted, and are left out.");
        passes[0].notes.push(Note::info(text));
    }
    Ok(passes)
}

/// A process writes no file of counters if it counted nothing, or was killed first.
fn add_uncounted_processes(source: &Source, passes: &mut [Run]) -> Option<Note> {
    let mut files = files_of(source, DISPATCHES);
    files.retain(|file| source.file(&plain_name(file).replacen(DISPATCHES, COUNTERS, 1)).is_none());
    for name in files.iter().map(|file| plain_name(file)) {
        let Some((pass, pid)) = pass_and_pid(&name, DISPATCHES) else { continue };
        passes.iter_mut().filter(|run| run.name == pass).for_each(|run| run.lost.push(process_key(pid)));
    }
    let names = rpc_model::listed(files.iter().map(|file| file_name(file)), 5);
    (!files.is_empty()).then(|| Note::info(format!("These processes left no counters, and are left out: {names}.")))
}

/// Numbers them from 1 by pid and then by the SDK's id, as release 3.11 does. That release drops the dispatches that
/// have no record, so here they come last and shift no other id.
fn number_dispatches(pass: &mut Run) {
    let mut rows: Vec<usize> = (0..pass.dispatches.len()).collect();
    rows.sort_by_key(|&row| {
        let dispatch = pass.dispatches.get(row);
        (dispatch.start_ns.is_none(), pass.names.processes()[dispatch.launch.process.0 as usize].pid, dispatch.id)
    });
    rows.into_iter().zip(1..).for_each(|(row, id)| pass.dispatches.set_id(row, DispatchId(id)));
}

/// The process's counted dispatches, and how many others it had.
fn read_process(source: &Source, file: &Path, pid: u64) -> Result<(Run, usize), InputError> {
    let counted = read_table(Table::with_column(file, "counter_name", &["countername"])?, READING)?.swap_remove(0);
    if counted.dispatches.is_empty() {
        return Ok((counted, 0));
    }
    let dispatch_file = sibling(source, file, DISPATCHES)?;
    let traced = read_table(Table::with_column(dispatch_file, "kernel_id", &["kernelid"])?, READING)?.swap_remove(0);
    let rows: FxHashMap<_, _> = (0..traced.dispatches.len()).map(|row| (traced.dispatches.id(row), row)).collect();

    // The counter values are stored by row, so a dispatch that has no record must keep its row too.
    let (mut numbered, mut untraced) = (NumberedDispatches::default(), 0);
    for row in 0..counted.dispatches.len() {
        let id = counted.dispatches.id(row);
        let (launch, timing) = match rows.get(&id) {
            Some(&own) => {
                let launch = traced.dispatches.launch(own);
                let kernel = traced.names.kernels.name(launch.kernel).parse().unwrap_or(u64::MAX);
                let agent = launch.gpu.map_or(u64::MAX, u64::from);
                (
                    NumberedLaunch {
                        process: pid,
                        agent,
                        kernel,
                        queue: launch.queue,
                        shape: launch.shape,
                        ..Default::default()
                    },
                    traced.dispatches.timing(own),
                )
            }
            None => {
                untraced += 1;
                (
                    NumberedLaunch { process: pid, agent: u64::MAX, kernel: u64::MAX, ..Default::default() },
                    Timing::default(),
                )
            }
        };
        numbered.push(id, launch, timing, counted.dispatches.counted(row));
    }
    let agents = Agents::from_csv(sibling(source, file, "agents_")?)?;
    let unlisted = traced.gpus().into_iter().find(|&node| agents.index_of_node(node.into()).is_none());
    let unlisted = unlisted
        .map(|node| Note::warning(format!("The agents beside {} lack GPU {node}, which ran kernels.", traced.name)));
    let mut notes = [counted.notes, traced.notes].concat();
    let symbols = read_symbols(sibling(source, file, "kernel_symbols_")?, &mut notes)?;
    let mut run = numbered.into_run(file, &symbols, |node| agents.index_of_node(node), process_key);
    (run.columns, run.values) = (counted.columns, counted.values);
    if untraced > 0 {
        let (name, traced) = (&run.name, &traced.name);
        run.notes = vec![Note::warning(format!(
            "{untraced} dispatches of {name} are not in {traced}, so their kernels and times are unknown."
        ))];
    }
    run.notes.extend(notes.into_iter().chain(agents.notes).chain(unlisted));
    let uncounted = rows.len() + untraced - run.dispatches.len();
    Ok((run, uncounted))
}

fn read_symbols(path: &Path, notes: &mut Vec<Note>) -> Result<FxHashMap<u64, Symbol>, InputError> {
    let mut table = Table::with_column(path, "kernel_id", &["kernelid"])?;
    let [id, name, arch_vgprs, accum_vgprs, sgprs] =
        ["kernelid", "kernelname", "archvgpr", "accumvgpr", "sgpr"].map(|key| table.header.position(&[key]));
    let numbers = table.numbers;
    let parse = |record: &Record| {
        let whole = |field: Option<usize>| field.map_or(Ok(None), |field| numbers.whole(record, field));
        let count = |field| whole(field).map(|count| count.and_then(|count| u32::try_from(count).ok()));
        let name = name.map(|field| record.text(field).into_owned()).unwrap_or_default();
        let symbol =
            Symbol { name, arch_vgprs: count(arch_vgprs)?, accum_vgprs: count(accum_vgprs)?, sgprs: count(sgprs)? };
        Ok(whole(id)?.map(|id| (id, symbol)))
    };
    let symbols = table.rows(parse)?;
    notes.extend(table.warnings());
    Ok(symbols.into_iter().flatten().collect())
}
