//! Traces small enough to work out by eye.

use rpc_plugin_api::data::DispatchBatch;
use rpc_plugin_api::testing::ranges::Range;
use rpc_plugin_api::testing::timeline::Slice;
use rpc_plugin_api::timeline::Category;
use rpc_plugin_api::values::{OptionValue, PluginOption};
use rpc_plugin_api::views::{Body, View};
use rpc_plugin_api::{Workload, check_view};

use super::*;

fn range(message: &str, thread: u64, (start_ns, end_ns): (u64, u64), dispatches: &[u64]) -> Range {
    let (message, dispatches) = (message.to_owned(), dispatches.to_vec());
    Range { message, thread, start_ns, end_ns: Some(end_ns), dispatches, ..Range::default() }
}

/// Dispatch `n` takes 2ⁿ ns, so a sum tells which are in it.
fn workload(count: usize, ranges: Vec<Range>) -> Workload {
    let dispatches = DispatchBatch {
        id: (0..count).map(|id| id.to_string()).collect(),
        kernel: vec![0; count],
        process: vec!["0".into(); count],
        rank: vec![None; count],
        gpu: vec![None; count],
        queue: vec![None; count],
        start_ns: vec![None; count],
        duration_ns: (0..count).map(|id| Some(f64::from(1 << id))).collect(),
        grid_size: vec![None; count],
        workgroup_size: vec![None; count],
    };
    Workload { ranges, dispatches: Some(dispatches), ..Workload::default() }.with_kernel("k", count as u64, 1.0)
}

fn views(workload: Workload, options: &[(&str, OptionValue)]) -> Vec<View> {
    let options = options.iter().map(|(name, value)| PluginOption { name: (*name).into(), value: value.clone() });
    let options = Options::from(options.collect::<Vec<_>>());
    let views = Operators::analyze(&Session::of(vec![workload]), Scope::Workload(0), &options).unwrap().views;
    views.iter().for_each(|view| check_view(view).unwrap());
    views
}

/// Each range's path, time and calls.
fn outline(views: &[View]) -> Vec<String> {
    let Body::Tree(tree) = &views[0].body else { panic!("{views:?}") };
    let (mut paths, mut lines) = (Vec::<String>::new(), Vec::new());
    for node in &tree.nodes {
        paths.push(node.parent.map_or(String::new(), |parent| paths[parent as usize].clone() + "/") + &node.row.name);
        let [time, calls] = [1, 2].map(|column| node.row.cells[column].as_number().unwrap_or(0.0));
        lines.extend(node.row.kernel.is_none().then(|| format!("{} {time} ×{calls}", paths[paths.len() - 1])));
    }
    lines
}

fn details(views: &[View]) -> String {
    let detail = |view: &View| if let Body::Finding(it) = &view.body { it.detail.clone() } else { String::new() };
    views.iter().map(detail).collect()
}

fn training() -> Workload {
    let ranges = vec![
        range("step", 1, (0, 100), &[]),
        range("Linear:net.py:5|torch", 1, (1, 20), &[]),
        range("mm:n/a|seqNr=1|args=(f32[8])|torch", 1, (1, 10), &[0]),
        range("mm:n/a|seqNr=2|args=(f32[64])|torch", 1, (10, 20), &[1]),
        range("view:n/a|torch", 1, (21, 22), &[]),
        range("norm:net.py:6|triton", 1, (23, 30), &[2]),
        range("backward:net.py:9|torch", 1, (40, 90), &[]),
        range("OnCpu:n/a|ltid=1|torch", 1, (45, 85), &[]),
        range("mm:n/a|ltid=1|torch", 2, (51, 59), &[3]),
        range("MmBackward:n/a|ltid=1|torch", 2, (50, 60), &[4]),
    ];
    workload(6, ranges)
}

#[test]
fn calls_are_nested_folded_and_pruned_and_backward_work_hangs_under_its_launcher() {
    let views = views(training(), &[]);
    let expected = [
        "(outside any range) 32 ×0",
        "step 31 ×1",
        "step/backward 24 ×1",
        "step/backward/MmBackward 24 ×1",
        "step/backward/MmBackward/mm 8 ×1",
        "step/norm 4 ×1",
        "step/Linear 3 ×1",
        "step/Linear/mm 3 ×2",
    ];
    assert_eq!(outline(&views), expected);
    assert!(views[0].notes[1].contains("1 of 6 dispatches") && details(&views).is_empty());
}

#[test]
fn an_operator_is_added_up_over_its_paths_and_recursion_counts_once() {
    let mut workload = training();
    workload.ranges.push(range("mm:n/a|torch", 2, (52, 53), &[5]));
    let views = views(workload, &[]);
    let Body::Table(table) = &views[1].body else { panic!() };
    let numbers: Vec<_> = table.rows[0].cells.iter().map(|cell| cell.as_number().unwrap()).collect();
    assert_eq!(table.rows[0].name, "mm");
    assert_eq!(numbers, [100.0 * 43.0 / 63.0, 43.0, 43.0, 3.0, 4.0, 43.0 / 3.0, 1.0, 40.0]);
}

#[test]
fn options_keep_idle_calls_split_by_shape_follow_one_kind_and_cut_the_tree() {
    let with = |name, value| outline(&views(training(), &[(name, value)]));
    assert!(with("idle", OptionValue::Flag(true)).contains(&"step/view 0 ×1".to_owned()));
    assert!(with("shapes", OptionValue::Flag(true)).contains(&"step/Linear/mm (f32[64]) 2 ×1".to_owned()));
    let triton = with("kind", OptionValue::Text("triton".into()));
    assert_eq!(triton, ["(outside any Triton launch) 59 ×0", "step 4 ×1", "step/norm 4 ×1"]);
    assert_eq!(
        with("rows", OptionValue::Integer(4)),
        ["(outside any range) 32 ×0", "step 31 ×1", "step/backward 24 ×1"]
    );
}

#[test]
fn a_glob_selects_by_name_or_by_the_end_of_a_path() {
    let select =
        |name: &str| select::selections(&training(), vec![name.into()]).map(|mut all| all.remove(0).dispatches);
    assert_eq!(select("torch=mm").unwrap(), [0, 1, 3]);
    assert_eq!(select("torch=Lin*/mm").unwrap(), [0, 1]);
    assert_eq!(select("torch=/step/backward").unwrap(), [3, 4]);
    assert_eq!(select("torch=all").unwrap(), [0, 1, 3, 4]);
    assert_eq!(select("st?p").unwrap(), [0, 1, 2, 3, 4]);
    assert!(select("torch=/backward").is_err() && select("torch=norm").is_err() && select("torch=view").is_err());
    assert!(select("torch=linear").unwrap_err().contains("such as Linear, "));
}

#[test]
fn broken_nesting_names_the_ranges_and_loses_no_dispatch() {
    let ranges = vec![
        range("a", 1, (0, 10), &[0]),
        range("b", 1, (5, 20), &[1]),
        Range { end_ns: None, ..range("open", 1, (30, 0), &[2]) },
        range("node:n/a|ltid=9|torch", 2, (0, 5), &[3]),
    ];
    let views = views(workload(4, ranges), &[]);
    assert_eq!(outline(&views), ["node 8 ×1", "open 4 ×1", "b 2 ×1", "a 1 ×1"]);
    for phrase in [
        "On thread 1, `b` (from 5 ns to 20) begins within `a` (from 0 ns to 10)",
        "`open` (from 30 ns on) was still open",
        "`node` (from 0 ns to 5) was launched by thread 9",
    ] {
        assert!(details(&views).contains(phrase), "{}", details(&views));
    }
}

#[test]
fn a_range_started_by_id_may_overlap_and_takes_no_child_from_another() {
    let ranges = vec![
        range("setup", 1, (0, 10), &[]),
        Range { free: true, ..range("epoch", 1, (5, 50), &[]) },
        range("fill", 1, (6, 8), &[0]),
        range("step", 1, (20, 30), &[1]),
        range("save", 1, (45, 60), &[2]),
    ];
    let views = views(workload(3, ranges), &[]);
    assert_eq!(outline(&views), ["save 4 ×1", "epoch 2 ×1", "epoch/step 2 ×1", "setup 1 ×1", "setup/fill 1 ×1"]);
    assert_eq!(details(&views), "");
}

#[test]
fn processes_with_the_same_thread_ids_fold_and_do_not_nest() {
    let ranges = vec![range("step", 1, (0, 10), &[0]), Range { process: 1, ..range("step", 1, (2, 8), &[1]) }];
    assert_eq!(outline(&views(workload(2, ranges), &[])), ["step 3 ×2"]);
}

#[test]
fn passes_match_without_their_numbers_and_one_that_differs_is_named() {
    let pass = |pass, message: &str, dispatches: &[u64]| Range { pass, ..range(message, 1, (0, 9), dispatches) };
    let ranges = vec![
        pass(0, "mm:n/a|seqNr=1|torch", &[0]),
        pass(1, "mm:n/a|seqNr=7|torch", &[0, 1]),
        pass(2, "bmm:n/a|torch", &[1]),
    ];
    let views = views(workload(2, ranges), &[]);
    assert_eq!(outline(&views), ["mm 3 ×1"]);
    assert_eq!(details(&views), "pass 2 differs in 1 of the dispatches: it launched 1 in `bmm`, not in `mm`.");
}

#[test]
fn endless_pushes_stop_at_the_deepest_level() {
    let ranges = (0..300).map(|level| range("r", 1, (level, 1000), if level == 299 { &[0] } else { &[] })).collect();
    let views = views(workload(1, ranges), &[]);
    assert_eq!(outline(&views).last().unwrap(), &format!("{}r 1 ×1", "r/".repeat(199)));
    assert!(details(&views).ends_with("There are 97 more."));
}

#[test]
fn an_unknown_duration_is_missing_or_flagged_and_never_zero() {
    let mut workload = workload(3, vec![range("a", 1, (0, 1), &[0, 1]), range("b", 1, (2, 3), &[2])]);
    workload.dispatches.as_mut().unwrap().duration_ns = vec![Some(5.0), None, None];
    let views = views(workload, &[]);
    let Body::Tree(tree) = &views[0].body else { panic!() };
    let (a, b) = (&tree.nodes[0].row.cells[1], &tree.nodes[2].row.cells[1]);
    assert_eq!((a.as_number(), a.flag.is_some(), b.as_number()), (Some(5.0), true, None));
}

#[test]
fn a_frameworks_steps_modules_and_operators_make_the_tree_and_its_other_frames_and_calls_do_not() {
    let on_thread = |category, name, times| Slice::on_thread(category, name, 1, times);
    let mut traced = workload(2, Vec::new());
    for (step, at, dims) in [(0, 0, "[[8,4],[4,2]]"), (1, 100, "[[8,4],[4,6]]")] {
        traced = traced
            .with_slice(Slice::on_thread(Category::Step, &format!("ProfilerStep#{step}"), 1, at..at + 90))
            .with_slice(on_thread(Category::PythonFrame, "nn.Module: Linear_0", at + 10..at + 80))
            .with_slice(on_thread(Category::PythonFrame, "linear.py(124): forward", at + 20..at + 70))
            .with_slice(on_thread(Category::Operator, "aten::mm", at + 30..at + 60).with_text("input_dims", dims))
            .with_slice(on_thread(Category::RuntimeCall, "hipLaunchKernel", at + 40..at + 50).launching(&[step]));
    }
    let module = "ProfilerStep/nn.Module: Linear_0";
    let expected = ["ProfilerStep 3 ×2".to_owned(), format!("{module} 3 ×2"), format!("{module}/aten::mm 3 ×2")];
    assert_eq!(outline(&views(traced.clone(), &[])), expected);
    let by_shape = outline(&views(traced, &[("shapes", OptionValue::Flag(true))]));
    assert_eq!(by_shape[2], format!("{module}/aten::mm [[8,4],[4,6]] 2 ×1"));
}
