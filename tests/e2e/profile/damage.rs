//! A workload that was damaged after `rpc profile` had finished it.

use std::fs;

use super::scene::{Scene, only_folder};

#[test]
fn a_table_or_a_process_that_is_lost_without_a_trace_in_the_others_is_named() {
    let scene = Scene::new();
    scene.profile("-b launch.waves -- APP push=step saxpy:2 pop");
    assert!(!scene.analyze("").notes().contains("damaged"));
    let run = only_folder(&scene.path("w"));
    let process = only_folder(&run);
    fs::remove_file(process.join("timings.table")).unwrap();
    scene.analyze("").notes_that("timings.table is missing");

    let outcome = fs::read_to_string(run.join("outcome.json")).unwrap();
    let with_another = outcome.replace("\"table_bytes\": {", "\"table_bytes\": {\"node-1\": {},");
    fs::write(run.join("outcome.json"), with_another).unwrap();
    scene.analyze("").notes_that("node-1/status.json is missing");
}
