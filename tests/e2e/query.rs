//! `rpc query`, the filters in time, and the stable names of what analyses work out.

use serde_json::json;

use crate::harness::{Finished, Scratch};
use crate::two_kernels::{PMC_PERF, two_kernels};

fn csv(scratch: &Scratch, words: &str) -> Vec<String> {
    scratch.rpc(&format!("query -p w {words} --output-format csv")).text().lines().map(str::to_owned).collect()
}

#[test]
fn each_kernel_has_a_row_and_each_metric_a_column_in_every_format() {
    let scratch = two_kernels();
    let rows = ["kernel,count,kernel.duration,total.duration", "solve,1,11000.0,11000.0", "copy,3,3000.0,9000.0"];
    assert_eq!(csv(&scratch, "kernel.duration total.duration"), rows);
    let records = scratch.rpc("query -p w l2.hit_rate --limit 1 --output-format json").json();
    assert_eq!(records, json!([{"kernel": "solve", "count": 1, "l2.hit_rate": 100.0}]));
    scratch
        .rpc("query -p w kernel.duration --output-format markdown")
        .exits(0)
        .prints("|---|\n| solve | 1 | 11000.0 |");
    scratch.rpc("query -p w l2.hit_rate").exits(0).prints("33.33");
    scratch.rpc("query --example --output-format csv").exits(0).prints(",simulated\n").prints(",true\n");
}

#[test]
fn keys_combine_and_rows_sort_by_any_column() {
    let scratch = two_kernels();
    let by_shape = csv(&scratch, "total.launches --group-by gpu shape");
    assert_eq!(by_shape[0], "gpu,kernel,grid_size,workgroup_size,lds_bytes,count,total.launches");
    assert_eq!(by_shape[1..], ["0,copy,640,64,,3,3", "1,solve,1280,64,,1,1"]);
    let longest = csv(&scratch, "kernel.duration --group-by dispatch --sort kernel.duration --limit 2");
    assert_eq!(longest[1..], ["2,1,11000.0", "3,1,6000.0"]);
    assert_eq!(csv(&scratch, "kernel.duration --statistic min --sort kernel.duration --ascending")[1], "copy,3,1000.0");
}

#[test]
fn a_missing_value_is_empty_with_its_reason_and_a_kernels_name_stays_text() {
    let scratch = two_kernels();
    scratch.write("w/pmc_perf.csv", PMC_PERF.replace("solve(float*)", "\"=cmd|a,b\""));
    let ran = scratch.rpc("query -p w lds.bandwidth --output-format csv").exits(0).prints("\"'=cmd|a,b\",1,\n");
    ran.says("in 2 of 2 rows, lds.bandwidth is N/A, because");
    scratch.rpc("query -p w --output-format markdown").exits(0).prints("=cmd\\|a,b");
}

#[test]
fn a_wrong_name_is_refused_with_the_right_one() {
    let scratch = two_kernels();
    scratch.rpc("query -p w l2.hit_rat").assert_refused(&["l2.hit_rate"]);
    scratch.rpc("query -p w 17.1").assert_refused(&["no metric's stable name"]);
    scratch.rpc("query -p w --sort time").assert_refused(&["total.duration"]);
    scratch.rpc("query -p w --group-by operator").assert_refused(&["no marker ranges"]);
}

#[test]
fn warm_up_kernels_and_stretches_of_time_can_be_left_out() {
    let scratch = two_kernels();
    assert_eq!(csv(&scratch, "total.duration --skip-launches 1")[1..], ["copy,2,8000.0"]);
    assert_eq!(csv(&scratch, "total.duration --exclude-kernel sol")[1..], ["copy,3,9000.0"]);
    assert_eq!(csv(&scratch, "total.duration --time-window 1ms-2.5ms")[1..], ["solve,1,11000.0", "copy,1,2000.0"]);
    assert_eq!(csv(&scratch, "total.duration --time-window -1ms")[1..], ["copy,1,1000.0"]);
    scratch.rpc("analyze w --skip-launches 3").assert_refused(&["leaves no dispatch"]);
    scratch.rpc("analyze w --exclude-kernel .").assert_refused(&["leaves none"]);
    scratch.rpc("analyze w --time-window 1s-").assert_refused(&["The last one starts at 3.000008ms"]);
    scratch.rpc("analyze w --time-window 1-2").assert_refused(&["with units"]);
}

#[test]
fn steps_families_and_operators_are_keys_whose_groups_add_up() {
    let scratch = Scratch::new();
    let count = |words: &str| {
        let records = scratch.rpc(&format!("query --example {words} --output-format json")).json();
        let counts = records.as_array().unwrap().iter().map(|record| record["count"].as_u64().unwrap());
        (counts.len(), counts.sum::<u64>())
    };
    let (_, all) = count("");
    for key in ["step", "family", "operator"] {
        let (groups, dispatches) = count(&format!("--group-by {key}"));
        assert!(groups > 1 && dispatches == all, "{key}: {groups} groups, {dispatches} of {all} dispatches");
    }
    assert_eq!(count("--step 1 --group-by step").0, 1);
}

#[test]
fn every_stable_name_in_a_report_works_in_a_query_explain_blocks_and_the_listing() {
    let scratch = Scratch::new();
    let report = scratch.rpc("analyze --example --output-format json --output-name -");
    let shown = report.text().split("\"metric\":").skip(1).filter_map(|rest| rest.trim_start().strip_prefix('"'));
    let shown: std::collections::BTreeSet<_> = shown.map(|rest| rest.split(['"', '[']).next().unwrap()).collect();
    let listing = scratch.rpc("--list-metrics gfx942 --output-format json").json();
    let listed: Vec<_> = listing.as_array().unwrap().iter().map(|metric| metric["name"].as_str().unwrap()).collect();
    assert!(shown.contains("roofline.ai_hbm") && shown.contains("roofline.headroom"));
    assert_eq!(shown.iter().filter(|name| !listed.contains(name)).collect::<Vec<_>>(), Vec::<&&str>::new());

    scratch.rpc("analyze --example -b roofline.ai_hbm").exits(0).prints("AI HBM");
    let parts = "roofline.ai_hbm roofline.performance_gflops roofline.hbm_bandwidth roofline.headroom";
    for key in ["kernel", "shape"] {
        let top =
            &scratch.rpc(&format!("query --example {parts} -k 0 --group-by {key} --output-format json")).json()[0];
        let [intensity, rate, bandwidth, headroom] =
            <[&str; 4]>::try_from(Vec::from_iter(parts.split(' '))).unwrap().map(|name| top[name].as_f64().unwrap());
        assert!((intensity * bandwidth / rate - 1.0).abs() < 1e-9 && headroom >= 1.0, "{top}");
        let explained = scratch.rpc("explain roofline.ai_hbm --example -k 0 --output-format json").json();
        assert_eq!(explained[0]["value"], intensity);
    }
}

#[test]
fn an_explanation_in_json_has_the_formula_and_the_value() {
    let explained = two_kernels().rpc("explain l2.hit_rate -p w -k 0 --output-format json").json();
    assert_eq!((&explained[0]["name"], &explained[0]["value"]), (&json!("l2.hit_rate"), &json!(100.0)));
    assert!(explained[0]["formula"].is_string() && explained[0]["counters"].as_array().unwrap().len() > 1);
}

#[test]
fn a_pasted_name_selects_its_kernel_even_if_it_is_no_valid_expression() {
    let names = ["scale<float>(float const*, int)", "at::run<at::fill()::{lambda(int)#1}>(int)", "other()"];
    let rows: String = names.iter().enumerate().map(|(n, name)| format!("{n},\"{name}\",0,{n}000,{n}500\n")).collect();
    let scratch = Scratch::new();
    scratch
        .write("t_kernel_trace.csv", format!("Dispatch_Id,Kernel_Name,Agent_Id,Start_Timestamp,End_Timestamp\n{rows}"));
    for name in &names[..2] {
        let mut command =
            scratch.command("query -p t_kernel_trace.csv total.duration --output-format csv --kernel-name");
        let found = Finished::of(command.arg(name));
        let rows: Vec<_> = found.text().lines().skip(1).collect();
        assert!(rows.len() == 1 && rows[0].contains(&name[..5]), "{rows:?}");
    }
    scratch.rpc("query -p t_kernel_trace.csv --kernel-name scale(").assert_refused(&["unclosed group"]);
}
