//! The simulated counters agree with one another, and a faulty description is refused.

use std::collections::HashMap;

use rpc_model::{ColumnId, CounterBatch};

use super::*;

const COPY: &str = "kernels: [{name: copy, shape: {grid_size: 1048576, workgroup_size: 256}, \
                    parameters: {loads: 1, stores: 1, bytes_per_lane: 8}}]";

/// Each launch's counters, by name.
fn launches(workload: &Workload) -> Vec<HashMap<String, f64>> {
    let columns = workload.counters.columns();
    let wanted: Vec<_> = (0..columns.len() as u32).map(ColumnId).collect();
    let (mut batch, mut launches) = (CounterBatch::default(), Vec::new());
    for rows in workload.counters.batches() {
        workload.counters.read(rows.clone(), &wanted, &mut batch).unwrap();
        let named =
            |row| columns.iter().enumerate().map(|(at, c)| (c.counter.to_string(), batch.column(at)[row])).collect();
        launches.extend((0..rows.len()).map(named));
    }
    launches
}

fn described(text: &str) -> Vec<HashMap<String, f64>> {
    launches(&simulate(Path::new("test.simulation.yaml"), text).unwrap())
}

fn refusal(text: &str) -> String {
    simulate(Path::new("test.simulation.yaml"), text).err().unwrap().to_string()
}

#[test]
fn a_copy_of_doubles_gives_the_counts_that_a_real_mi300x_gives() {
    let copy = described(COPY).remove(0);
    let recorded = [
        ("SQ_WAVES", 16384),
        ("TA_TOTAL_WAVEFRONTS", 32768),
        ("TCP_TOTAL_ACCESSES", 2097152),
        ("TCP_TOTAL_CACHE_ACCESSES", 524288),
        ("TCP_TCC_READ_REQ", 65536),
        ("TCP_TCC_WRITE_REQ", 131072),
        ("TCC_BUBBLE", 65536),
        ("TCC_EA0_WRREQ_64B", 131072),
        ("TCC_WRITEBACK", 65536),
    ];
    for (counter, value) in recorded {
        assert_eq!(copy[counter], f64::from(value), "{counter}");
    }
}

#[test]
fn parts_add_up_to_their_whole_in_every_launch_of_the_example() {
    let sums: [(&[&str], &[&str]); 10] = [
        (&["TCC_REQ"], &["TCC_HIT", "TCC_MISS"]),
        (&["TCC_REQ"], &["TCC_READ", "TCC_WRITE"]),
        (&["TCC_HIT[17]", "TCC_MISS[17]"], &["TCC_READ[17]", "TCC_WRITE[17]"]),
        (&["TCC_READ"], &["TCP_TCC_READ_REQ", "SQC_TC_INST_REQ", "SQC_TC_DATA_READ_REQ"]),
        (&["TCC_EA0_RDREQ"], &["TCC_EA0_RDREQ_DRAM"]),
        (&["TCC_EA0_WRREQ"], &["TCP_TCC_WRITE_REQ"]),
        (&["SQ_WAVE_CYCLES"], &["SQ_WAIT_ANY", "SQ_WAIT_INST_ANY", "SQ_ACTIVE_INST_ANY"]),
        (&["SQC_DCACHE_REQ"], &["SQC_DCACHE_HITS", "SQC_DCACHE_MISSES", "SQC_DCACHE_MISSES_DUPLICATE"]),
        (&["SQC_ICACHE_REQ"], &["SQC_ICACHE_HITS", "SQC_ICACHE_MISSES", "SQC_ICACHE_MISSES_DUPLICATE"]),
        (&["TCP_UTCL1_REQUEST"], &["TCP_UTCL1_TRANSLATION_HIT", "TCP_UTCL1_TRANSLATION_MISS"]),
    ];
    let launches = launches(&example().unwrap());
    assert_eq!(launches.len(), 46);
    for launch in launches {
        let total = |counters: &[&str]| counters.iter().map(|counter| launch[*counter]).sum::<f64>();
        for (whole, parts) in sums {
            assert_eq!(total(whole), total(parts), "{whole:?}");
        }
        assert_eq!((0..128).map(|channel| launch[&format!("TCC_REQ[{channel}]")]).sum::<f64>(), launch["TCC_RW_REQ"]);
    }
}

#[test]
fn the_seed_alone_decides_the_noise() {
    assert_eq!(described(COPY), described(&format!("{COPY}\r\n")));
    assert_ne!(described(COPY), described(&format!("seed: 1\n{COPY}")));
}

#[test]
fn a_description_can_replace_parts_of_the_model() {
    let changes = "parameters: {extra: 3}\nlet: {twice: 2 * extra}\ncounters: {SQ_WAVES_SAVED: twice, TCC_ATOMIC: 5}";
    let launch = described(&format!("{changes}\n{COPY}")).remove(0);
    assert_eq!((launch["SQ_WAVES_SAVED"], launch["TCC_ATOMIC"]), (6.0, 5.0));
    assert!(!launch.contains_key("TCC_ATOMIC[0]"));
}

#[test]
fn a_fault_is_named_with_its_file_and_place() {
    let faults = [
        (COPY.replace("loads", "lods"), "kernel `copy`: unknown parameter `lods`"),
        (COPY.replace("loads: 1", "loads: 1 +"), "loads, character"),
        (COPY.replace("loads: 1", "loads: 1, loads: 2"), "duplicate entry"),
        (COPY.replace("loads: 1", "loads: stors"), "kernel `copy`, loads: unknown name `stors`"),
        (COPY.replace("loads: 1", "loads: -1"), "below zero"),
        (COPY.replace("256", "256, lds_bytes: 70000"), "divides by zero"),
        (COPY.replace("256", "0"), "line 1"),
        (COPY.replace("copy,", "copy, launches: 4000000000,"), "4000000000 launches"),
        (format!("machine: {{total_l2_chan: 1e9}}\n{COPY}"), "instances.count"),
        (String::new(), "0 launches"),
    ];
    for (text, expected) in faults {
        let message = refusal(&text);
        assert!(message.starts_with("test.simulation.yaml: ") && message.contains(expected), "{message}");
    }
}
