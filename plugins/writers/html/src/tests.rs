//! The data in the page. What a browser makes of it is tested in `tests/`.

use rpc_plugin_api::data::DispatchBatch;
use rpc_plugin_api::values::{Cell, MissingKind, OptionValue, PluginOption};
use rpc_plugin_api::views::{Body, Column, Reading, Row, Table, View};
use rpc_plugin_api::{Options, Output, Result, Session, Workload, Writer};
use serde_json::{Value, json};

use crate::HtmlWriter;
use crate::pool::Pool;
use crate::views::Encoder;

/// One kernel whose dispatches start a millisecond apart.
fn timed(name: &str, durations: &[f64]) -> Workload {
    let count = durations.len();
    let dispatches = DispatchBatch {
        id: (0..count).map(|id| id.to_string()).collect(),
        kernel: vec![0; count],
        process: vec!["1".into(); count],
        rank: vec![None; count],
        gpu: vec![None; count],
        queue: vec![None; count],
        start_ns: (0..count as u64).map(|place| Some((5000 + place) * 1_000_000)).collect(),
        duration_ns: durations.iter().copied().map(Some).collect(),
        grid_size: vec![None; count],
        workgroup_size: vec![None; count],
    };
    Workload { dispatches: Some(dispatches), ..Workload::default() }.with_kernel(name, count as u64, 1.0)
}

fn write(workload: Workload, kernels: i64) -> Result<String> {
    let options = Options::from(vec![PluginOption { name: "kernels".into(), value: OptionValue::Integer(kernels) }]);
    let output = Output::default();
    HtmlWriter::write(&Session::of(vec![workload]), &output, &options)?;
    Ok(output.text(None))
}

/// Cut where a browser would cut it.
fn block(page: &str, id: &str) -> Option<Value> {
    let (_, rest) = page.split_once(&format!("<script type=\"application/json\" id=\"{id}\">"))?;
    Some(serde_json::from_str(rest.split_once("</")?.0).unwrap())
}

fn pooled(page: &str, reference: &Value) -> Value {
    block(page, "pool").unwrap()[reference["$"].as_u64().unwrap() as usize].take()
}

fn curve(workload: Workload) -> Value {
    block(&write(workload, 0).unwrap(), "durations-0").unwrap()[0]["curves"][0].take()
}

fn table(name: &str, cells: Vec<Cell>) -> Vec<View> {
    let columns = vec![Column::value("Avg"); cells.len()];
    let table =
        Table { name_title: "Metric".into(), columns, rows: vec![Row::new("2.1.0", name, cells)], continued: false };
    vec![View::new("2.1", "Table", "Panel", Body::Table(table))]
}

#[test]
fn a_name_cannot_end_its_block_or_reorder_the_text_around_it() {
    let page = write(timed("</script><!--<script>\"\u{202e}", &[1.0]), 1).unwrap();
    let name = &pooled(&page, &block(&page, "report").unwrap()[0]["workloads"][0]["kernels"])[0]["name"];
    assert_eq!(pooled(&page, name), "</script><!--<script>\"\\u{202e}");
    assert!(!page.contains("<!--"));
}

#[test]
fn numbers_are_rounded_once_and_a_small_one_does_not_become_zero() {
    let mut workload = timed("k", &[1.0]);
    let flagged = Cell { flag: Some("above 100".into()), ..Cell::number(122.0) };
    let missing = Cell::missing(MissingKind::ClockUnknown, "no clock");
    let cells = [0.124_999_99, 0.0001, -0.0].map(Cell::number).into_iter();
    let cells = cells.chain([Cell::count((1 << 53) + 1), Cell::blank(), flagged, missing]);
    workload.views.insert(None, table("Row", cells.collect()));
    let page = write(workload, 0).unwrap();
    let cells = block(&page, "views-0").unwrap()[0]["cells"][0].as_array().unwrap().clone();
    let expected =
        json!(["0.12", "1.00e-4", "0.00", "9007199254740993", null, {"digits": "122.00", "flag": "above 100"}]);
    assert_eq!(Value::from(&cells[..6]), expected);
    assert_eq!(pooled(&page, &cells[6])["missing"], "no clock");
}

#[test]
fn a_reading_with_decimals_of_its_own_keeps_them() {
    let mut encoder = Encoder { pool: Pool::default(), decimals: 1 };
    let shown = [0.0, 0.0004, 12.5].map(|value| {
        let reading =
            Reading { label: String::new(), metric: None, cell: Cell::number(value), unit: None, decimals: Some(3) };
        encoder.reading(&reading)["cell"].take()
    });
    assert_eq!(shown, ["0.000", "<0.001", "12.500"]);
}

#[test]
fn only_the_top_kernels_have_tables_and_what_they_share_is_stored_once() {
    let mut workload = timed("first", &[1.0, 1.0, 1.0]);
    workload.kernels.clear();
    for (rank, name) in [(0, "first"), (1, "second"), (2, "third")] {
        workload = workload.with_kernel(name, 1, 1.0);
        workload.views.insert(Some(rank), table("A name of all kernels' tables", vec![Cell::count(1)]));
    }
    let page = write(workload, 2).unwrap();
    assert!(block(&page, "views-0-1").is_some() && block(&page, "views-0-2").is_none());
    assert_eq!(page.matches("A name of all kernels' tables").count(), 1);
}

#[test]
fn a_negative_count_of_kernels_is_refused() {
    assert!(write(timed("k", &[1.0]), -1).unwrap_err().contains("html.kernels is -1"));
}

#[test]
fn a_few_dispatches_are_all_drawn_from_the_first_start() {
    let curve = curve(timed("k", &[30.0, 10.0, 20.0]));
    assert_eq!((&curve["x"], &curve["y"]), (&json!([0.0, 1.0, 2.0]), &json!([30.0, 10.0, 20.0])));
    assert_eq!(curve["stride"], 1);
}

#[test]
fn thinning_keeps_a_lone_outlier_on_either_side() {
    let mut durations = vec![100.0; 50_000];
    (durations[31_337], durations[31_338]) = (9000.0, 7.0);
    let curve = curve(timed("k", &durations));
    let ids = curve["dispatches"].as_array().unwrap();
    assert_eq!((ids.len(), &curve["stride"]), (1000, &json!(100)));
    let duration_of = |id: &str| &curve["y"][ids.iter().position(|other| other == id).unwrap()];
    assert_eq!((duration_of("31337"), duration_of("31338")), (&json!(9000.0), &json!(7.0)));
}

#[test]
fn the_starts_of_several_processes_are_not_put_on_one_clock() {
    let mut workload = timed("k", &[1.0, 1.0]);
    let dispatches = workload.dispatches.as_mut().unwrap();
    (dispatches.process[1], dispatches.start_ns[1]) = ("2".into(), Some(3));
    assert_eq!(curve(workload)["x"], json!([0.0, 1.0]));
}
