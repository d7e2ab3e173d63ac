//! `rpc analyze` on what other profilers wrote.

#[path = "../../host/read/import/tests/import/recording.rs"]
mod recording;

use serde_json::json;

use self::recording::{Recording, SECRET};
use crate::harness::{Scratch, row};

#[test]
fn the_same_dispatches_give_identical_tables_in_every_format() {
    let (scratch, mut all) = (Scratch::new(), Vec::new());
    for (number, (format, files)) in Recording::of(7).in_every_format().into_iter().enumerate() {
        for (name, content) in files {
            scratch.write(&format!("w{number}/{name}"), content);
        }
        let workload = scratch.analyze(&format!("-p w{number}"));
        // Dispatch 4 is the mean one, with 4,110 hits and 4,112 misses.
        let hit_rate = row(&workload, "l2.hit_rate")["values"]["avg"].as_f64().unwrap();
        assert!((hit_rate - 100.0 * 4110.0 / 8222.0).abs() < 1e-9, "{format}: {hit_rate}");
        // The formats list their counters in other orders, and record different facts of the machine.
        let tables = workload["tables"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|table| !["0.3", "0.4", "1.1"].contains(&table["id"].as_str().unwrap()));
        all.push((format, workload["kernels"].clone(), tables.cloned().collect::<Vec<_>>()));
    }
    for (format, kernels, tables) in &all {
        assert_eq!((kernels, tables.len()), (&all[0].1, all[0].2.len()), "{format}");
        tables.iter().zip(&all[0].2).for_each(|(table, first)| assert_eq!(table, first, "{format}"));
    }
}

#[test]
fn a_plain_trace_gives_hotspots_and_the_next_command_but_no_secret() {
    let (scratch, recording) = (Scratch::new(), Recording::of(5));
    scratch.write("7_results.db", recording.rocpd(None)).write("8_kernel_trace.csv", recording.trace());
    for file in ["7_results.db", "8_kernel_trace.csv"] {
        let top = &scratch.analyze(&format!("-p {file}"))["kernels"][0];
        let times = ["count", "sum_ns", "median_ns", "min_ns", "max_ns"].map(|field| top[field].as_f64().unwrap());
        assert_eq!(times, [3.0, 15090.0, 5030.0, 5010.0, 5050.0]);
        let finished = scratch.rpc(&format!("analyze -p {file}"));
        assert!(finished.text().contains("rpc profile") && finished.stderr.is_empty(), "{finished:?}");
        let verbose = scratch.rpc(&format!("analyze -VV -p {file} --output-format json --output-name -"));
        assert!(![verbose.text(), &verbose.stderr, finished.text()].concat().contains(SECRET));
    }
}

#[test]
fn statistics_alone_give_hotspots_without_what_they_lack() {
    let scratch = Scratch::new();
    scratch.write("results.stats.csv", "Name,Calls,TotalDurationNs\nsmall,5,100\nlarge,2,300\n");
    let top = &scratch.analyze("-p results.stats.csv")["kernels"][0];
    assert_eq!(["mean_ns", "pct"].map(|field| top[field].as_f64()), [Some(150.0), Some(75.0)]);
    assert_eq!(json!([top["name"], top["count"], top["median_ns"], top["min_ns"]]), json!(["large", 2, null, null]));
}
