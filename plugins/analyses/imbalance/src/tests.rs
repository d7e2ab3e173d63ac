//! Jobs small enough to work out by eye.

use rpc_plugin_api::testing::{self, Dispatch};
use rpc_plugin_api::values::OptionValue;

use super::*;

/// Each kernel with its time on each rank.
fn views(kernels: &[(&str, &[f64])]) -> Vec<View> {
    let dispatches = kernels.iter().flat_map(|&(name, times)| {
        (0..).zip(times).map(move |(rank, &time)| Dispatch::of(name).in_rank(rank).on_gpu(0).lasting(time))
    });
    views_of(Workload::default().with_dispatches(dispatches))
}

fn views_of(mut workload: Workload) -> Vec<View> {
    let collective = KernelTraits { family: Some(KernelTraits::COMMUNICATION.into()), ..KernelTraits::default() };
    workload.known_kernels.insert("ncclAllReduce".into(), collective);
    let options = [("threshold", OptionValue::Number(10.0))];
    let session = Session::of(vec![workload]);
    testing::analyze::<Imbalance>(&session, Scope::Workload(0), &testing::options(options)).unwrap().views
}

#[test]
fn saved_results_that_do_not_say_where_kernels_ran_have_no_view() {
    assert!(views_of(Workload::default().with_kernel("solve", 4, 100.0)).is_empty());
}

#[test]
fn waiting_in_a_collective_does_not_hide_the_straggler() {
    let views = views(&[("ncclAllReduce", &[61., 61., 1., 61.]), ("big", &[80.; 4]), ("small", &[20., 20., 80., 20.])]);
    let (Body::Table(table), Body::Finding(finding)) = (&views[0].body, &views[2].body) else { panic!() };
    assert_eq!(table.rows[0].cells[4].as_number(), Some(100.0 * (160.0 / 115.0 - 1.0)));
    assert_eq!(views[2].title, "Straggler: rank 2, GPU 0 works 60% longer than the median GPU");
    assert_eq!(finding.kernel.as_ref().unwrap().short_name, "small");
}

#[test]
fn a_kernel_that_one_rank_alone_runs_is_its_cause() {
    let views = views(&[("solve", &[101., 100., 100.]), ("checkpoint", &[50.])]);
    let Body::Finding(finding) = &views[2].body else { panic!() };
    assert_eq!(finding.kernel.as_ref().unwrap().short_name, "checkpoint");
}

#[test]
fn an_even_job_has_no_straggler_and_one_gpu_has_no_view() {
    assert_eq!(views(&[("solve", &[100., 109., 95., 100.])]).len(), 2);
    assert!(views(&[("solve", &[100.])]).is_empty());
}
