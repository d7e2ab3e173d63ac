use rpc_plugin_api::classes::{InstructionTraits, Wait};
use rpc_plugin_api::samples::{Frame, Instruction, Sampling, SamplingMethod};
use rpc_plugin_api::values::{Cell, OptionValue, PluginOption};
use rpc_plugin_api::views::{Listing, Table};

use super::*;

fn instruction(at: u64, text: &str, line: u32, stalled: u64) -> Instruction {
    Instruction {
        offset: Some(4 * at),
        text: Some(text.into()),
        frames: vec![Frame { source: 0, line: Some(line) }],
        tally: (stalled > 0).then(|| Tally { count: stalled, stalls: vec![stalled], ..Tally::NONE }),
    }
}

fn workload(kernels: Vec<Vec<Instruction>>) -> Workload {
    let (interval, dropped, invalid, unattributed, instruction_types) = Default::default();
    let (method, stall_reasons, lanes_known) = (SamplingMethod::Stochastic, vec!["WAITCNT".into()], true);
    let sampling =
        Sampling { method, interval, dropped, invalid, unattributed, lanes_known, stall_reasons, instruction_types };
    let sources = vec![("/src/k.hip".into(), None)];
    let mut workload = Workload { sampling: Some(sampling), sources, ..Workload::default() };
    for (rank, instructions) in (0..).zip(kernels) {
        let function =
            Function { code_object: 0, code_object_id: None, pid: None, name: Some("k".into()), instructions };
        workload = workload.with_kernel(&format!("k{rank}"), 1, 1000.0);
        workload.sampled_code.insert(rank, vec![function]);
    }
    workload
}

fn views(workload: Workload, rows: i64) -> Vec<View> {
    let options = vec![PluginOption { name: "rows".into(), value: OptionValue::Integer(rows) }];
    let views = PcSampling::analyze(&Session::of(vec![workload]), Scope::Workload(0), &options.into()).unwrap().views;
    views.iter().for_each(|view| rpc_plugin_api::check_view(view).unwrap());
    views
}

fn body<'a>(views: &'a [View], id: &str) -> &'a Body {
    &views.iter().find(|view| view.id == id).unwrap().body
}

#[test]
fn the_hottest_instruction_is_found_in_a_kernel_that_is_not_the_hottest() {
    let spread = (0..10).map(|at| instruction(at, "v_add", at as u32 + 1, 5)).collect();
    let views = views(workload(vec![spread, vec![instruction(0, "v_mul", 40, 6)]]), 1);
    let Body::Table(Table { rows, .. }) = body(&views, "21.4") else { panic!() };
    assert_eq!((rows.len(), rows[0].name.as_str()), (1, "v_mul"));
    assert_eq!(rows[0].cells.last(), Some(&Cell::number(100.0 * 6.0 / 56.0)));
}

#[test]
fn a_long_kernel_is_listed_around_its_samples_and_keeps_the_load_that_is_waited_for() {
    let mut code: Vec<_> = (0..5000).map(|at| instruction(at, "v_add", 1, 0)).collect();
    (code[10], code[4000]) =
        (instruction(10, "global_load_dword", 2, 0), instruction(4000, "s_waitcnt vmcnt(0)", 3, 9));
    let load = InstructionTraits { raises: vec!["loads".into()], ..Default::default() };
    let wait = InstructionTraits { waits: vec![Wait { counter: "loads".into(), spared: 0 }], ..Default::default() };
    let known_instructions = [("global_load_dword".into(), load), ("s_waitcnt vmcnt(0)".into(), wait)].into();
    let views = views(Workload { known_instructions, ..workload(vec![code]) }, 10);
    let Body::Listing(Listing { panes }) = body(&views, "21.5") else { panic!() };
    let locations: Vec<_> = panes[1].lines.iter().map(|line| line.location.as_str()).collect();
    assert_eq!(locations, ["⋮", "0x28", "⋮", "0x3e78", "0x3e7c", "0x3e80", "0x3e84", "0x3e88"]);
    let linked =
        panes[1].lines[5].links.iter().map(|link| &panes[link.pane as usize].lines[link.line as usize].location);
    assert_eq!(linked.collect::<Vec<_>>(), ["k.hip:3", "0x28"]);
}

#[test]
fn dropped_samples_are_counted_and_warned_of() {
    let mut workload = workload(vec![vec![instruction(0, "v_add", 1, 3)]]);
    workload.sampling.as_mut().unwrap().dropped = Some(7);
    let views = views(workload, 10);
    assert_eq!(views[0].notes, ["Samples: 3, stochastic. Dropped: 7."]);
    assert!(views.iter().any(|view| view.summary && view.title.starts_with("7 PC samples were dropped")));
}

#[test]
fn a_run_that_gave_no_sample_says_what_to_change() {
    let views = views(workload(Vec::new()), 10);
    assert!(views.len() == 1 && views[0].notes[1].contains("--pc-sampling-interval"));
}
