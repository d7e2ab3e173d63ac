//! The writer on views that no built-in analysis makes, and on hostile text.

use rpc_plugin_api::values::Cell;
use rpc_plugin_api::views::*;

use super::*;

fn written(bodies: Vec<Body>) -> String {
    let views = bodies.into_iter().map(|body| View::new("v", "Title", "<Section>", body)).collect();
    let session = Session::of(vec![Workload { views: [(None, views)].into(), ..Workload::default() }]);
    let output = Output::default();
    MarkdownWriter::write(&session, &output, &Options::default()).unwrap();
    output.text(None)
}

fn page_of(name: &str, continued: bool) -> Body {
    let rows = vec![Row::new("0", name, vec![Cell::number(0.001)])];
    let columns = vec![Column::value("Avg")];
    Body::Table(Table { name_title: "Kernel".into(), columns, rows, continued })
}

#[test]
fn markup_mentions_and_links_stay_text() {
    assert_eq!(escape("a|b<img>[x](y)*_`\n"), r"a\|b\<img\>\[x\](y)\*\_\`\\n");
    assert_eq!(escape("@all #1 http://x"), "@&#8288;all #&#8288;1 http:&#8288;//x");
    assert_eq!(escape("ns::copy_2d: ok"), "ns::copy_2d: ok");
}

#[test]
fn the_pages_of_a_table_are_one_table_in_an_escaped_section() {
    let text = written(vec![page_of("a", false), page_of("b", true)]);
    assert!(text.contains("|---|---|--:|\n| 0 | a | 1.0e-3 |\n| 0 | b | 1.0e-3 |\n"), "{text}");
    assert!(text.contains("<summary>&lt;Section&gt;</summary>"), "{text}");
}

#[test]
fn series_heat_maps_and_listings_become_tables() {
    let axis = Axis { title: "Time".into(), unit: None, logarithmic: false };
    let curve = Curve { label: "c".into(), kernel: None, x: vec![0.0, 1.0, 2.0], y: vec![2.0, 9.0, 3.0] };
    let heat = HeatRow { label: "Hits".into(), unit: None, values: vec![Some(1.0), None] };
    let line = ListingLine { location: "7".into(), text: "a || b".into(), heat: None, cells: vec![], links: vec![] };
    let text = written(vec![
        Body::Series(Series { x: axis.clone(), y: axis, curves: vec![curve] }),
        Body::HeatMap(HeatMap {
            column_title: "Channel".into(),
            columns: vec!["0".into(), "1".into()],
            rows: vec![heat],
        }),
        Body::Listing(Listing {
            panes: vec![ListingPane { title: "Source".into(), columns: vec![], lines: vec![line] }],
        }),
    ]);
    for row in ["| c | 3 | 2.00 | 3.00 | 2.00 | 9.00 |", "| 0 | 1.00 |\n| 1 | N/A |", r"| 7 | a \|\| b |"] {
        assert!(text.contains(row), "{row} in {text}");
    }
}
