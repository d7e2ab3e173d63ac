//! The databases of rocmProfileData.

use rpc_model::Workload;

use crate::event_inputs::rpd as database;
use crate::reading::{assert_says, folder, launch_paths, notes, open, refusal, rows, transfers};

fn open_changed(change: &str) -> Workload {
    open(folder(&[("trace.db", database(change))]).path().join("trace.db"))
}

#[test]
fn schemas_2_and_3_give_kernels_copies_calls_and_ranges() {
    let to_schema_3 = "CREATE TABLE rocpd_ustring AS SELECT * FROM rocpd_string; DELETE FROM rocpd_string WHERE id = 3";
    for workload in [open_changed(""), open_changed(to_schema_3)] {
        let read: Vec<_> =
            rows(&workload).into_iter().map(|row| (row.kernel, row.duration, row.shape.grid_size)).collect();
        assert_eq!(read, [("saxpy".into(), Some(20.0), Some(4 * 2 * 64)), ("gemm".into(), Some(50.0), Some(1024))]);
        assert_eq!(launch_paths(&workload), ["hipLaunchKernel < solve", "hipExtModuleLaunchKernel < solve"]);
        let copy = "CopyHostToDevice < hipMemcpy < solve, GPU Some(2), 110 to 180, bytes=4096 direction=host_to_device";
        assert_eq!(transfers(&workload), [copy, "FillBuffer, GPU Some(2), 500 to 505, "]);
        assert_eq!(notes(&workload), "The GPU's operations of these kinds are not read: Marker.");
    }
}

#[test]
fn what_the_tracer_records_unreliably_on_the_sdk_is_not_taken_over() {
    let workload = open_changed(
        "DELETE FROM rocpd_api WHERE id = 5; UPDATE rocpd_op SET gpuId = 0 WHERE id = 1;
        UPDATE rocpd_string SET string = 'MEMORY_COPY_HOST_TO_DEVICE' WHERE id = 10",
    );
    let shape = rows(&workload)[0].shape;
    assert_eq!((shape.grid_size, shape.workgroup_size), (None, Some(64)));
    assert!(transfers(&workload)[0].ends_with("GPU Some(2), 110 to 180, direction=host_to_device"));
}

#[test]
fn a_database_that_lacks_a_table_is_refused() {
    let folder = folder(&[("trace.rpd", database("DROP TABLE rocpd_op"))]);
    assert_says(&refusal(folder.path().join("trace.rpd")), &["trace.rpd", "not a whole rpd database", "rocpd_op"]);
    assert_says(&refusal(&folder), &["trace.rpd", "not a whole rpd database"]);
}

#[test]
fn a_folder_stands_for_its_only_database() {
    assert_eq!(rows(&open(folder(&[("trace.rpd", database("")), ("notes.txt", "fast".into())]))).len(), 2);
    let two = folder(&[("a.rpd", database("")), ("b.rpd", database(""))]);
    assert_says(&refusal(&two), &["To analyse a.rpd", "b.rpd, pass the file itself."]);
}
