//! `--per-kernel` reuses the rows that kernels have in common, and must still give each its own.

use serde_json::Value;

use crate::harness::Scratch;

/// The overview, the roofline's list of kernels, the top operators and the typical step.
const OF_WORKLOADS_ONLY: [&str; 6] = ["0.1", "0.2", "1.1", "4.4", "22.2", "timeline.step"];

/// A sum's last digits depend on the order of its terms.
fn rounded(value: &Value) -> Value {
    match value {
        Value::Number(number) => format!("{:.9e}", number.as_f64().unwrap()).into(),
        Value::Array(items) => items.iter().map(rounded).collect(),
        Value::Object(fields) => fields.iter().map(|(key, field)| (key.clone(), rounded(field))).collect(),
        other => other.clone(),
    }
}

#[test]
fn each_kernel_has_the_tables_that_selecting_it_alone_gives_in_the_same_order() {
    let scratch = Scratch::new();
    let workload = |flags: &str| {
        let command = format!("analyze --example --output-format json --output-name - {flags}");
        scratch.rpc(&command).json()["workloads"][0].take()
    };
    let all = workload("--per-kernel");
    let kernels = all["kernels"].as_array().unwrap();
    assert!(kernels.len() > 2);
    for kernel in kernels {
        let alone = workload(&format!("-k {}", kernel["rank"]));
        let is_of_kernel = |table: &&Value| !OF_WORKLOADS_ONLY.contains(&table["id"].as_str().unwrap());
        let expected: Vec<_> = alone["tables"].as_array().unwrap().iter().filter(is_of_kernel).collect();
        let tables = kernel["tables"].as_array().unwrap();
        assert_eq!(tables.len(), expected.len());
        tables
            .iter()
            .zip(expected)
            .for_each(|(table, expected)| assert_eq!(rounded(table), rounded(expected), "{}", kernel["name"]));
    }
}
