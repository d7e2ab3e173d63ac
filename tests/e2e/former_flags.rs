//! A script that was written for rocprof-compute works, or is told what to change.

use crate::harness::{Scratch, row};
use crate::two_kernels::two_kernels;

/// Every flag of rocprof-compute 1.0 to 3.11, by mode.
const FLAGS: [(&str, &str); 3] = [
    (
        "",
        "-v --version -V --verbose -q --quiet -s --specs --list-metrics --list-metrics-gfx-id --list-blocks --config-dir --experimental",
    ),
    (
        "profile",
        "-n --name -d --output-directory -p --path --subpath --overwrite -k --kernel --kernel-iteration-range \
         --dispatch --iteration-multiplexing -b --block --ipblocks --set --list-sets --list-available-metrics \
         --no-roof --roof-only --bench-only --device --attach-pid --attach-duration-msec --no-native-tool \
         --rocprofiler-sdk-tool-path --rocprofiler-sdk-library-path --retain-rocpd-output --pc-sampling \
         --pc-sampling-method --pc-sampling-interval --torch-trace --triton-trace --ml-api-trace --membw-analysis \
         --hip-trace --spatial-multiplexing --format-rocprof-output --join-type --target --kokkos-trace \
         --kernel-names --kernelVerbose --use-rocscope --kernel-summaries --sort -m --mem-level -R \
         --roofline-data-type --trace-ml-api --config-dir --experimental -s",
    ),
    (
        "analyze",
        "-p --path --list-stats --list-kernels --list-available-metrics -k --kernel -d --dispatch -b --block --metric \
         --gpu-id --output-format --output-name -o --output --save-dfs --max-stat-num --max-kernel-num -n \
         --normal-unit -t --time-unit --decimal --cols --include-cols --specs-correction --pc-sampling-rows \
         --pc-sampling-sorting-type --list-torch-operators --list-triton-operators --torch-operator \
         --triton-operator --debug --debug-single-metric --debug-table-view --debug-verify-deps -g --view \
         --verify-deps --gui --tui --random-port --dependency --report-diff --sort -m --mem-level -R \
         --roofline-data-type --kernel-verbose --nodes --list-nodes --spatial-multiplexing --membw-analysis \
         --list-operators --operator --config-dir --experimental",
    ),
];

#[test]
fn every_flag_of_rocprof_compute_is_known_or_has_a_replacement() {
    let scratch = Scratch::new();
    // A known flag lets the parser go on to the next word, or misses its value.
    let is_unknown = |mode: &str, flag: &str| {
        scratch.rpc(&format!("{mode} {flag} --help")).stderr.contains(&format!("unexpected argument '{flag}'"))
    };
    assert!(is_unknown("analyze", "--never-a-flag"));
    let flags = FLAGS.iter().flat_map(|(mode, flags)| flags.split_whitespace().map(move |flag| (*mode, flag)));
    assert_eq!(flags.filter(|(mode, flag)| is_unknown(mode, flag)).collect::<Vec<_>>(), []);
}

#[test]
fn a_replacement_is_named() {
    let scratch = Scratch::new();
    scratch.rpc("analyze --example --gui 8050").assert_refused(&["--gui is rocprof-compute's", "--output-format html"]);
    scratch.rpc("-V analyze --example --save-dfs=out").assert_refused(&["--output-format csv"]);
    scratch.rpc("profile -n a --device -1 -- true").assert_refused(&["--device takes one GPU"]);
    scratch.rpc("database --import").assert_refused(&["--output-format db"]);
    scratch.rpc("analyze --example --experimental -b 0").text();
}

#[test]
fn metrics_are_listed_for_an_architecture_or_a_workload_and_by_block() {
    let scratch = two_kernels();
    let list = |words: &str| scratch.rpc(words).text().to_owned();
    let all = list("--list-metrics gfx90a");
    for words in [
        "--list-metrics-gfx-id gfx90a",
        "analyze -p w --list-metrics",
        "analyze --list-metrics all -p w",
        "profile --arch gfx90a --list-metrics",
    ] {
        assert_eq!(list(words), all, "{words}");
    }
    let some = list("analyze -p w --list-metrics lds 17.1.2");
    let ids: Vec<_> = some.lines().filter_map(|line| line.split_whitespace().next()).collect();
    assert_eq!(ids.iter().filter(|id| !id.starts_with("12")).collect::<Vec<_>>(), [&"17", &"17.1", &"17.1.2"]);
    assert_eq!(list("--list-metrics-gfx-id gfx90a --list-metrics lds 17.1.2"), some);
}

#[test]
fn corrections_may_be_separated_by_spaces() {
    let scratch = two_kernels();
    let facts = &scratch.analyze("-p w --specs-correction max_sclk:1234 cu_per_gpu:64 -b 0")["facts"];
    assert_eq!([&facts["max_sclk"], &facts["cu_per_gpu"]], [1234, 64]);
    scratch.rpc("explain -p w --specs-correction max_sclk:1234 l2.hit_rate").text();
}

#[test]
fn a_speed_of_light_profile_gives_hit_rates_without_the_duplicate_misses() {
    let scratch = two_kernels();
    let counters = "SQC_DCACHE_HITS,SQC_DCACHE_MISSES,SQC_DCACHE_REQ,SQC_ICACHE_HITS,SQC_ICACHE_MISSES,SQC_ICACHE_REQ";
    let workload =
        scratch.write("w/pmc_perf.csv", format!("Kernel_Name,{counters}\nk,90,1,100,160,5,200\n")).analyze("-p w -b 2");
    let rates = ["sl1d.hit_rate", "l1i.hit_rate"].map(|metric| row(&workload, metric)["values"]["avg"].as_f64());
    assert_eq!(rates, [Some(90.0), Some(80.0)]);
}

#[test]
fn a_hardware_block_leads_to_the_panels_that_read_it() {
    let refused = Scratch::new().rpc("profile --dry-run --arch gfx942 -b TCC");
    refused.assert_refused(&["hardware block", "17 (l2)", "18 (l2_per_channel)"]);
    assert!(!refused.stderr.contains("(lds)"), "{}", refused.stderr);
}

#[test]
fn a_dispatch_number_after_d_is_not_taken_for_a_folder() {
    for ids in ["3", "0", "1,3", "0:2"] {
        Scratch::new()
            .rpc(&format!("profile -n app -d {ids} -- true"))
            .assert_refused(&["--launch", &format!("./{ids}")]);
    }
}

#[test]
fn completions_and_man_pages_hold_the_flags() {
    let scratch = Scratch::new();
    for shell in ["bash", "zsh", "fish"] {
        assert!(scratch.rpc(&format!("completions {shell}")).text().contains("specs-correction"), "{shell}");
    }
    scratch.rpc("man-pages man").text();
    assert!(scratch.read("man/rpc-profile.1").contains(r"\-\-trace\-only"));
}
