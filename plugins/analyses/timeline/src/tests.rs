use rpc_plugin_api::classes::KernelTraits;
use rpc_plugin_api::data::DispatchBatch;
use rpc_plugin_api::kept_tables::{KeptRow, KeptTable};
use rpc_plugin_api::testing::timeline::Slice;
use rpc_plugin_api::timeline::{Category, Process};
use rpc_plugin_api::values::{OptionValue, PluginOption, Value};
use rpc_plugin_api::views::{Body, Finding, Table};
use rpc_plugin_api::{check_rich_view, text};

use super::*;

const US: u64 = 1000;
const COLLECTIVE: &str = "ncclDevKernel";

/// A recording, with times in microseconds.
#[derive(Default, Clone)]
struct Trace {
    slices: Vec<Slice>,
    process: u32,
}

impl Trace {
    fn push(&mut self, slice: Slice) -> u32 {
        self.slices.push(slice.in_process(self.process));
        self.slices.len() as u32 - 1
    }

    fn host(&mut self, category: Category, name: &str, start: u64, end: u64) -> u32 {
        self.push(Slice::on_thread(category, name, 1, start * US..end * US))
    }

    fn work(category: Category, name: &str, start: u64, end: u64) -> Slice {
        Slice::on_gpu(category, name, 0, 0, start * US..end * US)
    }

    fn kernel(&mut self, name: &str, start: u64, end: u64) {
        self.push(Self::work(Category::Kernel, name, start, end));
    }

    /// Its call takes one microsecond.
    fn launch(&mut self, called: u64, name: &str, start: u64, end: u64) {
        let call = self.host(Category::RuntimeCall, "hipLaunchKernel", called, called + 1);
        self.push(Self::work(Category::Kernel, name, start, end).launched_by(call));
    }

    fn workload(self) -> Workload {
        let mut workload = self.slices.into_iter().fold(Workload::default(), Workload::with_slice);
        let families = [(COLLECTIVE, "communication"), ("Cijk", "gemm"), ("aten::conv2d", "convolution")];
        for (name, family) in families {
            let traits = KernelTraits { family: Some(family.into()), ..KernelTraits::default() };
            workload.known_kernels.insert(name.into(), traits);
        }
        workload
    }

    fn report(self) -> Report {
        Report::of(vec![self.workload()], Scope::Workload(0), Vec::new())
    }
}

struct Report(Vec<RichView>);

impl Report {
    fn of(workloads: Vec<Workload>, scope: Scope, options: Vec<PluginOption>) -> Self {
        let session = Session { asked_for: vec![NAME.into()], ..Session::of(workloads) };
        let views = Timeline::rich_outcome(&session, scope, &options.into()).unwrap().views;
        views.iter().for_each(|view| check_rich_view(view).unwrap());
        let report = Self(views);
        for evidence in report.findings().flat_map(|(_, found)| &found.evidence) {
            let cited = evidence.row.as_deref().expect("all evidence names its place");
            let has_row = |(id, row)| report.table(id).is_some_and(|table| table.rows.iter().any(|it| it.id == row));
            assert!(report.table(cited).is_some() || cited.rsplit_once('.').is_some_and(has_row), "{cited}");
        }
        report
    }

    fn table(&self, id: &str) -> Option<&Table> {
        let view = self.0.iter().find(|view| view.id == id)?;
        if let Body::Table(table) = &view.body { Some(table) } else { None }
    }

    fn column(&self, id: &str, key: &str) -> Vec<Value> {
        let table = self.table(id).unwrap();
        let at = table.columns.iter().position(|column| text::key(&column.title) == key).unwrap();
        table.rows.iter().map(|row| row.cells[at].value.clone()).collect()
    }

    fn numbers(&self, id: &str, key: &str) -> Vec<f64> {
        self.column(id, key).iter().map(|value| value.as_number().unwrap()).collect()
    }

    fn microseconds(&self, id: &str, key: &str) -> Vec<u64> {
        self.numbers(id, key).iter().map(|time| (time / US as f64).round() as u64).collect()
    }

    fn texts(&self, id: &str, key: &str) -> Vec<String> {
        let text = |value| if let Value::Text(text) = value { text } else { String::new() };
        self.column(id, key).into_iter().map(text).collect()
    }

    fn names(&self, id: &str) -> Vec<&str> {
        self.table(id).unwrap().rows.iter().map(|row| row.name.as_str()).collect()
    }

    fn findings(&self) -> impl Iterator<Item = (&RichView, &Finding)> {
        self.0.iter().filter_map(|view| if let Body::Finding(found) = &view.body { Some((view, found)) } else { None })
    }

    fn rules(&self) -> Vec<&str> {
        self.findings().map(|(_, found)| found.rule.as_str()).collect()
    }

    fn finding(&self, rule: &str) -> (&RichView, &Finding) {
        self.findings().find(|(_, found)| found.rule == rule).unwrap()
    }
}

/// Each step has a product of 30 µs, a collective, and two layers of 10 µs. The rest of it is idle.
fn training(periods: &[u64], collective: u64) -> Trace {
    let (mut trace, mut now) = (Trace::default(), 1000);
    trace.kernel("initialise", 0, 10);
    for period in periods {
        trace.kernel("Cijk", now, now + 30);
        trace.kernel("layer", now + 30, now + 40);
        trace.kernel("layer", now + 40, now + 50);
        trace.kernel(COLLECTIVE, now + 50, now + 50 + collective);
        now += period;
    }
    trace
}

#[test]
fn overlapping_work_counts_once_and_is_exposed_only_where_nothing_hides_it() {
    let mut trace = Trace::default();
    trace.kernel("a", 0, 40);
    trace.kernel("b", 10, 30);
    trace.kernel(COLLECTIVE, 30, 70);
    trace.push(Trace::work(Category::Copy, "copy", 60, 85));
    trace.push(Trace::work(Category::Memset, "fill", 95, 100));
    let report = trace.report();
    let keys =
        ["total", "busy", "idle", "computation", "communication", "exposed_communication", "copy", "exposed_copy"];
    assert_eq!(keys.map(|key| report.microseconds("timeline.gpus", key)[0]), [100, 90, 10, 45, 40, 30, 25, 15]);
}

#[test]
fn one_gpu_does_not_fill_the_gaps_of_another() {
    let mut trace = Trace::default();
    trace.kernel("a", 0, 10);
    trace.kernel("b", 90, 100);
    trace.push(Slice::on_gpu(Category::Kernel, "c", 1, 0, 10 * US..90 * US));
    assert_eq!(trace.report().microseconds("timeline.gpus", "idle"), [80, 0]);
}

#[test]
fn repetition_gives_steps_that_add_up_to_the_run_and_the_verdict_ignores_start_up() {
    let report = training(&[5000, 200, 200, 200, 200], 150).report();
    assert_eq!(report.names("timeline.steps"), ["before", "0", "1", "2", "3", "4"]);
    assert_eq!(report.texts("timeline.steps", "phase"), ["start-up", "start-up", "steady", "steady", "steady", "last"]);
    assert_eq!(report.microseconds("timeline.steps", "total"), [1000, 5000, 200, 200, 200, 200]);
    assert_eq!(report.microseconds("timeline.gpus", "total"), [6800]);
    assert_eq!(report.rules(), ["bound-by-communication", "exposed-communication"]);
    let gain = report.finding("exposed-communication").0.wall_gain.clone().unwrap();
    assert!((gain.percent_of_wall_time - 75.0).abs() < 1e-9);
    assert_eq!(report.finding("bound-by-communication").1.command, None);
}

#[test]
fn steps_are_found_also_if_there_are_more_than_the_first_pass_keeps() {
    let report = training(&[52; 130], 2).report();
    assert_eq!(report.numbers("timeline.step", "steps")[0], 129.0);
    assert_eq!(report.microseconds("timeline.step", "time")[0], 52);
}

#[test]
fn kernels_that_do_not_repeat_evenly_give_no_steps() {
    let mut trace = Trace::default();
    for (at, name) in (0..).zip("aaabbbbccccc".chars()) {
        trace.kernel(&name.to_string(), 10 * at, 10 * at + 10);
    }
    let report = trace.report();
    assert!(report.table("timeline.steps").is_none());
    assert_eq!(report.microseconds("timeline.run", "time")[0], 120);
}

#[test]
fn a_busy_gpu_gets_no_advice_and_is_sent_on_to_counters() {
    let report = training(&[53; 6], 2).report();
    assert_eq!(report.rules(), ["bound-by-kernels"]);
    assert!(report.finding("bound-by-kernels").1.command.as_ref().unwrap().starts_with("rpc profile"));
}

#[test]
fn copies_that_outweigh_the_kernels_are_a_finding_even_in_an_idle_run() {
    let rules = |kernel: u64| {
        let mut trace = Trace::default();
        trace.push(Trace::work(Category::Copy, "copy", 0, 50));
        trace.kernel("a", 1000 - kernel, 1000);
        trace.report().rules().join(" ")
    };
    assert_eq!(rules(10), "bound-by-idle-time gpu-idle exposed-copies");
    assert_eq!(rules(60), "bound-by-idle-time gpu-idle");
}

#[test]
fn a_rare_slow_step_is_a_finding_of_its_own() {
    let report = training(&[52, 52, 52, 364, 52, 52, 52], 2).report();
    assert_eq!(report.microseconds("timeline.step", "time")[0], 52);
    // It loses 312 of the 624 µs before the last step.
    assert!((report.finding("slow-steps").0.wall_gain.clone().unwrap().percent_of_wall_time - 50.0).abs() < 1e-9);
}

#[test]
fn many_steps_share_rows_and_still_add_up() {
    let rows = vec![PluginOption { name: "rows".into(), value: OptionValue::Integer(10) }];
    let report = Report::of(vec![training(&[52; 20], 2).workload()], Scope::Workload(0), rows);
    assert_eq!(report.names("timeline.steps")[..3], ["before", "0-1", "2-3"]);
    assert_eq!(report.microseconds("timeline.steps", "total").iter().sum::<u64>(), 1000 + 20 * 52);
}

#[test]
fn a_marked_step_begins_when_the_gpu_starts_its_work_and_cuts_what_still_runs() {
    let mut trace = Trace::default();
    trace.kernel("launched before the recording", 0, 100);
    trace.host(Category::Step, "ProfilerStep#7", 0, 10);
    trace.launch(1, "a", 100, 200);
    trace.launch(3, COLLECTIVE, 200, 350);
    trace.host(Category::Step, "ProfilerStep#8", 10, 20);
    trace.launch(11, "a", 300, 400);
    let report = trace.report();
    assert_eq!(report.names("timeline.steps"), ["before", "7", "8"]);
    assert_eq!(report.microseconds("timeline.steps", "total"), [100, 200, 100]);
    assert_eq!(report.microseconds("timeline.steps", "communication"), [0, 100, 50]);
}

#[test]
fn the_user_can_name_what_begins_a_step() {
    let step = |text: &str| vec![PluginOption { name: "step".into(), value: OptionValue::Text(text.into()) }];
    let workload = training(&[52; 3], 2).workload();
    assert_eq!(Report::of(vec![workload.clone()], Scope::Workload(0), step("layer")).names("timeline.steps").len(), 7);
    let refusal = Timeline::rich_outcome(&Session::of(vec![workload]), Scope::Workload(0), &step("nothing").into());
    assert!(refusal.unwrap_err().starts_with("no marker range or kernel has `nothing`"));
}

#[test]
fn each_gap_has_the_cause_that_the_launching_thread_shows() {
    let mut trace = Trace::default();
    trace.launch(0, "a", 2, 100);
    trace.host(Category::Operator, "aten::empty", 90, 9050);
    trace.host(Category::RuntimeCall, "hipMalloc", 95, 9000);
    trace.launch(9098, "b", 9100, 9200);
    trace.host(Category::RuntimeCall, "hipMemcpy", 9210, 12_000);
    trace.launch(12_198, "c", 12_200, 13_000);
    trace.host(Category::RuntimeCall, "hipDeviceSynchronize", 12_300, 13_005);
    trace.launch(13_398, "d", 13_400, 13_410);
    trace.launch(13_438, "e", 13_440, 13_500);
    trace.launch(13_445, "f", 13_504, 13_600);
    trace.kernel("g", 13_602, 13_700);
    let report = trace.report();
    assert_eq!(report.microseconds("timeline.gaps", "time"), [9000, 3000, 400, 30, 4, 2]);
    let causes = [
        "host was late",
        "copy",
        "synchronisation",
        "launch rate",
        "work was queued",
        "short gaps, launch not recorded",
    ];
    assert_eq!(report.texts("timeline.gaps", "cause"), causes);
    assert_eq!(report.texts("timeline.gaps", "host_in")[0], "hipMalloc in aten::empty");
    assert_eq!(
        report.microseconds("timeline.idle", "time").iter().sum::<u64>(),
        report.microseconds("timeline.gpus", "idle")[0]
    );
    assert!(report.finding("gpu-idle").0.title.ends_with("mostly because the host is late in hipMalloc"));
}

#[test]
fn the_idle_time_in_an_operator_is_that_of_all_its_numbered_calls() {
    let mut trace = Trace::default();
    trace.launch(0, "a", 2, 100);
    let calls = [
        ("aten::item:n/a|seqNr=1|torch", 100, 1100),
        ("aten::item:n/a|seqNr=2|torch", 1200, 2200),
        ("load", 2300, 3800),
    ];
    for ((text, start, end), kernel) in calls.into_iter().zip(["b", "c", "d"]) {
        trace.host(Category::Range, text, start, end - 5);
        trace.launch(end - 2, kernel, end, end + 100);
    }
    assert_eq!(trace.report().texts("timeline.idle", "most_in"), ["aten::item"]);
}

#[test]
fn the_kernels_of_a_graph_belong_to_one_launch() {
    let mut trace = Trace::default();
    let replay = trace.host(Category::RuntimeCall, "hipGraphLaunch", 0, 20);
    for (name, start) in [("a", 25), ("b", 35), ("c", 45)] {
        trace.push(Trace::work(Category::Kernel, name, start, start + 10).launched_by(replay));
    }
    // The recording ends before this one runs.
    trace.host(Category::RuntimeCall, "hipGraphLaunch", 30, 50);
    let report = trace.report();
    assert_eq!(report.numbers("timeline.launches", "work_each"), [3.0]);
    assert_eq!(["gpu_span", "median_delay"].map(|key| report.microseconds("timeline.launches", key)[0]), [30, 5]);
    assert_eq!(report.rules(), ["bound-by-kernels"]);
}

#[test]
fn launches_without_kernels_are_a_warning_unless_they_were_captured() {
    let mut trace = Trace::default();
    trace.launch(0, "a", 2, 10);
    trace.host(Category::RuntimeCall, "hipStreamBeginCapture", 10, 11);
    trace.host(Category::RuntimeCall, "hipLaunchKernel", 12, 13);
    trace.host(Category::RuntimeCall, "hipStreamEndCapture", 14, 15);
    trace.launch(900, "b", 902, 910);
    assert_eq!(trace.clone().report().rules(), ["bound-by-idle-time", "gpu-idle"]);
    trace.host(Category::RuntimeCall, "hipGraphLaunch", 20, 30);
    assert_eq!(trace.report().rules(), ["incomplete-timeline", "launches-without-kernels"]);
}

#[test]
fn a_kernel_that_names_a_call_within_its_launch_is_not_missing() {
    let mut trace = Trace::default();
    trace.host(Category::RuntimeCall, "hipLaunchKernel", 0, 10);
    let doorbell = trace.host(Category::RuntimeCall, "hsa_signal_store_screlease", 8, 9);
    trace.push(Trace::work(Category::Kernel, "a", 12, 20).launched_by(doorbell));
    let report = trace.report();
    assert_eq!(
        (report.rules(), report.names("timeline.launches")),
        (vec!["bound-by-kernels"], vec!["hipLaunchKernel"])
    );
}

#[test]
fn an_operator_gives_the_family_before_the_kernels_name_does() {
    let mut trace = Trace::default();
    trace.host(Category::Operator, "aten::conv2d", 0, 5);
    trace.launch(1, "Cijk", 10, 60);
    trace.host(Category::Operator, "my::custom", 5, 9);
    trace.launch(6, "Cijk", 60, 90);
    trace.kernel("unheard of", 90, 100);
    let report = trace.report();
    assert_eq!(report.names("timeline.families"), ["convolution", "gemm", "other"]);
    assert_eq!(report.microseconds("timeline.families", "time"), [50, 30, 10]);
}

/// Four simulated ranks reduce 4 MB in 100 µs. Rank 2 computes for 300 µs, and the others for 100 µs.
fn ranks(clock_of_rank_3: u64) -> Report {
    let mut trace = Trace::default();
    for (rank, step) in (0..4).flat_map(|rank| (0..4).map(move |step| (rank, step))) {
        let (now, work) = (400 * step + if rank == 3 { clock_of_rank_3 } else { 0 }, if rank == 2 { 300 } else { 100 });
        trace.process = rank;
        trace.kernel("Cijk", now, now + work);
        let collective = Trace::work(Category::Kernel, COLLECTIVE, now + work, now + 400)
            .with_text("collective", "allreduce")
            .with_text("group", "0")
            .with_text("data_type", "Float")
            .with_integer("input_elements", 1_000_000)
            .with_integer("group_size", 4);
        trace.push(collective);
    }
    let mut workload = trace.workload();
    workload.timelines.processes = (0..4).map(|rank| Process { label: rank.to_string(), rank: Some(rank) }).collect();
    Report::of(vec![workload], Scope::Workload(0), Vec::new())
}

#[test]
fn a_collectives_latency_leaves_out_the_wait_for_the_late_rank() {
    let report = ranks(0);
    let times = ["latency", "start_skew", "end_skew"].map(|key| report.microseconds("timeline.collectives", key)[0]);
    assert_eq!(times, [100, 200, 0]);
    assert_eq!(["bandwidth", "bus_bandwidth"].map(|key| report.numbers("timeline.collectives", key)[0]), [40.0, 60.0]);
    assert_eq!(report.microseconds("timeline.waits", "wait"), [0, 600, 600, 600]);
    let (late, _) = report.finding("late-rank");
    assert_eq!(late.title, "The other ranks wait for rank 2, GPU 0");
    // With the work shared, a step would take 150 + 100 µs instead of 400.
    assert!((late.wall_gain.clone().unwrap().percent_of_wall_time - 37.5).abs() < 1e-9);
}

#[test]
fn a_rank_with_another_clock_is_not_taken_for_the_late_one() {
    let report = ranks(1_000_000);
    assert!(matches!(report.column("timeline.collectives", "start_skew")[0], Value::Missing(_)));
    assert_eq!(
        report.texts("timeline.waits", "waits_most_for"),
        ["", "rank 2, GPU 0", "rank 2, GPU 0", "rank 2, GPU 0"]
    );
}

#[test]
fn a_comparison_names_the_part_and_the_family_that_changed() {
    let runs = [training(&[100; 5], 50), training(&[150; 5], 100)].map(Trace::workload);
    let report = Report::of(runs.into(), Scope::Session, Vec::new());
    let (view, found) = report.finding("step-slower");
    assert_eq!(view.title, "A step takes 50.0% more time: 150 µs instead of 100 µs");
    assert_eq!(found.detail, "The change is in exposed communication (+50.0 µs). By family: communication (+50.0 µs).");
}

#[test]
fn a_change_within_the_scatter_of_the_steps_is_no_change() {
    let runs = [training(&[90, 110, 100, 100], 10), training(&[95, 115, 105, 100], 10)].map(Trace::workload);
    assert_eq!(Report::of(runs.into(), Scope::Session, Vec::new()).rules(), ["step-unchanged"]);
}

#[test]
fn steps_that_begin_within_a_long_kernel_each_get_their_part_of_it() {
    let mut trace = Trace::default();
    trace.kernel(COLLECTIVE, 0, 350);
    for start in [0, 100, 200, 300] {
        trace.kernel("Cijk", start, start + 30);
    }
    let report = trace.report();
    assert_eq!(report.microseconds("timeline.steps", "exposed_communication"), [70, 70, 70, 20]);
    assert_eq!(report.column("timeline.step", "hidden")[2].as_number(), Some(30.0 * US as f64));
}

/// The tables of a shard whose GPUs each compute for so many microseconds in 9 steady steps of 100 µs.
fn shard(gpus: f64, computation: f64) -> Vec<KeptTable> {
    let row = |time: f64| KeptRow {
        name: String::new(),
        numbers: vec![Some(time * US as f64), Some(0.0), Some(9.0), None, Some(gpus)],
    };
    let columns = ["time", "std_dev", "steps", "hidden", "gpus"].map(String::from).into();
    let rows = [100.0, computation, 0.0, 0.0, 100.0 - computation].map(row).into();
    let wholes = KeptTable { id: "timeline.gpus".into(), columns: Vec::new(), rows: Vec::new() };
    vec![KeptTable { id: "timeline.step".into(), columns, rows }, wholes]
}

#[test]
fn shards_count_by_their_gpus_and_one_that_lacks_kernels_withholds_the_verdict() {
    let report = |kept| Report::of(vec![Workload { kept, ..Workload::default() }], Scope::Workload(0), Vec::new());
    let merged = report(vec![shard(3.0, 20.0), shard(1.0, 100.0)]);
    assert_eq!(merged.microseconds("timeline.step", "time"), [100, 40, 0, 0, 60]);
    assert_eq!(merged.rules(), ["bound-by-idle-time"]);
    let (columns, numbers) = (vec!["launches".into(), "without_kernels".into()], vec![Some(50.0), Some(40.0)]);
    let missing =
        KeptTable { id: "timeline.missing".into(), columns, rows: vec![KeptRow { name: "Kernels".into(), numbers }] };
    let thinned = report(vec![shard(3.0, 20.0), [shard(1.0, 100.0), vec![missing]].concat()]);
    assert_eq!(thinned.rules(), ["incomplete-timeline", "launches-without-kernels"]);
}

#[test]
fn the_manifest_declares_the_parts_as_the_table_defines_them() {
    for metric in typical::MEASURES.map(typical::metric) {
        let (_, declared) = include_str!("../plugin.yaml").split_once(&format!("name: {}\n", metric.name)).unwrap();
        assert!(declared.lines().nth(3).unwrap().ends_with(&metric.about), "{}", metric.name);
    }
}

#[test]
fn times_that_counting_serialised_get_no_timeline() {
    let mut workload = training(&[100; 5], 50).workload();
    workload.timelines.times = Some(Times::Serialised);
    assert_eq!(Report::of(vec![workload], Scope::Workload(0), Vec::new()).rules(), ["no-timeline"]);
}

#[test]
fn steps_and_families_name_their_dispatches() {
    let mut workload = Trace::default().workload().with_kernel("Cijk", 3, 10.0).with_kernel("tail", 3, 10.0);
    workload.dispatches = Some(DispatchBatch {
        id: (0..6).map(|id| id.to_string()).collect(),
        kernel: vec![0, 1, 0, 1, 0, 1],
        process: vec!["1".into(); 6],
        rank: vec![None; 6],
        gpu: vec![Some(0); 6],
        queue: vec![None; 6],
        start_ns: (0..6).map(|at| Some(10 * at)).collect(),
        duration_ns: vec![Some(10.0); 6],
        grid_size: vec![None; 6],
        workgroup_size: vec![None; 6],
    });
    let select = |name: &str| {
        let session = Session { wanted_selections: vec![name.into()], ..Session::of(vec![workload.clone()]) };
        let selections = Timeline::rich_outcome(&session, Scope::Workload(0), &Options::default())?.selections;
        Ok::<_, String>(selections.iter().map(|it| format!("{} {:?}", it.name, it.dispatches)).collect::<Vec<_>>())
    };
    assert_eq!(select("step=1-2").unwrap(), ["step=1-2 [2, 3, 4, 5]"]);
    assert_eq!(select("step=steady").unwrap(), ["step=steady [0, 1, 2, 3]"]);
    assert_eq!(select("step=*").unwrap(), ["step=0 [0, 1]", "step=1 [2, 3]", "step=2 [4, 5]"]);
    assert_eq!(select("family=*").unwrap(), ["family=gemm [0, 2, 4]", "family=other [1, 3, 5]"]);
    assert!(select("step=9").unwrap_err().contains("Its steps are 0 to 2"));
    assert!(select("family=conv").unwrap_err().ends_with("gemm, other."));
}
