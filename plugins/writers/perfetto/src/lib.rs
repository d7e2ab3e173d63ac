//! The `perfetto` writer: the first run's timeline, in which each kernel has its metrics as arguments.

mod events;
mod slices;

use std::cell::Cell;
use std::collections::BTreeMap;

use rpc_plugin_api::analyses::Needs;
use rpc_plugin_api::data::{Kernel, MetricInfo};
use rpc_plugin_api::timeline::{self, Category, Extent, Process, Times, Track};
use rpc_plugin_api::views::{Body, View};
use rpc_plugin_api::{Options, Output, Result, Session, Slice, Workload, Writer};
use rpc_tidy::json::{self, Number, Object};
use rpc_tidy::{Shown, compact};
use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};

use events::{Argument, Event, Place, Trace, microseconds};
use slices::{Origin, Slices, arguments_of, gpu_name, queue_name};

/// With more metrics than this selected, slices carry those of the first table only.
const MOST_METRICS: usize = 64;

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
    /// Counting made the kernels run one at a time, so the gaps between them say nothing of the application.
    serialised_by_counting: bool,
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
            serialised_by_counting: session.workloads().iter().any(|it| it.timelines()[0].times == Times::Serialised),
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
    with_threads: bool,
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
        let with_threads = !options.flag("no-ranges");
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
            with_threads,
        })
    }

    /// Where each process stands in the file, or None for one of which no kernel is selected. `firsts` has the start of
    /// each one's first selected kernel.
    fn origins(&self, trace: &mut Trace, firsts: &[Option<u64>], others: &Slices) -> Vec<Option<Origin>> {
        let processes = self.workload.processes();
        let clock = |process: &Process| process.rank.filter(|_| !self.one_clock);
        let kernels = (0..).zip(firsts).filter_map(|(process, first)| Some((process, (*first)?)));
        let mut zeros = BTreeMap::<Option<u32>, u64>::new();
        for (process, start) in kernels.chain(others.starts()) {
            zeros
                .entry(clock(&processes[process as usize]))
                .and_modify(|zero| *zero = start.min(*zero))
                .or_insert(start);
        }
        let origin = |(process, first): (&Process, &Option<u64>)| {
            let who = if process.rank.is_some() { "rank" } else { "process" };
            let start_ns = first.map(|_| zeros[&clock(process)])?;
            Some(Origin {
                process: trace.process(self.position, &format!("{}, {who} {}", self.title, process.label)),
                start_ns,
            })
        };
        processes.iter().zip(firsts).map(origin).collect()
    }

    /// Returns how many dispatches have no place in time.
    fn write(&self, trace: &mut Trace) -> Result<usize> {
        let (timeline, tracks) = (&self.workload.timelines()[0], self.workload.tracks(0));
        let selected = || {
            let batches = self.workload.slice_batches(timeline, &[Category::Kernel]);
            batches.map(|batch| batch.into_rows().filter(|slice| slice.dispatch.is_some()).collect::<Vec<_>>())
        };
        let (mut firsts, mut timed) = (vec![None; self.workload.processes().len()], 0);
        for kernel in selected().flatten() {
            let first: &mut Option<u64> = &mut firsts[tracks[kernel.track as usize].process as usize];
            (*first, timed) = (Some(first.unwrap_or(u64::MAX).min(kernel.start)), timed + 1);
        }
        if timed == 0 {
            return Err(format!("{} has no dispatch with timestamps, so it has no timeline", self.title));
        }
        let mut others = Slices::read(self.workload, timeline, &tracks, self.with_threads);
        let origins = self.origins(trace, &firsts, &others);
        others.write(trace, &origins);
        for kernels in selected() {
            self.write_kernels(trace, kernels, &tracks, &origins, &others)?;
        }
        Ok(self.workload.info().dispatch_count as usize - timed)
    }

    /// `slices` are selected, and in the order of their dispatches.
    fn write_kernels(
        &self,
        trace: &mut Trace,
        mut slices: Vec<Slice>,
        tracks: &[Track],
        origins: &[Option<Origin>],
        others: &Slices,
    ) -> Result<()> {
        let position = |slice: Option<&Slice>| slice?.dispatch;
        let Some((offset, last)) = position(slices.first()).zip(position(slices.last())) else { return Ok(()) };
        let (count, names) =
            ((last - offset + 1) as u32, self.metrics.iter().map(|it| it.name.clone()).collect::<Vec<_>>());
        let (batch, launches) = (self.workload.dispatches(offset, count), self.workload.launches(offset, count));
        let values = self.workload.evaluate_dispatches(&names, offset, count)?;
        let lists = arguments_of(self.workload, 0, &slices);
        slices.sort_by_key(|slice| slice.start);
        for slice in &slices {
            let (track, row) = (&tracks[slice.track as usize], (slice.dispatch.unwrap_or(offset) - offset) as usize);
            let (Some(origin), timeline::Place::Gpu(gpu)) = (origins[track.process as usize], track.place) else {
                continue;
            };
            let position = self.kernels.partition_point(|kernel| kernel.rank < batch.kernel[row]);
            let (kernel, needs_name) = (&self.kernels[position], self.needs_name[position].replace(!self.compact));
            let (start_ns, duration) = (slice.start - origin.start_ns, slice.end.map_or(0, |end| end - slice.start));
            let thread = trace.lane(origin.process, &queue_name(gpu), start_ns, start_ns + duration);
            let place = Place { process: origin.process, thread, start_ns };

            let values = self.labels.iter().zip(&values);
            let known = values.map(|(label, values)| Some((label.as_str(), Argument::Number(Number(values[row]?)))));
            let (grid, workgroup) = (in_dimensions(launches.grid[row]), in_dimensions(launches.workgroup[row]));
            let own = [
                Some(("dispatch", Argument::Text(&batch.id[row]))),
                needs_name.then_some(("kernel_name", Argument::Text(&kernel.name))),
                batch.grid_size[row].map(|size| ("grid_size", Argument::Count(size))),
                batch.workgroup_size[row].map(|size| ("workgroup_size", Argument::Count(size))),
                grid.as_deref().map(|grid| ("grid", Argument::Text(grid))),
                workgroup.as_deref().map(|workgroup| ("workgroup", Argument::Text(workgroup))),
                gpu.queue.and(gpu.stream).map(|stream| ("stream", Argument::Count(stream))),
            ];
            let args = Some(own.into_iter().flatten().chain(lists.of(slice)).chain(known.clone().flatten()).collect());
            trace.event(Event {
                cat: Some("kernel"),
                dur: microseconds(duration),
                args,
                ..place.event('X', &kernel.short_name)
            });
            for (label, value) in known.take(self.plotted).flatten() {
                let args = Some(Object(vec![("value", value)]));
                trace.event(Event { tid: None, args, ..place.event('C', &format!("{} {label}", gpu_name(gpu.gpu))) });
            }
            if let Some(launcher) = slice.parent.and_then(|id| others.place(id)) {
                trace.arrow("launch", launcher, place);
            }
        }
        Ok(())
    }
}

/// None for one that lies along x alone, of which its size says all.
fn in_dimensions(extent: Option<Extent>) -> Option<String> {
    extent.filter(|it| it.y > 1 || it.z > 1).map(|Extent { x, y, z }| format!("{x} x {y} x {z}"))
}
