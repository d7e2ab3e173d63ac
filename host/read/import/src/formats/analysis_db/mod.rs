//! An analysis database, of `rpc` or of rocprof-compute. It holds dispatches and values, and no counters.

mod file;
mod values;

use rpc_model::{
    Dispatch, DispatchId, Dispatches, InputError, KernelId, KernelNames, KernelTotals, Launch, MeasuredCeiling,
    Nanoseconds, Note, Process, ProcessId, Shape, Timing, Workload, printable,
};
use rusqlite::Row;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use self::file::{File, WRITE_AGAIN, optional};
use crate::files::names::file_name;
use crate::machine::sysinfo::newest_name;
use crate::passes::ImpossibleTimes;
use crate::{Importer, Scope, Source};

inventory::submit! {
    Importer { name: "an analysis database", scope: Scope::Marked, recognizes, read }
}

fn recognizes(source: &Source) -> bool {
    // SQLite may refuse a cut-off file. Its tables' names are still in its first bytes, and reading then says what is
    // wrong.
    let is_marked = |page: Vec<u8>| memchr::memmem::find(&page, b"CREATE TABLE compute_").is_some();
    source.head.starts_with(b"SQLite format 3\0")
        && (File::open(&source.path).is_ok_and(|file| file.has("metadata"))
            || crate::files::text::first_bytes(&source.path, 1 << 20).is_ok_and(is_marked))
}

fn read(source: &Source) -> Result<Workload, InputError> {
    let file = File::open(&source.path)?;
    let versions = file.rows("metadata", |row| Ok((row.get("compute_version")?, row.get("schema_version")?)))?;
    let (writer, schema): (String, String) = versions.into_iter().next().unwrap_or_default();
    let (writer, schema) = (printable(&writer), printable(&schema));
    // One branch of schema 3 stores its values in other units.
    if !matches!(schema.split('.').next(), Some("1" | "2")) {
        return Err(InputError::new(format!("it has schema `{schema}`, and this rpc reads 1.x and 2.x"), WRITE_AGAIN));
    }
    let [[system, ceilings, configuration]] = <[_; 1]>::try_from(file.rows("workload", documents)?).map_err(|all| {
        InputError::new(format!("it holds {} workloads, not one", all.len()), "Write a database for each workload.")
    })?;

    if !crate::files::sqlite::has_its_length(&source.path) {
        return Err(InputError::new("it is longer or shorter than its header says", WRITE_AGAIN));
    }

    let format = format!("analysis database, schema {schema}");
    let mut workload = Workload::new(&source.path, &format, KernelNames::default(), Dispatches::default());
    for (name, value) in system.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
        workload.machine.set(&newest_name(name), value.as_str().map_or_else(|| value.to_string(), str::to_owned));
    }
    workload.ceilings.extend(ceilings.as_object().into_iter().flatten().filter_map(|(name, best)| {
        let best = best.as_f64().filter(|best| *best > 0.0)?;
        Some(MeasuredCeiling { device: 0, name: name.clone(), best, low: None, high: None })
    }));
    workload.simulated = configuration["simulated"] == true;
    workload.timelines[0].times = rpc_model::timeline::Times::Joined;

    let (mut kernels, mut totals) = (FxHashMap::default(), Vec::new());
    file.each("kernel", |row| {
        let kernel = workload.kernels.intern(&row.get::<_, String>("kernel_name")?);
        kernels.insert(row.get("kernel_uuid")?, kernel);
        totals.extend(kernel_totals(row, kernel)?);
        Ok(())
    })?;
    let is_ours = writer.starts_with("rpc ");
    workload.stored = values::read(&file, &kernels, is_ours.then_some(&configuration))?;
    read_dispatches(&file, &kernels, &totals, &mut workload)?;
    if workload.dispatches.is_empty() {
        workload.kernel_totals = totals;
        crate::kernel_totals::vet(&mut workload);
    }
    let impossible = ImpossibleTimes::take_from(&mut workload.dispatches);
    let describe = |row| (workload.dispatch_label(row), workload.kernels.name(workload.dispatches.launch(row).kernel));
    workload.notes.extend(impossible.warnings(&file_name(&source.path), describe));
    if workload.dispatches.is_empty() && workload.kernel_totals.is_empty() {
        return Err(InputError::new("it holds no dispatch", WRITE_AGAIN));
    }
    if !is_ours && workload.stored.is_some() {
        workload.notes.push(Note::warning(format!(
            "These values are as rocprof-compute {writer} computed them. Some of its formulas differ from rpc's, \
             so compare them with its own results, or analyze the workload that they came from."
        )));
    }
    Ok(workload)
}

fn documents(row: &Row) -> rusqlite::Result<[Value; 3]> {
    let parse = |column| {
        let text = optional::<String>(row, column)?.unwrap_or_else(|| "null".to_owned());
        // Python writes NaN, which is not JSON.
        let parsed = serde_json::from_str(&text).or_else(|_| serde_json::from_str(&text.replace(": NaN", ": null")));
        parsed.map_err(|error| rusqlite::Error::ToSqlConversionFailure(format!("{column}: {error}").into()))
    };
    Ok([parse("sys_info_extdata")?, parse("roofline_bench_extdata")?, parse("profiling_config_extdata")?])
}

fn count(row: &Row, column: &str) -> rusqlite::Result<Option<u64>> {
    Ok(optional::<i64>(row, column)?.and_then(|count| count.try_into().ok()))
}

/// What `rpc` writes beside a kernel's name, which is all there is of a workload that had no dispatches.
fn kernel_totals(row: &Row, kernel: KernelId) -> rusqlite::Result<Option<KernelTotals>> {
    let Some(launches) = count(row, "dispatch_count")? else { return Ok(None) };
    let time = |name: &str| optional(row, &format!("duration_ns_{name}")).map(|time| time.map(Nanoseconds));
    Ok(Some(KernelTotals {
        kernel,
        count: launches,
        counted: count(row, "counted")?.unwrap_or(0),
        timed: count(row, "timed")?.unwrap_or(0).min(launches),
        sum: time("sum")?.unwrap_or(Nanoseconds(0.0)),
        median: time("median")?,
        min: time("min")?,
        max: time("max")?,
        std_dev: time("std_dev")?,
    }))
}

fn read_dispatches(
    file: &File,
    kernels: &FxHashMap<i64, KernelId>,
    totals: &[KernelTotals],
    workload: &mut Workload,
) -> Result<(), InputError> {
    // Only `rpc` says which kernels had counters. In another's file, those that have values did.
    let has_values: FxHashSet<_> = match &workload.stored {
        None => FxHashSet::default(),
        Some(stored) if totals.is_empty() => stored.rows.iter().filter_map(|row| row.kernel).collect(),
        Some(_) => totals.iter().filter(|kernel| kernel.counted > 0).map(|kernel| kernel.kernel).collect(),
    };
    let (mut processes, mut numbers) = (Vec::new(), FxHashMap::default());
    file.each("dispatch", |row| {
        let kernel = *kernels.get(&row.get::<_, i64>("kernel_uuid")?).ok_or(rusqlite::Error::QueryReturnedNoRows)?;
        let (label, rank) = (optional(row, "process")?.unwrap_or_else(|| "0".to_owned()), optional(row, "rank")?);
        let process = *numbers.entry(label).or_insert_with_key(|label: &String| {
            processes.push(Process { label: label.clone(), rank });
            ProcessId(processes.len() as u32 - 1)
        });
        let (grid_size, workgroup_size) = (count(row, "grid_size")?, optional(row, "workgroup_size")?);
        let shape = Shape { grid_size, workgroup_size, ..Shape::default() };
        // Means over passes are stored as reals.
        let timestamp = |column| {
            count(row, column)
                .or_else(|_| optional::<f64>(row, column).map(|time| time.map(|time| time.round() as u64)))
        };
        let times = timestamp("start_timestamp")?.zip(timestamp("end_timestamp")?);
        let Timing { start_ns, duration } =
            times.map_or_else(Timing::default, |(start, end)| Timing::between(start, end));
        workload.dispatches.push(Dispatch {
            id: DispatchId(count(row, "dispatch_id")?.unwrap_or(workload.dispatches.len() as u64)),
            launch: Launch { kernel, process, gpu: optional(row, "gpu_id")?, shape, ..Launch::default() },
            start_ns,
            duration,
            counted: has_values.contains(&kernel),
        });
        Ok(())
    })?;
    if !processes.is_empty() {
        workload.processes = processes;
    }
    Ok(())
}
