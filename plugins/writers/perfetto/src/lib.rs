//! The `perfetto` writer: a slice for each dispatch, with its metrics as arguments, and for each marker range.

mod events;
mod ranges;

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use rpc_plugin_api::analyses::Needs;
use rpc_plugin_api::data::{DispatchBatch, Kernel, MetricInfo};
use rpc_plugin_api::views::{Body, View};
use rpc_plugin_api::{Options, Output, Result, Session, Workload, Writer};
use rpc_tidy::json::{self, Number, Object};
use rpc_tidy::{Shown, batches, compact};
use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};

use events::{Argument, Event, Trace, microseconds};
use ranges::{Place, Ranges, Track};

/// With more metrics than this selected, slices carry those of the first table only.
const MOST_METRICS: usize = 64;
const BATCH: usize = 1 << 14;

pub struct PerfettoWriter;

rpc_plugin_api::export_writer!(PerfettoWriter);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Document<'a> {
    display_time_unit: &'static str,
    trace_events: Events<'a>,
    metadata: Metadata<'a>,
}

#[derive(Serialize)]
struct Metadata<'a> {
    rpc_version: &'a str,
    rpc_runtime: String,
    simulated: bool,
    /// Counted while the events are written.
    dispatches_without_timestamps: &'a Cell<usize>,
}

/// They are made as they are written, since there may be more than fit in memory.
struct Events<'a> {
    session: &'a Session,
    options: &'a Options,
    without_timestamps: &'a Cell<usize>,
}

impl Writer for PerfettoWriter {
    fn needs_collected(_: &Session, _: &Options) -> Result<Needs> {
        Ok(Needs { marker_ranges: true, ..Needs::of_metrics(Vec::new()) })
    }

    fn write(session: &Session, output: &Output, options: &Options) -> Result<()> {
        let (settings, without_timestamps) = (session.settings(), &Cell::new(0));
        let metadata = Metadata {
            rpc_version: &settings.host_version,
            rpc_runtime: settings.plugin_versions(),
            simulated: session.workloads().iter().any(|workload| workload.info().simulated),
            dispatches_without_timestamps: without_timestamps,
        };
        let trace_events = Events { session, options, without_timestamps };
        json::write(output.bytes(None)?, &Document { display_time_unit: "ns", trace_events, metadata })
    }
}

impl Serialize for Events<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let (mut list, mut written) = (serializer.serialize_seq(None)?, Ok(()));
        let mut write = |event: &Event| {
            if written.is_ok() {
                written = list.serialize_element(event);
            }
        };
        self.write(&mut Trace::new(&mut write)).map_err(S::Error::custom)?;
        written.and_then(|()| list.end())
    }
}

impl Events<'_> {
    fn write(&self, trace: &mut Trace) -> Result<()> {
        let per_kernel = self.session.settings().per_kernel;
        for (position, workload) in self.session.workloads().iter().enumerate() {
            let left_out = Timeline::new(position, workload, per_kernel, self.options)?.write(trace)?;
            self.without_timestamps.update(|count| count + left_out);
        }
        self.session.views().try_for_each(|view| view.map(|view| write_finding(trace, &view)))
    }
}

/// What spans workloads, such as a change from the baseline, is a mark at the start of the timeline.
fn write_finding(trace: &mut Trace, view: &View) {
    let Body::Finding(finding) = &view.body else { return };
    let process = trace.process(usize::MAX, "Findings");
    let place = Place { process, thread: trace.lane(process, &view.section, 0, 1), start_ns: 0 };
    let args = Some(Object(vec![("detail", Argument::Text(&finding.detail))]));
    trace.event(Event { s: Some('t'), args, ..place.event('i', &view.title) });
}

/// The time that is 0, for each rank or for all.
type Origins = BTreeMap<Option<u32>, u64>;

struct Timeline<'a> {
    position: usize,
    workload: &'a Workload,
    title: String,
    kernels: Vec<Kernel>,
    /// The first `plotted` also get a counter track.
    metrics: Vec<MetricInfo>,
    /// Each metric's name among a slice's arguments. Perfetto reads its dot as nesting, which groups them by family.
    labels: Vec<String>,
    plotted: usize,
    /// For each kernel, whether its next slice has its full name. In the compact form only the first does.
    needs_name: Vec<Cell<bool>>,
    compact: bool,
    one_clock: bool,
    with_ranges: bool,
}

impl<'a> Timeline<'a> {
    fn new(position: usize, workload: &'a Workload, per_kernel: bool, options: &Options) -> Result<Self> {
        let asked = options.text("plot").into_iter().flat_map(|names| names.split(','));
        let asked: Vec<_> = asked.map(|name| name.trim().to_owned()).collect();
        let known = asked.iter().zip(workload.metrics_named(&asked)).map(|(name, metric)| {
            metric.filter(|metric| metric.dimension.is_none()).ok_or_else(|| {
                format!("there is no metric `{name}` to plot: --list-available-metrics gives the stable names")
            })
        });
        let mut metrics = known.collect::<Result<Vec<_>>>()?;
        let shown = Shown::dispatch_metrics(workload, per_kernel)?;
        let compact = compact::is_wanted(options);
        // The compact tables have fewer rows, which must not make the slices carry more.
        let selected = if compact { workload.selected_metrics().map_or(usize::MAX, |it| it.len()) } else { 0 };
        let is_few = shown.len().max(selected) <= MOST_METRICS;
        let carried = shown.iter().filter(|(table, _)| is_few || *table == shown[0].0);
        metrics.extend(carried.map(|(_, metric)| metric.clone()).filter(|metric| !asked.contains(&metric.name)));
        let info = workload.info();
        let title = if info.simulated { format!("{} (simulated)", info.path) } else { info.path };
        let (kernels, one_clock) = (workload.kernels(), options.flag("one-clock"));
        let with_ranges = !options.flag("no-ranges");
        let labels = metrics.iter().map(|metric| format!("{} ({})", metric.name, metric.unit.label)).collect();
        let (plotted, needs_name) = (asked.len(), vec![Cell::new(true); kernels.len()]);
        Ok(Self {
            position,
            workload,
            title,
            kernels,
            metrics,
            labels,
            plotted,
            needs_name,
            compact,
            one_clock,
            with_ranges,
        })
    }

    fn clock(&self, batch: &DispatchBatch, row: usize) -> Option<u32> {
        batch.rank[row].filter(|_| !self.one_clock)
    }

    fn process(&self, trace: &mut Trace, rank: Option<u32>, label: &str) -> usize {
        let who = if rank.is_some() { "rank" } else { "process" };
        trace.process(self.position, &format!("{}, {who} {label}", self.title))
    }

    /// Draws the ranges of the `shown` processes, and moves each clock's origin back to its first.
    fn write_ranges(&self, trace: &mut Trace, shown: &BTreeSet<String>, origins: &mut Origins) -> Ranges {
        let mut ranges = if self.with_ranges { Ranges::read(self.workload) } else { Ranges::default() };
        let clock = |rank: Option<u32>| rank.filter(|_| !self.one_clock);
        for (rank, start) in ranges.starts() {
            origins.entry(clock(rank)).and_modify(|origin| *origin = start.min(*origin));
        }
        let tracks = ranges.processes.iter().map(|process| {
            let origin_ns = *origins.get(&clock(process.rank)).filter(|_| shown.contains(&process.label))?;
            Some(Track { process: self.process(trace, process.rank, &process.label), origin_ns })
        });
        let tracks: Vec<_> = tracks.collect();
        ranges.write(self.workload, trace, &tracks);
        ranges
    }

    /// Returns how many dispatches have no place in time.
    fn write(&self, trace: &mut Trace) -> Result<usize> {
        let (mut origins, mut shown, mut left_out) = (Origins::new(), BTreeSet::new(), 0);
        for (_, batch) in batches(self.workload, BATCH) {
            for (start, row) in timed(&batch) {
                origins.entry(self.clock(&batch, row)).and_modify(|it| *it = start.min(*it)).or_insert(start);
            }
            shown.extend(batch.process);
        }
        if origins.is_empty() {
            return Err(format!("{} has no dispatch with timestamps, so it has no timeline", self.title));
        }
        let ranges = self.write_ranges(trace, &shown, &mut origins);
        let names: Vec<_> = self.metrics.iter().map(|metric| metric.name.clone()).collect();
        for (offset, batch) in batches(self.workload, BATCH) {
            let values = self.workload.evaluate_dispatches(&names, offset, BATCH as u32)?;
            let mut rows: Vec<_> = timed(&batch).collect();
            rows.sort_unstable();
            left_out += batch.id.len() - rows.len();
            let launchers = ranges.launchers(self.workload, offset, batch.id.len());
            for (start, row) in rows {
                let slice = self.write_dispatch(trace, &batch, row, start - origins[&self.clock(&batch, row)], &values);
                if let Some(launcher) = launchers[row].filter(|launcher| launcher.start_ns <= slice.start_ns) {
                    ranges::write_arrow(trace, launcher, slice);
                }
            }
        }
        Ok(left_out)
    }

    fn write_dispatch(
        &self,
        trace: &mut Trace,
        batch: &DispatchBatch,
        row: usize,
        start: u64,
        values: &[Vec<Option<f64>>],
    ) -> Place {
        let position = self.kernels.partition_point(|kernel| kernel.rank < batch.kernel[row]);
        let (kernel, needs_name) = (&self.kernels[position], self.needs_name[position].replace(!self.compact));
        let duration = batch.duration_ns[row].unwrap_or_default().round() as u64;
        let process = self.process(trace, batch.rank[row], &batch.process[row]);
        let gpu = batch.gpu[row].map_or("GPU".to_owned(), |gpu| format!("GPU {gpu}"));
        let queue = batch.queue[row].map_or(gpu.clone(), |queue| format!("{gpu}, queue {queue}"));
        let end = start.saturating_add(duration);
        let place = Place { process, thread: trace.lane(process, &queue, start, end), start_ns: start };

        let values = self.labels.iter().zip(values);
        let known = values.map(|(label, values)| Some((label.as_str(), Argument::Number(Number(values[row]?)))));
        let own = [
            Some(("dispatch", Argument::Text(&batch.id[row]))),
            needs_name.then_some(("kernel_name", Argument::Text(&kernel.name))),
            batch.grid_size[row].map(|size| ("grid_size", Argument::Count(size))),
            batch.workgroup_size[row].map(|size| ("workgroup_size", Argument::Count(size))),
        ];
        let args = Some(own.into_iter().chain(known.clone()).flatten().collect());
        trace.event(Event {
            cat: Some("kernel"),
            dur: microseconds(duration),
            args,
            ..place.event('X', &kernel.short_name)
        });
        for (label, value) in known.take(self.plotted).flatten() {
            let args = Some(Object(vec![("value", value)]));
            trace.event(Event { tid: None, args, ..place.event('C', &format!("{gpu} {label}")) });
        }
        place
    }
}

/// The start and the row of each dispatch that has a place in time.
fn timed(batch: &DispatchBatch) -> impl Iterator<Item = (u64, usize)> {
    (0..batch.id.len()).filter_map(|row| Some((batch.duration_ns[row].and(batch.start_ns[row])?, row)))
}
