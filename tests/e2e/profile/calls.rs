//! The copies, HIP calls and RCCL calls of `--trace-only`, from the native tool and through `rocprofv3`.

use rpc_model::timeline::{ArgumentValue, Category, Place, SliceId};
use rpc_model::{Timeline, Workload};
use rpc_stand_in::{Release, StandIn};

use super::scene::{Scene, only_folder};

const COLLECTORS: [(Release, &str); 3] =
    [(Release::Rocm7_0, ""), (Release::Rocm7_0, "--no-native-tool"), (Release::Rocm6_4, "")];

fn opened(scene: &Scene) -> Workload {
    rpc_import::open(&scene.path("w")).unwrap()
}

/// The names of a slice and of those around it, from the inside.
fn ancestry(timeline: &Timeline, slice: Option<SliceId>) -> String {
    let parents = timeline.parents();
    let around = slice.into_iter().flat_map(|slice| parents.upwards(slice));
    around.map(|id| timeline.dictionary.text(timeline.get(id).name)).collect::<Vec<_>>().join(" < ")
}

fn launchers(workload: &Workload) -> Vec<String> {
    let timeline = &workload.timelines[0];
    (0..workload.dispatches.len() as u32).map(|row| ancestry(timeline, timeline.kernel_launcher(row))).collect()
}

fn of_category(timeline: &Timeline, category: Category) -> Vec<SliceId> {
    timeline.ids().filter(|&id| timeline.category(id) == category).collect()
}

#[test]
fn kernels_and_copies_lead_to_their_calls_and_those_to_their_ranges() {
    for (release, flag) in COLLECTORS {
        let scene = Scene::on(StandIn::new().release(release).gpus(&["gfx942", "gfx942"]));
        let steps = "start push=step get-device copy=64000,to=1 gemm:2,graph saxpy,all-reduce pop hash sync";
        scene.profile(&format!("--trace-only --marker-trace {flag} -- APP {steps}"));
        let workload = opened(&scene);
        assert_eq!(workload.notes, []);
        let graph = "hipGraphLaunch < step";
        assert_eq!(launchers(&workload), [graph, graph, "hipLaunchKernel < ncclAllReduce < step", "hipLaunchKernel"]);

        let timeline = &workload.timelines[0];
        let [copy] = of_category(timeline, Category::Copy)[..] else { panic!("not one copy") };
        assert_eq!(ancestry(timeline, Some(copy)), "MEMORY_COPY_HOST_TO_DEVICE < hipMemcpy < step");
        assert!(matches!(timeline.track_of(copy).place, Place::Gpu(place) if place.gpu == Some(1)));
        let slice = timeline.get(copy);
        assert_eq!(slice.end, Some(slice.start + 64_000 / 32));
        let arguments = timeline.dictionary.arguments(slice.arguments.unwrap());
        let has_size = arguments.iter().any(|it| (it.name, it.value) == ("bytes", ArgumentValue::Integer(64_000)));
        assert_eq!(has_size, (release, flag) == COLLECTORS[0]);
        let counts = [Category::RuntimeCall, Category::CollectiveCall].map(|it| of_category(timeline, it).len());
        assert_eq!(counts, [5, 1]);
    }
}

#[test]
fn each_process_has_its_own_calls() {
    let scene = Scene::new();
    scene.profile("--trace-only -- APP fork saxpy,all-reduce join gemm:2,graph");
    assert_eq!(launchers(&opened(&scene)), ["hipGraphLaunch", "hipGraphLaunch", "hipLaunchKernel < ncclAllReduce"]);
}

#[test]
fn a_kernel_stays_in_a_range_that_another_thread_started() {
    let scene = Scene::new();
    scene.profile("--trace-only -- APP start range-start=step saxpy,threads=1 gemm range-stop");
    assert_eq!(launchers(&opened(&scene)), ["step", "hipLaunchKernel < step"]);
}

#[test]
fn the_timeline_analysis_sees_the_copies_and_the_calls() {
    let scene = Scene::new();
    scene.profile("--trace-only -- APP copy=32000000,to=0 saxpy sync");
    scene
        .run("rpc analyze -p w --plugin timeline")
        .exits(0)
        .prints("hipLaunchKernel")
        .prints("MEMORY_COPY_HOST_TO_DEVICE");
}

#[test]
fn calls_are_left_out_of_passes_that_count_and_on_request() {
    for (release, flag) in COLLECTORS {
        let scene = Scene::on(StandIn::new().release(release));
        for flags in ["--trace-only --kernels-only", "-b salu.instructions"] {
            scene.profile(&format!("--overwrite {flags} {flag} -- APP copy=32,to=0 saxpy"));
            assert!(opened(&scene).timelines.iter().all(Timeline::is_empty));
        }
    }
}

#[test]
fn what_the_sdk_or_rocprofv3_cannot_trace_is_a_note() {
    for rocm in [StandIn::new().fault("refuse_kind=14"), StandIn::new().release(Release::Rocm6_2)] {
        let scene = Scene::on(rocm);
        scene.profile("--trace-only -- APP saxpy,all-reduce").says("RCCL calls were not recorded");
        scene.analyze("").notes_that("RCCL calls were not recorded");
        assert_eq!(launchers(&opened(&scene)), ["hipLaunchKernel"]);
    }
}

#[test]
fn a_lost_table_of_calls_is_noticed() {
    for table in ["calls.table", "functions.table", "copies.table"] {
        let scene = Scene::new();
        scene.profile("--trace-only -- APP copy=32,to=0 saxpy");
        std::fs::remove_file(only_folder(&scene.path("w/trace")).join(table)).unwrap();
        assert_eq!(scene.analyze("").notes_that(table).kernel("saxpy").counts(), (1, 0));
    }
}
