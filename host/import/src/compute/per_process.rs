//! The four files that release 3.11 writes for each pass and process: counters, dispatches, kernels and agents.

use std::path::Path;

use rpc_model::{InputError, Note, Timing};
use rustc_hash::FxHashMap;

use crate::Source;
use crate::csv::{Record, Table};
use crate::dispatch_csv::{Reading, read_table};
use crate::notes::{cut_off, info, warning};
use crate::registry::{file_name, plain_name};
use crate::rocprof::Agents;
use crate::run::{NumberedDispatches, NumberedLaunch, ProcessKey, Repeats, Run, Symbol};

const COUNTERS: &str = "counters_";
const READING: Reading = Reading { repeats: Repeats::Add, lazily: false };

/// The pass and the pid in `counters_<pass>_<pid>.csv`.
fn pass_and_pid(name: &str) -> Option<(&str, u64)> {
    let (pass, pid) = name.strip_prefix(COUNTERS)?.strip_suffix(".csv")?.rsplit_once('_')?;
    Some((pass, pid.parse().ok()?))
}

pub fn is_present(source: &Source) -> bool {
    let files = source.files_named(|name| pass_and_pid(name).is_some());
    files.iter().any(|file| sibling(source, file, "dispatch_").is_ok())
}

fn sibling<'a>(source: &'a Source, counters: &Path, kind: &str) -> Result<&'a Path, InputError> {
    let name = plain_name(counters).replacen(COUNTERS, kind, 1);
    source.file(&name).ok_or_else(|| {
        let cause = format!("{name}.gz, which belongs to {}, is missing", file_name(counters));
        InputError::new(cause, "Copy it again from its source, or remove that process's other files.")
    })
}

/// A run for each pass.
pub fn read(source: &Source) -> Result<Vec<Run>, InputError> {
    let (mut passes, mut first_pass_uncounted) = (Vec::<Run>::new(), 0);
    for file in source.files_named(|name| pass_and_pid(name).is_some()) {
        let name = plain_name(file);
        let Some((pass, pid)) = pass_and_pid(&name) else { continue };
        let (mut run, uncounted) = read_process(source, file, pid)?;
        run.name = pass.to_owned();
        run.add_to(&mut passes);
        first_pass_uncounted += if passes[0].name == pass { uncounted } else { 0 };
    }
    if first_pass_uncounted > 0 {
        let text = format!("{first_pass_uncounted} dispatches were timed but not counted, and are left out.");
        passes[0].notes.push(info(text));
    }
    Ok(passes)
}

/// The process's counted dispatches, and how many others it had.
fn read_process(source: &Source, file: &Path, pid: u64) -> Result<(Run, usize), InputError> {
    if crate::text::first_bytes(file, 1)?.is_empty() {
        return Ok((Run { notes: vec![cut_off(file)], ..Run::new(file) }, 0));
    }
    let counted = read_table(Table::with_column(file, "counter_name", &["countername"])?, READING)?.swap_remove(0);
    if counted.dispatches.is_empty() {
        return Ok((counted, 0));
    }
    let dispatch_file = sibling(source, file, "dispatch_")?;
    let traced = read_table(Table::with_column(dispatch_file, "kernel_id", &["kernelid"])?, READING)?.swap_remove(0);
    let rows: FxHashMap<_, _> = (0..traced.dispatches.len()).map(|row| (traced.dispatches.id(row), row)).collect();

    // The counters keep their rows, so one without a dispatch record keeps its place too.
    let (mut numbered, mut untraced) = (NumberedDispatches::default(), 0);
    for row in 0..counted.dispatches.len() {
        let id = counted.dispatches.id(row);
        let (launch, timing) = match rows.get(&id) {
            Some(&own) => {
                let launch = traced.dispatches.launch(own);
                let kernel = traced.names.kernels.name(launch.kernel).parse().unwrap_or(u64::MAX);
                let agent = launch.gpu.map_or(u64::MAX, u64::from);
                (
                    NumberedLaunch { process: pid, agent, kernel, queue: launch.queue, shape: launch.shape },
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
    let unlisted =
        unlisted.map(|node| warning(format!("The agents beside {} lack GPU {node}, which ran kernels.", traced.name)));
    let (symbols, symbols_warning) = read_symbols(sibling(source, file, "kernel_symbols_")?)?;
    let process = |pid| ProcessKey { pid: Some(pid), ..ProcessKey::default() };
    let mut run = numbered.into_run(file, &symbols, |node| agents.index_of_node(node), process);
    (run.columns, run.values) = (counted.columns, counted.values);
    if untraced > 0 {
        let (name, traced) = (&run.name, &traced.name);
        run.notes = vec![warning(format!(
            "{untraced} dispatches of {name} are not in {traced}, so their kernels and times are unknown."
        ))];
    }
    run.notes.extend(
        counted.notes.into_iter().chain(traced.notes).chain(agents.warning).chain(unlisted).chain(symbols_warning),
    );
    let uncounted = rows.len() + untraced - run.dispatches.len();
    Ok((run, uncounted))
}

fn read_symbols(path: &Path) -> Result<(FxHashMap<u64, Symbol>, Option<Note>), InputError> {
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
    Ok((table.rows(parse)?.into_iter().flatten().collect(), table.warning_about_end()))
}
