use std::ops::Range;

use rpc_plugin_api::Workload;
use rpc_plugin_api::testing::timeline::Slice;
use rpc_plugin_api::timeline::{Category, Place, Times, WavePlace};
use serde_json::{Value, json};

fn view(workload: &Workload, most_bytes: usize) -> Value {
    let encoded = super::view(workload, most_bytes).unwrap();
    assert!(encoded.len() <= most_bytes);
    serde_json::from_str(&encoded).unwrap()
}

fn numbers(column: &Value) -> Vec<i64> {
    column.as_array().map_or(Vec::new(), |all| all.iter().map(|it| it.as_i64().unwrap()).collect())
}

/// One launch of 10 ns every microsecond, each with a kernel of 100 ns. Only the eighth kernel takes 900 ns.
fn launches(count: u32) -> Workload {
    (0..count).fold(Workload::default(), |workload, launch| {
        let (at, duration) = (5000 + 1000 * u64::from(launch), if launch == 7 { 900 } else { 100 });
        let kernel = Slice::on_gpu(Category::Kernel, "gemm", 0, 3, at + 50..at + 50 + duration);
        let call = Slice::on_thread(Category::RuntimeCall, "hipLaunchKernel", 42, at..at + 10);
        workload.with_slice(call).with_slice(kernel.launched_by(2 * launch))
    })
}

#[test]
fn gpus_come_first_and_a_kernel_points_to_its_launch() {
    let view = view(&launches(2), 10_000);
    assert_eq!([&view["tracks"][0]["name"], &view["tracks"][1]["name"]], ["GPU 0 stream 3", "Thread 42"]);
    assert_eq!(view["slices"]["startStep"], json!([50, 1000, -1050, 1000]));
    assert_eq!(view["slices"]["parentStep"], json!([2, 2, 0, 0]));
    assert_eq!((&view["length"], &view["notes"]), (&json!(1150), &json!([])));
}

#[test]
fn a_frameworks_ranges_are_named_for_their_operator() {
    let range = |number: u64| {
        let text = format!("aten::mm:net.py:7|seqNr={number}|args=(float32[8])|torch");
        Slice::on_thread(Category::Range, &text, 42, 10 * number..10 * number + 5)
    };
    let view = view(&Workload::default().with_slice(range(1)).with_slice(range(2)), 10_000);
    let kind =
        json!({"category": "Range", "name": "aten::mm", "rank": null, "line": "net.py:7", "inputs": "(float32[8])"});
    assert_eq!(view["kinds"], json!([kind]));
}

#[test]
fn a_trace_that_does_not_fit_keeps_its_outlier_its_middle_and_their_launches_and_counts_the_rest() {
    let view = view(&launches(400), 4000);
    let (durations, parents) = (numbers(&view["slices"]["duration"]), numbers(&view["slices"]["parentStep"]));
    assert_eq!(durations[0], 900);
    for (position, _) in durations.iter().enumerate().filter(|(_, duration)| **duration >= 100) {
        assert_eq!(durations[(position as i64 + parents[position]) as usize], 10);
    }
    for track in view["tracks"].as_array().unwrap() {
        assert_eq!(track["count"].as_i64().unwrap() + numbers(&track["omitted"]).iter().sum::<i64>(), 400);
    }
    let stretch = numbers(&view["complete"]);
    let within = (0..400).filter(|launch| (stretch[0]..stretch[1]).contains(&(1000 * launch + 50))).count();
    assert!(within > 10 && (199_000..=201_000).contains(&stretch[0]));
    assert_eq!(view["tracks"][0]["count"], within + 1);
    assert!(view["notes"][0].as_str().unwrap().contains(&format!("{} of 800 slices", durations.len())));
}

#[test]
fn processes_that_never_run_together_each_start_at_zero_and_it_is_said() {
    let of_process =
        |process, start| Slice::on_thread(Category::Step, "step", 1, start..start + 100).in_process(process);
    let with_second_at = |start| Workload::default().with_slice(of_process(0, 0)).with_slice(of_process(1, start));
    assert_eq!(view(&with_second_at(60), 10_000)["slices"]["startStep"], json!([0, 60]));
    let apart = view(&with_second_at(1 << 50), 10_000);
    assert_eq!(apart["slices"]["startStep"], json!([0, 0]));
    assert!(apart["notes"][0].as_str().unwrap().contains("from its own first slice"));
}

#[test]
fn a_run_that_counting_serialised_has_no_timeline() {
    let mut workload = launches(2);
    workload.timelines.times = Some(Times::Serialised);
    assert_eq!(super::view(&workload, 10_000), None);
}

fn in_slot(category: Category, name: &str, slot: u32, times: Range<u64>) -> Slice {
    let place = Place::Wave(WavePlace { gpu: None, shader_engine: 0, compute_unit: 1, simd: 2, slot });
    let mut slice = Slice::new(category, name, place, times);
    slice.timeline = 1;
    slice
}

/// From cycle 5,000 on, the wave in slot 1 executes for 10 cycles and waits for 30, again and again. The file of the
/// wave in slot 0 is missing.
fn looping_wave(rounds: u64) -> Workload {
    let wave = |slot| in_slot(Category::Wave, "wave", slot, 5000..5000 + 40 * rounds);
    let starts = (0..rounds).map(|round| 5000 + 40 * round);
    starts.fold(Workload::default().with_slice(wave(0)).with_slice(wave(1)), |workload, at| {
        let workload = workload.with_slice(in_slot(Category::WaveState, "executing", 1, at..at + 10));
        workload.with_slice(in_slot(Category::WaveState, "waiting", 1, at + 10..at + 40))
    })
}

fn waves(workload: &Workload, most_bytes: usize) -> Value {
    serde_json::from_str(&super::waves::views(workload, most_bytes).concat()).unwrap()
}

#[test]
fn a_short_thread_trace_keeps_every_state_from_its_first_cycle_and_slots_with_states_come_first() {
    let view = waves(&looping_wave(2), 10_000);
    assert_eq!([&view["tracks"][0]["name"], &view["tracks"][1]["name"]], ["SE 0 SIMD 2 slot 1", "SE 0 SIMD 2 slot 0"]);
    assert_eq!(view["slices"]["startStep"], json!([0, 0, 10, 30, 10, -50]));
    assert_eq!(view["slices"]["duration"], json!([80, 10, 30, 10, 30, 80]));
    assert_eq!((&view["unit"], &view["complete"], &view["notes"]), (&json!("cycles"), &Value::Null, &json!([])));
}

#[test]
fn a_long_thread_trace_keeps_the_cycles_of_each_state_and_every_slice_of_its_middle() {
    let view = waves(&looping_wave(100), 28 * 80);
    // Ten parts of 400 cycles, each with ten rounds.
    assert_eq!(numbers(&view["tracks"][0]["sums"]), [400, 100, 0, 300, 0].repeat(10));
    assert_eq!(numbers(&view["tracks"][1]["sums"]), [400, 0, 0, 0, 0].repeat(10));
    let (from, to) = (numbers(&view["complete"])[0], numbers(&view["complete"])[1]);
    let states = (0..100).flat_map(|round| [(40 * round, 40 * round + 10), (40 * round + 10, 40 * round + 40)]);
    let within = states.filter(|(start, end)| *start < to && *end > from).count();
    assert!(from + to == 4000 && (40..=78).contains(&within));
    assert_eq!(view["tracks"][0]["count"], within + 1);
    assert!(view["notes"][0].as_str().unwrap().contains(&format!("{} of 202 slices", within + 2)));
}

#[test]
fn a_thread_trace_with_no_room_for_any_slice_still_has_its_sums() {
    let view = waves(&looping_wave(3), 0);
    assert_eq!((&view["tracks"][0]["sums"], &view["slices"]["kind"]), (&json!([120, 30, 0, 90, 0]), &json!([])));
}

#[test]
fn an_executed_instruction_has_its_address() {
    let mut wait = in_slot(Category::Instruction, "s_waitcnt vmcnt(0)", 1, 5010..5040);
    wait.instruction = Some(1);
    let workload = looping_wave(1).with_function("k", &["s_nop 0", "s_waitcnt vmcnt(0)"]).with_slice(wait);
    let view = waves(&workload, 10_000);
    assert_eq!(
        (&view["kinds"][3]["name"], &view["kinds"][3]["address"]),
        (&json!("s_waitcnt vmcnt(0)"), &json!("0x4"))
    );
}
