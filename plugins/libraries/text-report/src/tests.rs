//! The report as a reader sees it.

use rpc_plugin_api::data::Note;
use rpc_plugin_api::rich_views::RichView;
use rpc_plugin_api::values::{Cell, MissingKind, Unit, UnitKind};
use rpc_plugin_api::views::*;
use rpc_plugin_api::{Output, Session, Workload};
use unicode_width::UnicodeWidthStr;

use crate::{WorkloadNotes, write_report};

fn session(views: Vec<View>) -> Session {
    Session::of(vec![Workload { path: "w".into(), views: [(None, views)].into(), ..Workload::default() }])
}

fn printed(session: &Session, width: u32, color: bool) -> String {
    let mut output = Output::default();
    (output.terminal.width, output.terminal.color) = (Some(width), color);
    write_report(session, &output, WorkloadNotes::Included).unwrap();
    output.text(None)
}

fn text(views: Vec<View>) -> String {
    printed(&session(views), 100, false)
}

fn has_row(text: &str, words: &[&str]) -> bool {
    text.lines().any(|line| line.split_whitespace().eq(words.iter().copied()))
}

fn metric_row(id: &str, name: &str, cells: Vec<Cell>) -> Row {
    let metric = MetricLink { name: "a.b".into(), about: "What it measures.".into(), better: None };
    Row { metric: Some(metric), unit: Some(Unit::new(UnitKind::Bandwidth, "GB/s")), ..Row::new(id, name, cells) }
}

fn columns(titles: &[&str]) -> Vec<Column> {
    let role = |title: &str| if title == "Share" { ColumnRole::Share } else { ColumnRole::Value };
    titles.iter().map(|title| Column::new(*title, role(title), None)).collect()
}

fn view(id: &str, body: Body) -> View {
    View::new(id, format!("Title {id}"), "Panel", body)
}

fn table(id: &str, titles: &[&str], rows: Vec<Row>) -> View {
    view(id, Body::Table(Table { name_title: "Metric".into(), columns: columns(titles), rows, continued: false }))
}

fn one_row(id: &str, titles: &[&str], cells: Vec<Cell>) -> View {
    table(id, titles, vec![metric_row(&format!("{id}.0"), "Rate", cells)])
}

fn absent() -> Cell {
    Cell::missing(MissingKind::NotCollected, "TCC_HIT was not collected")
}

fn reading(label: &str, value: f64, kind: UnitKind) -> Reading {
    let unit = Some(Unit::new(kind, "GB/s"));
    Reading { label: label.into(), metric: None, cell: Cell::number(value), unit, decimals: Some(3) }
}

fn diagram(name: &str) -> View {
    let node = |title: &str, column, first_row, row_count| DiagramNode {
        title: title.into(),
        column,
        first_row,
        row_count,
        state: if column == 2 { State::Active } else { State::Neutral },
        readings: vec![reading("Hits", 12.5, UnitKind::Percent)],
        remarks: vec![name.into()],
    };
    let edge = |source, target, value| DiagramEdge {
        source,
        target,
        flow: Flow::Backward,
        reading: reading("Read", value, UnitKind::Bandwidth),
    };
    let nodes = vec![node("CU", 0, 0, 2), node("Data", 1, 0, 1), node("Code", 1, 1, 1), node("L2", 2, 0, 2)];
    let edges = vec![edge(0, 1, 1234.5), edge(0, 2, 0.0), edge(1, 3, 1e-5), edge(0, 3, 77.0)];
    view("3.2", Body::Diagram(Diagram { nodes, edges }))
}

fn tree(name: &str) -> View {
    let node = |parent, state, name: &str| TreeNode { parent, state, row: Row::new("", name, vec![Cell::count(5)]) };
    let nodes = vec![
        node(None, State::Active, "root"),
        node(Some(0), State::Active, "first"),
        node(Some(0), State::Unknown, name),
        node(Some(1), State::Inactive, "deep"),
    ];
    view("30.2", Body::Tree(Tree { name_title: "Stall".into(), columns: columns(&["Value"]), nodes }))
}

fn finding(name: &str, command: &str) -> View {
    let finding = Finding {
        rule: "scratch-spill".into(),
        kind: FindingKind::Advice,
        kernel: Some(KernelLink { rank: 0, short_name: name.into() }),
        detail: name.into(),
        evidence: vec![Evidence { row: Some("7.1.9".into()), reading: reading(name, 2.0, UnitKind::Bandwidth) }],
        gain: Some(Gain { percent_of_gpu_time: 12.0, model: name.into() }),
        advice: Some(name.into()),
        command: Some(command.into()),
        sources: vec![name.into()],
    };
    view("advice", Body::Finding(finding))
}

#[test]
fn evidence_names_only_the_rows_whose_ids_are_printed() {
    let mut view = finding("saxpy", "rpc analyze");
    let Body::Finding(Finding { evidence, .. }) = &mut view.body else { unreachable!() };
    evidence.push(Evidence { row: Some("timeline.waits".into()), ..evidence[0].clone() });
    let text = text(vec![view]);
    assert!(text.contains(" (7.1.9); saxpy ") && !text.contains("timeline.waits"), "{text}");
}

fn every_kind(name: &str) -> Vec<View> {
    let axis = Axis { title: name.into(), unit: None, logarithmic: true };
    let at = |x, y| Position { x, y };
    let point = Point {
        label: name.into(),
        kernel: None,
        at: at(0.5, 20.0),
        came_from: Some(at(0.0, 0.0)),
        weight: 1.0,
        tags: Vec::new(),
        primary: true,
        readings: Vec::new(),
    };
    let through = vec![at(0.01, 10.0), at(100.0, 1e5)];
    let lines = vec![Line { label: name.into(), through, tags: Vec::new(), dashed: false, readings: Vec::new() }];
    let scatter = Scatter { x: axis.clone(), y: axis.clone(), facets: Vec::new(), points: vec![point], lines };
    let curve = Curve { label: name.into(), kernel: None, x: (0..500).map(f64::from).collect(), y: vec![3.0; 500] };
    let heat = HeatRow { label: name.into(), unit: None, values: (0..128).map(|n| Some(f64::from(n))).collect() };
    let heat_map = HeatMap { column_title: name.into(), columns: vec!["0".into(); 128], rows: vec![heat] };
    let cells = vec![Cell::count(4)];
    let line = ListingLine { location: "0x10".into(), text: name.into(), heat: Some(1.0), cells, links: Vec::new() };
    let pane = ListingPane { title: name.into(), columns: columns(&["Share"]), lines: vec![line] };
    let numbers = [123456789012.25, 987654321098.5, 555555555555.75, 62.5].map(Cell::number).into();
    vec![
        table("2.1", &["Avg", "Max", "Peak", "Share"], vec![metric_row("2.1.0", name, numbers)]),
        diagram(name),
        tree(name),
        view("4.2", Body::Scatter(scatter)),
        view("time", Body::Series(Series { x: axis.clone(), y: axis, curves: vec![curve] })),
        view("heat", Body::HeatMap(heat_map)),
        view("21.1", Body::Listing(Listing { panes: vec![pane] })),
        finding(name, "rpc analyze -p w -k 0 -b 7"),
    ]
}

#[test]
fn every_kind_of_view_fits_every_window_and_loses_no_digit() {
    for name in ["copy", "a rather long name of several words, which goes on", &"行列の積_".repeat(12)] {
        for width in 24..=160 {
            let text = printed(&session(every_kind(name)), width, false);
            assert!(text.lines().all(|line| line.width() <= width as usize), "at {width}:\n{text}");
            for number in ["123456789012.25", "987654321098.50", "555555555555.75", "1234.500 GB/s", "77.000 GB/s"] {
                assert!(text.contains(number), "{number} at {width}:\n{text}");
            }
        }
    }
}

#[test]
fn a_name_cannot_control_the_terminal_and_colour_adds_only_colour() {
    let session = session(every_kind("a\u{1b}[2J\r\u{202e}b"));
    let plain = printed(&session, 80, false);
    assert!(plain.contains("a\\u{1b}[2J") && !plain.contains(['\u{1b}', '\r', '\u{202e}']));
    let coloured = printed(&session, 80, true);
    let pieces = coloured.split('\u{1b}').map(|piece| piece.split_once('m').map_or(piece, |(_, rest)| rest));
    assert_eq!(pieces.collect::<String>(), plain);
    assert_ne!(coloured, plain);
}

#[test]
fn a_small_value_never_looks_like_zero() {
    let text = text(vec![one_row("2.1", &["A", "B", "C"], [0.0, 0.00031, -0.0].map(Cell::number).into()), diagram("")]);
    assert!(has_row(&text, &["2.1.0", "Rate", "0.00", "3.10e-4", "0.00", "GB/s"]), "{text}");
    assert!(text.contains("<0.001 GB/s") && text.contains(" 0.000 GB/s"), "{text}");
}

#[test]
fn a_bar_is_as_long_as_its_share() {
    assert_eq!(text(vec![one_row("2.1", &["Share"], vec![Cell::number(25.0)])]).matches('█').count(), 20 / 4);
}

#[test]
fn flags_and_missing_values_are_explained_under_their_table() {
    let flagged = Cell { flag: Some("above its peak".into()), ..Cell::number(122.0) };
    let text = text(vec![one_row("2.1", &["Avg", "Max"], vec![flagged, absent()])]);
    assert!(text.contains("122.00[1]") && text.contains("\n[1] above its peak\n"), "{text}");
    assert!(text.contains("N/A 2.1.0: TCC_HIT was not collected."), "{text}");
}

#[test]
fn a_run_of_uncollected_tables_is_one_line_even_if_their_peaks_are_known() {
    let empty = |id| one_row(id, &["Avg", "Peak"], vec![absent(), Cell::number(9.0)]);
    assert_eq!(text(vec![empty("5.1"), empty("5.2")]), "w\n\n5.1 to 5.2: counters not collected (Panel)\n");
}

#[test]
fn columns_are_chosen_by_their_place_after_the_id() {
    let mut session = session(vec![one_row("2.1", &["Avg", "Peak"], vec![Cell::count(1), Cell::count(9)])]);
    session.settings.columns = Some(vec![0, 2, 3]);
    session.settings.show_descriptions = true;
    let text = printed(&session, 80, false);
    assert!(has_row(&text, &["2.1.0", "Rate", "GB/s", "9"]) && text.contains("What it measures. (a.b)"), "{text}");
}

#[test]
fn channels_stand_side_by_side_and_equal_neighbours_share_a_row() {
    let row = |channel: u64| Row::new("", format!("Channel {channel}"), vec![Cell::count(1000 + channel.min(64))]);
    let text = text(vec![table("18.2", &["Hits"], (0..128).map(row).collect())]);
    assert!((1000..=1064).all(|value| text.contains(&value.to_string())) && text.contains("64–127"), "{text}");
    assert!(text.lines().count() < 30, "{text}");
}

#[test]
fn the_pages_of_a_table_share_one_heading() {
    let mut pages = vec![one_row("0.2", &["Grid"], vec![Cell::count(1)]); 2];
    let Body::Table(second) = &mut pages[1].body else { unreachable!() };
    second.continued = true;
    let text = text(pages);
    assert_eq!((text.matches("Grid").count(), text.matches("Rate").count()), (1, 2));
}

#[test]
fn a_tree_shows_each_child_under_its_parent() {
    let text = text(vec![tree("second")]);
    let names: Vec<&str> = text.lines().filter_map(|line| Some(line.split_once(" 5")?.0.trim_end())).collect();
    assert_eq!(names, ["root", "├─ first", "│  └─ deep", "└─ second"]);
    assert!(has_row(&text, &["└─", "second", "5", "unknown"]), "{text}");
}

#[test]
fn a_diagram_runs_across_a_wide_window_and_down_a_narrow_one() {
    let is_across = |width| {
        printed(&session(vec![diagram("")]), width, false)
            .lines()
            .any(|line| line.contains("CU") && line.contains("L2 ━"))
    };
    assert!(is_across(120) && !is_across(50));
}

#[test]
fn a_long_command_can_still_be_pasted() {
    let text = printed(&session(vec![finding("k", "rpc analyze -p 'my runs/a b' -k 0")]), 28, false);
    assert!(text.contains("rpc analyze -p \\\n       'my runs/a b' -k 0\n"), "{text}");
}

#[test]
fn per_kernel_shows_the_top_kernels_before_the_summary_and_says_how_to_get_more() {
    let mut session = session(vec![View { summary: true, ..finding("k", "next-step") }]);
    let mut workload = session.workloads.remove(0).with_kernel("big", 1, 9.0).with_kernel("small", 1, 1.0);
    workload.views.extend([0, 1].map(|rank| (Some(rank), vec![one_row("2.1", &["Avg"], vec![Cell::count(1)])])));
    session.workloads.push(workload);
    (session.settings.per_kernel, session.settings.top_count) = (true, 1);
    let text = printed(&session, 100, false);
    let places = ["Kernel 0: big", "--max-stat-num 2", "next-step"].map(|words| text.find(words).unwrap());
    assert!(places.is_sorted() && !text.contains("small"), "{text}");
}

#[test]
fn simulated_data_is_always_labelled_and_notes_only_where_asked() {
    let workload = Workload { simulated: true, notes: vec![Note::warning("Clock unknown.")], ..Workload::default() };
    for (notes, included) in [(WorkloadNotes::Included, true), (WorkloadNotes::LeftToStandardError, false)] {
        let output = Output::default();
        write_report(&Session::of(vec![workload.clone()]), &output, notes).unwrap();
        assert!(output.text(None).contains("Simulated data"));
        assert_eq!(output.text(None).contains("Warning: Clock unknown."), included);
    }
}

#[test]
fn rows_that_follow_each_other_share_their_reason_as_a_range() {
    let row = |n: u64| metric_row(&format!("2.1.{n}"), "Rate", vec![if n == 11 { Cell::count(1) } else { absent() }]);
    let text = text(vec![table("2.1", &["Avg"], (0..13).map(row).collect())]);
    assert!(text.contains("N/A 2.1.0–2.1.10, 2.1.12: TCC_HIT"), "{text}");
}

#[test]
fn a_long_name_shares_its_line_with_the_bar_and_has_the_other_values_below() {
    let (name, mut cells) = ("k".repeat(60), vec![Cell::number(41582645.0); 5]);
    cells.push(Cell::number(100.0));
    let view = table("0.1", &["Sum", "Mean", "Median", "Min", "Max", "Share"], vec![Row::new("0", &name, cells)]);
    let text = printed(&session(vec![view]), 80, false);
    assert!(has_row(&text, &["0", &name, "100.00", "█████"]) && has_row(&text, &["41582645.00"; 5]), "{text}");
}

fn rich_text(views: Vec<RichView>) -> String {
    let workload = Workload { rich_views: [(None, views)].into(), ..Workload::default() };
    printed(&Session::of(vec![workload.with_kernel("k", 1, 1.0)]), 100, false)
}

fn said_by(analysis: &str, section: &str, title: &str, kind: FindingKind) -> RichView {
    let view = View::new("id", title, section, Body::Finding(Finding::new("rule", kind, "")));
    RichView { analysis: Some(analysis.into()), ..View { summary: true, ..view }.into() }
}

#[test]
fn advice_of_any_analysis_joins_the_summary_by_its_gain() {
    let verdict = said_by("advisor", "Summary", "Bound by LDS", FindingKind::Verdict);
    let of_wall = |title, percent| RichView {
        analysis: Some("mine".into()),
        ..said_by("mine", "Mine", title, FindingKind::Advice).view.with_wall_gain(percent, "")
    };
    let text = rich_text(vec![verdict.clone(), of_wall("Small", 5.0), of_wall("Large", 40.0)]);
    let at = |words: &str| text.find(words).unwrap_or_else(|| panic!("{words} is not in {text}"));
    assert!(
        at("Bound by LDS") < at("Up to 40% of wall time: Large") && at("Large") < at("Up to 5% of wall time: Small")
    );
    assert!(text.contains("--plugin advisor --plugin mine shows") && !text.contains("No advice"), "{text}");

    let mut in_a_panel = said_by("mine", "Mine", "Elsewhere", FindingKind::Advice);
    in_a_panel.summary = false;
    assert!(!rich_text(vec![in_a_panel, verdict.clone()]).contains("No advice"));
    assert!(rich_text(vec![verdict]).contains("No advice"));
}

#[test]
fn stacked_bars_have_one_scale_and_an_unknown_part_draws_no_bar() {
    let row = |name, cells: [Cell; 2]| Row::new("", name, cells.into());
    let rows = vec![
        row("a", [Cell::number(30.0), Cell::number(10.0)]),
        row("b", [Cell::number(10.0), Cell::number(10.0)]),
        row("c", [Cell::number(10.0), absent()]),
    ];
    let text = rich_text(vec![table("steps", &["Busy", "Idle"], rows).with_stacked_bars([0, 1])]);
    let bar = |name: &str| {
        let line = text.lines().find(|line| line.trim_start().starts_with(name)).unwrap();
        ['█', '▓'].map(|glyph| line.matches(glyph).count() as f64)
    };
    let quarter = bar("a ").iter().sum::<f64>() / 4.0;
    for (drawn, quarters) in [bar("a "), bar("b ")].concat().into_iter().zip([3.0, 1.0, 1.0, 1.0]) {
        assert!(quarter > 10.0 && (drawn - quarters * quarter).abs() <= 1.0, "{text}");
    }
    assert!(has_row(&text, &["c", "N/A"]) && has_row(&text, &["█", "Busy", "▓", "Idle"]), "{text}");
}

#[test]
fn how_a_cited_number_comes_about_is_said_only_with_the_descriptions() {
    let mut found = Finding { sources: vec!["The manual".into()], ..Finding::new("rule", FindingKind::Note, "") };
    found.cite(Evidence::new("Share", Cell::count(25), None), "100 × 1 / 4");
    let mut session = session(vec![view("note", Body::Finding(found))]);
    let brief = printed(&session, 80, false);
    assert!(brief.contains("The manual") && !brief.contains("1 / 4"), "{brief}");
    session.settings.show_descriptions = true;
    assert!(printed(&session, 80, false).contains("Share = 100 × 1 / 4"));
}
