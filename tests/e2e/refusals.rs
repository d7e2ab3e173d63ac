//! Bad input ends with exit code 2 and a message that names file, place, cause and remedy.

use crate::harness::{Finished, Scratch};
use crate::profile::scene::Scene;
use crate::two_kernels::{PMC_PERF, SYSINFO, two_kernels};

#[test]
fn a_missing_or_empty_workload_is_refused() {
    let scratch = two_kernels();
    scratch.rpc("analyze").assert_refused(&["-p PATH", "--example"]);
    scratch.rpc("analyze -p nowhere").assert_refused(&["nowhere: ", "no such"]);
    scratch.write("w/pmc_perf.csv", format!("{}\n", PMC_PERF.lines().next().unwrap()));
    scratch.rpc("analyze -p w").assert_refused(&["w", "no dispatch"]);
}

#[test]
fn an_unknown_architecture_in_a_flag_is_refused_with_the_known_ones() {
    let scratch = two_kernels();
    scratch.write("w/sysinfo.csv", SYSINFO.replace("gfx90a", "gfx777"));
    scratch.rpc("analyze -p w --specs-correction gpu_arch:gfx778").assert_refused(&["`gfx778`", "gfx908, gfx90a"]);
    scratch.rpc("--list-metrics gfx777").assert_refused(&["gfx950"]);
    assert_eq!(scratch.analyze("-p w -b 0 --specs-correction gpu_arch:gfx90a")["arch"], "gfx90a");
}

#[test]
fn a_filter_that_matches_nothing_is_refused_with_what_exists() {
    let scratch = two_kernels();
    let kernels = "The kernels: 0 solve, 1 copy.";
    scratch.rpc("analyze -p w -k 0 2").assert_refused(&["w: --kernel 2 matches no kernel", kernels]);
    scratch.rpc("analyze -p w --kernel-name gemm").assert_refused(&["--kernel-name `gemm` matches no kernel", kernels]);
    scratch.rpc("analyze -p w -d 1 9").assert_refused(&["--dispatch 9 matches no dispatch", "0, 1, 2, 3."]);
    scratch.rpc("analyze -p w --gpu-id 1 -d 0").assert_refused(&["The dispatches: 2."]);
    scratch.rpc("analyze -p w --gpu-id 5").assert_refused(&["--gpu-id 5 matches no dispatch", "0, 1."]);
    scratch.rpc("analyze -p w -b 8").assert_refused(&["no block or metric `8`", "17 (l2)"]);
    scratch.rpc("analyze -p w -b 17.99").assert_refused(&["Its tables are 17.1, 17.2"]);
    scratch.rpc("analyze -p w -b 17.1.99").assert_refused(&["The rows are 17.1.0 to"]);
    scratch.rpc("analyze -p w -b 1.7").assert_refused(&["no block or metric `1.7`"]);
    scratch.rpc("analyze -p w -b l2.hitrate").assert_refused(&["Did you mean `l2.hit_rate`?"]);
}

#[test]
fn a_rank_and_a_gpu_that_have_no_dispatch_in_common_are_refused() {
    let scene = Scene::on(rpc_stand_in::StandIn::new().gpus(&["gfx942", "gfx942"]));
    for rank in ["0", "1"] {
        let mut command = scene.command(&format!("rpc profile -d job --trace-only -- APP saxpy,gpu={rank}"));
        Finished::of(command.env("OMPI_COMM_WORLD_RANK", rank).env("OMPI_COMM_WORLD_SIZE", "2")).text();
    }
    for command in ["analyze -p job", "check --baseline job -p job", "explain launch.waves -p job"] {
        let phrases = ["no dispatch passes --rank 0 together with --gpu-id 1", "rank 0 on GPU 0, rank 1 on GPU 1."];
        scene.run(&format!("rpc {command} --rank 0 --gpu-id 1")).assert_refused(&phrases);
    }
    scene.run("rpc analyze -p job --rank 1 --gpu-id 1").exits(0).prints("saxpy");
}

#[test]
fn a_counter_that_is_not_a_number_is_refused_with_its_place() {
    let scratch = two_kernels();
    scratch.write("w/pmc_perf.csv", PMC_PERF.replace(",400,0,", ",4oo,0,"));
    scratch.rpc("analyze -p w --output-format txt,stdout").assert_refused(&[
        "w/pmc_perf.csv",
        "line 4",
        "TCC_HIT_sum",
        "4oo",
    ]);
    assert_eq!(scratch.list(""), ["w"]);
}

#[test]
fn yaml_that_nests_too_deeply_is_refused_wherever_it_is_read() {
    let scratch = two_kernels();
    scratch.write("deep.simulation.yaml", format!("kernels: {}", "[']', ".repeat(100_000)));
    for command in ["analyze -p", "analyze -p w --pack", "check --baseline w -p w --thresholds"] {
        scratch
            .rpc(&format!("{command} deep.simulation.yaml"))
            .assert_refused(&["deep.simulation.yaml", "200 brackets"]);
    }
}

#[test]
fn a_flag_with_a_wrong_value_is_refused_with_the_right_ones() {
    let scratch = two_kernels();
    for (flags, remedy) in [
        ("-n per_year", "per_kernel, per_wave, per_cycle, per_second"),
        ("-t h", "s, ms, us or ns"),
        ("-k copy", "--kernel-name"),
        ("-d first", "3-9"),
        ("--kernel-name (", "unclosed group"),
        ("--specs-correction max_sclk", "FACT:VALUE"),
        ("--specs-correction max_sclk:fast", "positive number, in MHz"),
        ("--specs-correction max_slck:1", "Did you mean `max_sclk`?"),
        ("--output-format jsn", "Did you mean `json`?"),
        ("--output-format txt,json --output-name -", "both write to standard output"),
        ("--output-format txt --output-name no/such", "its folder does not exist"),
        ("--plugin nothing", "unknown analysis `nothing`"),
        ("--plugin-dir nowhere", "nowhere: no such folder"),
        ("-O json.colour=1", "json has no option `colour`"),
        ("-k 0 -p w -k 1 -p w", "once after each -p"),
    ] {
        scratch.rpc(&format!("analyze -p w {flags}")).assert_refused(&[remedy]);
    }
}

#[test]
fn an_output_does_not_land_in_the_workload_by_default() {
    let scratch = two_kernels();
    let mut command = scratch.command("analyze -p . --output-format json");
    Finished::of(command.current_dir(scratch.path("w"))).assert_refused(&["inside the workload", "--output-name"]);
}

/// Runs with a pack that takes over gfx90a and adds `yaml` to it.
fn with_pack(yaml: &str, flags: &str) -> (Scratch, Finished) {
    let text = format!("name: mine\nextends: gfx90a\narchitectures: [gfx90a]\n{yaml}");
    let scratch = two_kernels();
    scratch.write(
        "plugins/mine.wasm",
        rpc_pack::build_component(&rpc_pack::parse_files(&[("mine.yaml", &text)]).unwrap()),
    );
    let finished = scratch.rpc(&format!("analyze -p w --plugin-dir plugins {flags}"));
    (scratch, finished)
}

#[test]
fn a_formula_with_an_unknown_name_a_cycle_or_bad_syntax_is_refused() {
    for (yaml, phrases) in [
        (
            "metrics: {l2.hit_rate: {value: TCC_HITS / 2}}",
            ["mine.yaml: metrics.l2.hit_rate.value: unknown counter `TCC_HITS`", "`TCC_HIT`?"],
        ),
        ("let: {a: l2.hitrate}", ["mine.yaml: let.a: unknown name `l2.hitrate`", "`l2.hit_rate`?"]),
        ("let: {a: $cus}", ["mine.yaml: let.a: unknown numeric fact `$cus`", "under `facts`"]),
        ("let: {a: b + 1, b: 2 * a}", ["mine.yaml: let.b: ", "cycle: a -> b -> a"]),
        ("let: {a: (1 + }", ["mine.yaml: let.a: ", "the formula ends"]),
    ] {
        with_pack(yaml, "").1.assert_refused(&phrases);
    }
}

#[test]
fn a_sound_pack_of_a_third_party_is_used() {
    let yaml = "metrics: {my.misses: {title: Misses, about: Twice., unit: requests, value: 2 * TCC_MISS_sum}}";
    let (_, finished) = with_pack(yaml, "-b my.misses --output-format json --output-name -");
    assert_eq!(crate::harness::row(&finished.json()["workloads"][0], "my.misses")["values"]["avg"], 200);
}
