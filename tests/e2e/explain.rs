//! `rpc explain`.

use crate::two_kernels::two_kernels;

#[test]
fn a_metric_is_explained_without_a_workload_by_name_or_number() {
    let scratch = two_kernels();
    let text = scratch.rpc("explain l2.hit_rate").text().to_owned();
    for part in [
        "gfx908",
        "gfx950",
        "Percent; higher is better",
        "100 * l2.hits / (l2.hits + l2.misses)",
        "TCC_HIT, TCC_MISS",
        "17.1.2",
    ] {
        assert!(text.contains(part), "no {part} in {text}");
    }
    assert_eq!(
        scratch.rpc("explain 17.1.2 --arch gfx90a").text(),
        scratch.rpc("explain l2.hit_rate --arch gfx90a").text()
    );
}

#[test]
fn with_a_workload_the_formula_has_its_numbers_put_in() {
    let finished = two_kernels().rpc("explain l2.hit_rate -p w -d 3");
    for part in ["over 1 dispatch", "100 * 90 / (90 + 210)", "TCC_MISS = 210, from ", " 30 Percent"] {
        assert!(finished.text().contains(part), "no {part} in {}", finished.stdout);
    }
}

#[test]
fn a_value_that_is_not_available_says_why() {
    let finished = two_kernels().rpc("explain 18.2.5 -p w");
    assert!(finished.text().contains("N/A: this instance of TCC_HIT was not collected"), "{}", finished.stdout);
}

#[test]
fn what_is_not_one_metric_is_refused() {
    let scratch = two_kernels();
    scratch.rpc("explain l2.hitrate").assert_refused(&["Did you mean `l2.hit_rate`?"]);
    scratch.rpc("explain 17.1 -p w").assert_refused(&["whole panel or table", "l2.hit_rate"]);
}

#[test]
fn an_index_that_a_metric_lacks_and_a_row_of_an_analysis_are_refused_as_such() {
    let scratch = crate::harness::Scratch::new();
    scratch.rpc("explain l2.hit_rate[3] --example").assert_refused(&["has a single value"]);
    scratch.rpc("explain 4.1.9 --example").assert_refused(&["worked out by an analysis"]);
}

#[test]
fn a_fallback_on_a_derived_counter_is_named_with_its_reason() {
    let scratch = crate::harness::Scratch::new();
    scratch.write("w/sysinfo.csv", "gpu_arch,cu_per_gpu,se_per_gpu\ngfx90a,104,8\n");
    scratch.write("w/pmc_perf.csv", "Dispatch_ID,Kernel_Name,Grid_Size,Workgroup_Size,FETCH_SIZE\n0,k,256,256,2.5\n");
    let finished = scratch.rpc("explain fabric.read_bytes -p w");
    for part in ["1024 * FETCH_SIZE, because TCC_EA_RDREQ_32B was not collected", "2560 Bytes"] {
        assert!(finished.text().contains(part), "no {part} in {}", finished.stdout);
    }
}
