//! Reads the kernel statistics that rocprof and rocprofv3 write, for when the trace itself was not kept.

use std::path::Path;

use rpc_model::{Dispatches, InputError, KernelNames, KernelTotals, Nanoseconds, Note, Workload};
use rpc_tool_protocol::without_descriptor_suffix;
use rustc_hash::FxHashSet;

use crate::broken_files::{BrokenFiles, LOST_PROCESS};
use crate::csv::{Fault, Header, Record, Table, adds_up, is_label_of_totals, note_totals};
use crate::files::names::{file_name, plain_name};

/// The statistics of API calls and copies have the same columns, so only a file's name tells them apart.
const OTHER_DOMAINS: [&str; 8] = [
    "api_stats",
    "hip_stats",
    "hsa_stats",
    "roctx_stats",
    "copy_stats",
    "domain_stats",
    "allocation_stats",
    "memory_stats",
];

pub fn is_stats(header: &Header) -> bool {
    ["name", "calls", "totaldurationns"].iter().all(|key| header.has(key))
}

/// A copy may have more in its name, as in `7_hip_api_stats (1).csv`.
pub fn is_of_kernels(path: &Path) -> bool {
    let name = plain_name(path);
    name.contains("kernel_stats") || !OTHER_DOMAINS.iter().any(|domain| name.contains(domain))
}

/// The statistics of all `files` together, one for each process.
pub fn read(path: &Path, files: &[&Path]) -> Result<Workload, InputError> {
    let mut workload = Workload::new(path, "rocprof kernel statistics", KernelNames::default(), Dispatches::default());
    let mut broken_files = BrokenFiles::default();
    for file in files {
        let Some(rows) = broken_files.unless_broken(read_rows(file, &mut workload.notes)) else { continue };
        for Row { name, totals, .. } in rows {
            let totals = KernelTotals { kernel: workload.kernels.intern(without_descriptor_suffix(&name)), ..totals };
            match workload.kernel_totals.get_mut(totals.kernel.0 as usize) {
                Some(known) => *known = combined(*known, totals),
                None => workload.kernel_totals.push(totals),
            }
        }
    }
    workload.notes.extend(broken_files.into_notes(!workload.kernel_totals.is_empty(), LOST_PROCESS)?);
    crate::kernel_totals::vet(&mut workload);
    if workload.kernel_totals.is_empty() {
        return Err(super::no_gpu_activity());
    }
    let text = "These are the profiler's own statistics, without dispatches. For medians and the dispatch list, pass its kernel trace.";
    workload.notes.push(Note::info(text.to_owned()));
    Ok(workload)
}

struct Row {
    name: String,
    totals: KernelTotals,
    mean_ns: Option<f64>,
    percent: Option<f64>,
}

fn read_rows(file: &Path, notes: &mut Vec<Note>) -> Result<Vec<Row>, InputError> {
    let mut table = Table::with_column(file, "TotalDurationNs", &["totaldurationns"])?;
    let (header, numbers) = (table.header.clone(), table.numbers);
    let parse = |record: &Record| {
        let time = |key| match header.position(&[key]) {
            Some(field) => numbers.real(record, field).map(|time| (time >= 0.0).then_some(Nanoseconds(time))),
            None => Ok(None),
        };
        let name = header.position(&["name"]).map(|field| record.text(field).into_owned());
        let count = header.position(&["calls"]).map_or(Ok(None), |field| numbers.whole(record, field))?;
        let (Some(name), Some(count @ 1..), Some(sum)) =
            (name.filter(|name| !name.is_empty() && name != "Total"), count, time("totaldurationns")?)
        else {
            return Err(Fault::in_record(
                "the name, the calls or the total is missing",
                "Remove the row, or put it back.",
            ));
        };
        let (min, max, std_dev) = (time("minns")?, time("maxns")?, time("stddev")?);
        let (kernel, median) = Default::default();
        let totals = KernelTotals { kernel, count, counted: 0, timed: count, sum, median, min, max, std_dev };
        let [mean_ns, percent] = ["averagens", "percentage"].map(|key| time(key).ok().flatten().map(|it| it.0));
        Ok(Row { name, totals, mean_ns, percent })
    };
    let mut rows = table.rows(parse)?;
    if ends_in_totals(&rows) {
        rows.pop();
        note_totals(file);
    }
    notes.extend(vet(&mut rows, &file_name(file)));
    notes.extend(table.warnings());
    Ok(rows)
}

fn ends_in_totals(rows: &[Row]) -> bool {
    let [kernels @ .., last] = rows else { return false };
    is_label_of_totals(&last.name) && adds_up(last.totals.sum.0, kernels.iter().map(|row| row.totals.sum.0).sum())
}

/// Drops the rows that are there twice, and checks the totals against the file's own means and percentages.
fn vet(rows: &mut Vec<Row>, file: &str) -> Vec<Note> {
    let (mut seen, recorded, mut faults) = (FxHashSet::default(), rows.len(), Vec::new());
    rows.retain(|row| seen.insert((row.name.clone(), row.totals.count, row.totals.sum.0.to_bits())));
    if rows.len() < recorded {
        faults.push("some rows are there twice. Each counts once".to_owned());
    }
    // A spreadsheet may show three digits, or a percentage as a fraction.
    let is_near = |value: f64, wanted: f64, rounding: f64| (value - wanted).abs() <= 0.01 * wanted + rounding;
    let is_off =
        |row: &&Row| row.mean_ns.is_some_and(|it| !is_near(it, row.totals.sum.0 / row.totals.count as f64, 1.0));
    if let Some(row) = rows.iter().find(is_off) {
        faults.push(format!(
            "the total of {} is not its calls times its average, so one of them is wrong",
            rpc_model::printable(&row.name)
        ));
    }
    let percent = rows.iter().map(|row| row.percent).sum::<Option<f64>>().filter(|_| !rows.is_empty());
    if let Some(percent) =
        percent.filter(|&it| !is_near(it, 100.0, 0.005 * rows.len() as f64) && !is_near(it, 1.0, 0.0))
    {
        faults.push(format!(
            "the percentages add up to {percent:.1}, so rows were lost or added. Shares are of those that are there"
        ));
    }
    faults.into_iter().map(|fault| Note::warning(format!("In {file}, {fault}."))).collect()
}

fn combined(a: KernelTotals, b: KernelTotals) -> KernelTotals {
    let (count, sum) = (a.count.saturating_add(b.count), a.sum.0 + b.sum.0);
    // A part's squared distances from the common mean.
    let squares = |part: KernelTotals| {
        let (own_count, own_mean) = (part.count as f64, part.sum.0 / part.count as f64);
        let deviation = if part.count == 1 { 0.0 } else { part.std_dev?.0 };
        Some(deviation.powi(2) * (own_count - 1.0) + own_count * (own_mean - sum / count as f64).powi(2))
    };
    KernelTotals {
        kernel: a.kernel,
        count,
        counted: 0,
        timed: count,
        sum: Nanoseconds(sum),
        median: None,
        min: a.min.zip(b.min).map(|(a, b)| Nanoseconds(a.0.min(b.0))),
        max: a.max.zip(b.max).map(|(a, b)| Nanoseconds(a.0.max(b.0))),
        std_dev: squares(a).zip(squares(b)).map(|(a, b)| Nanoseconds(((a + b) / (count - 1) as f64).sqrt())),
    }
}
