//! The document, as another JSON parser reads it.

use rpc_plugin_api::values::{Cell, MissingKind};
use rpc_plugin_api::views::*;
use rpc_plugin_api::{Options, Output, Session, Workload, Writer};
use serde_json::{Value, json};

use crate::JsonWriter;

fn document(session: &Session) -> Value {
    let output = Output::default();
    JsonWriter::write(session, &output, &Options::default()).unwrap();
    serde_json::from_str(&output.text(None)).unwrap()
}

fn showing(mut workload: Workload, views: Vec<View>) -> Value {
    workload.views.insert(None, views);
    document(&Session::of(vec![workload]))["workloads"][0].take()
}

fn table(id: &str, titles: &[&str], cells: Vec<Cell>, continued: bool) -> View {
    let columns = titles.iter().map(|title| Column::value(*title)).collect();
    let rows = vec![Row::new(format!("{id}.0"), "Row", cells)];
    View::new(id, "Table", "Panel", Body::Table(Table { name_title: "Metric".into(), columns, rows, continued }))
}

#[test]
fn values_are_unrounded_and_a_missing_one_is_null_with_its_reason() {
    let flagged = Cell { flag: Some("above 100%".into()), ..Cell::number(100.0 + 1.0 / 3.0) };
    let cells = vec![Cell::number(1e-9), Cell::missing(MissingKind::ClockUnknown, "no clock"), flagged];
    let workload = showing(Workload::default(), vec![table("2.1", &["Avg", "Peak", "Percent of Peak"], cells, false)]);
    let row = &workload["tables"][0]["rows"][0];
    assert_eq!(row["values"], json!({"avg": 1e-9, "peak": null, "percent_of_peak": 100.0 + 1.0 / 3.0}));
    assert_eq!(row["missing"], json!({"peak": {"kind": "clock-unknown", "reason": "no clock"}}));
    assert_eq!(row["flags"], json!({"percent_of_peak": "above 100%"}));
}

#[test]
fn pages_become_one_table() {
    let page = |id, continued| table(id, &["Id"], vec![Cell::count(1)], continued);
    let workload = showing(Workload::default(), vec![page("0.2", false), page("0.2", true), page("1.1", false)]);
    let lengths = workload["tables"].as_array().unwrap().iter().map(|table| table["rows"].as_array().unwrap().len());
    assert_eq!(lengths.collect::<Vec<_>>(), [2, 1]);
}

#[test]
fn columns_with_one_title_keep_both_values() {
    let view = table("2.1", &["Avg", "avg"], vec![Cell::count(1), Cell::count(2)], false);
    assert_eq!(
        showing(Workload::default(), vec![view])["tables"][0]["rows"][0]["values"],
        json!({"avg": 1, "avg_2": 2})
    );
}

#[test]
fn any_kernel_name_survives() {
    let name = "a\"b\\c\n\u{1b}[2J\u{9b}核";
    let workload = showing(Workload::default().with_kernel(name, 3, 10.0), Vec::new());
    assert_eq!(workload["kernels"][0]["name"], name);
    assert_eq!(workload["kernels"][0]["sum_ns"], 30);
}

#[test]
fn a_finding_names_its_kernel_in_full() {
    let mut workload = Workload::default().with_kernel("first", 1, 9.0).with_kernel("void gemm<float>(int)", 1, 1.0);
    workload.kernels[1].short_name = "gemm".into();
    let finding = Finding {
        rule: "scratch-spill".into(),
        kind: FindingKind::Advice,
        kernel: Some(workload.kernels[1].link()),
        detail: String::new(),
        evidence: Vec::new(),
        gain: None,
        advice: None,
        command: None,
        sources: Vec::new(),
    };
    let workload = showing(workload, vec![View::new("advice", "Spills", "Summary", Body::Finding(finding))]);
    assert_eq!(workload["findings"][0]["rule"], "scratch-spill");
    assert_eq!(workload["findings"][0]["kernel"], "void gemm<float>(int)");
}

#[test]
fn per_kernel_tables_stand_under_their_kernel_and_simulation_is_declared() {
    let mut workload = Workload { simulated: true, ..Workload::default() }.with_kernel("copy", 1, 1.0);
    workload.views.insert(Some(0), vec![table("2.1", &["Avg"], vec![Cell::count(7)], false)]);
    let mut session = Session::of(vec![workload]);
    session.settings.per_kernel = true;
    let document = document(&session);
    assert_eq!(document["workloads"][0]["kernels"][0]["tables"][0]["rows"][0]["values"]["avg"], 7);
    assert_eq!(document["simulated"], true);
}
