use rpc_plugin_api::Workload;
use rpc_plugin_api::testing::timeline::Slice;
use rpc_plugin_api::timeline::{Category, Times};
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
