//! `rpc profile --pmc`.

use rpc_stand_in::{Release, StandIn};
use rpc_tool_protocol::rows::{CounterLayout, CounterValues};
use rpc_tool_protocol::{Manifest, Process};

use super::scene::{Scene, WAVES};

/// Every value that any pass stored for the counter.
fn stored(scene: &Scene, counter: &str) -> Vec<f64> {
    let runs = Manifest::load(&scene.path("w")).unwrap().runs;
    let processes = runs.iter().flat_map(|run| Process::all_in(&scene.path("w").join(&run.name)).unwrap());
    let of_process = |process: Process| {
        let layouts = process.all::<CounterLayout>().unwrap();
        let rows = process.all::<CounterValues>().unwrap().into_iter();
        let cells = rows.flat_map(|row| layouts[row.layout as usize].columns.iter().zip(row.values));
        Vec::from_iter(cells.filter(|(column, _)| column.counter == counter).map(|(_, value)| value))
    };
    processes.flat_map(of_process).collect()
}

#[test]
fn named_counters_are_planned_into_the_fewest_passes_and_nothing_else_is_collected() {
    for release in [Release::Rocm7_0, Release::Rocm6_4] {
        let scene = Scene::on(StandIn::new().release(release));
        // The TCC has four slots.
        let names = "SQ_WAVES TCC_HIT_sum,TCC_MISS TCC_REQ TCC_READ TCC_WRITE";
        scene.profile(&format!("--pmc {names} -- APP --runs=runs saxpy"));
        assert_eq!((scene.runs(), stored(&scene, "SQ_WAVES")[0]), (2, WAVES));
        assert_eq!((stored(&scene, "TCC_MISS"), stored(&scene, "TA_TA_BUSY")), (vec![8.0 * WAVES], vec![]));
    }
}

#[test]
fn an_index_keeps_each_instance_and_a_counter_that_the_pack_does_not_use_is_collected_beside_a_block() {
    let scene = Scene::on(StandIn::new().fault("extra_stock_counters"));
    scene.profile(
        "-b salu.instructions --pmc TCC_MISS[0] SQ_UNUSED_BY_PACKS TCA_CYCLE TCA_BUSY -- APP --runs=runs saxpy",
    );
    assert_eq!(stored(&scene, "TCC_MISS")[..128], [8.0 * WAVES / 128.0; 128]);
    // The pack does not say how many slots the TCA has.
    assert_eq!(scene.runs(), 2);
    assert!(["SQ_UNUSED_BY_PACKS", "TCA_CYCLE", "TCA_BUSY"].iter().all(|name| !stored(&scene, name).is_empty()));
    scene.analyze("").has("salu.instructions", 8.0 * WAVES);
}

#[test]
fn a_gpu_without_a_pack_gives_named_counters() {
    let scene = Scene::on(StandIn::new().gpus(&["gfx9999"]));
    scene.profile("--pmc SQ_WAVES -- APP saxpy:2");
    assert_eq!(stored(&scene, "SQ_WAVES"), [WAVES; 2]);
}

#[test]
fn a_name_that_is_no_counter_is_refused_before_the_application_runs() {
    let scene = Scene::new();
    scene.run("rpc profile -d w --pmc SQ_WAVS -- APP --runs=runs saxpy").exits(2).says("Did you mean `SQ_WAVES`?");
    scene.run("rpc profile --dry-run --arch gfx942 --pmc SQ_WAVS").exits(2).says("Did you mean `SQ_WAVES`?");
    scene.run("rpc profile --dry-run --arch gfx942 --pmc SQ_WAVES").exits(0).prints("in 1 pass");
    assert_eq!(scene.runs(), 0);
}

#[test]
fn analysis_shows_the_named_counters_beside_the_panels_and_no_others() {
    let scene = Scene::new();
    scene.profile("-b l2 --pmc SQ_WAVES TCC_MISS_sum -- APP saxpy");
    let document = scene.run("rpc analyze -p w --output-format json --output-name -").json();
    let table = |id: &str| document["workloads"][0]["tables"].as_array().unwrap().iter().find(|it| it["id"] == id);
    let rows = table("0.3").unwrap()["rows"].as_array().unwrap();
    let is_named = |name: &str| name.starts_with("SQ_WAVES") || name.starts_with("TCC_MISS");
    assert!(rows.iter().all(|row| is_named(row["name"].as_str().unwrap())) && table("17.1").is_some());
    let average = |name: &str| rows.iter().find(|row| row["name"] == name).unwrap()["values"]["avg"].as_f64();
    assert_eq!([average("SQ_WAVES"), average("TCC_MISS")], [Some(WAVES), Some(8.0 * WAVES)]);
}
