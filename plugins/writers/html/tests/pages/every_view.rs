//! Prints a page with every kind of view, in which every text is markup that must stay text.

use rpc_plugin_api::data::{DispatchBatch, Note};
use rpc_plugin_api::testing::timeline::Slice;
use rpc_plugin_api::timeline::Category;
use rpc_plugin_api::values::{Cell, MissingKind, Unit};
use rpc_plugin_api::views::*;
use rpc_plugin_api::{Options, Output, Session, Workload, Writer};
use rpc_plugin_html::HtmlWriter;

const MARKUP: &str = r#"</script><!--<script><img src=x onerror="alert('x')">&amp;"#;

fn reading(cell: Cell) -> Reading {
    Reading { label: MARKUP.into(), metric: None, cell, unit: Some(Unit::percent()), decimals: None }
}

fn row(id: &str, cell: Cell) -> Row {
    let metric = MetricLink { name: "test.metric".into(), about: MARKUP.into(), better: None };
    Row { metric: Some(metric), ..Row::new(id, MARKUP, vec![cell]) }
}

fn bodies(kernel: KernelLink) -> Vec<(&'static str, Body)> {
    let (text, kernel) = (|| MARKUP.to_owned(), Some(kernel));
    let columns = || vec![Column::new("Share", ColumnRole::Share, Some(Unit::percent()))];
    let axis = |logarithmic| Axis { title: text(), unit: None, logarithmic };
    let at = |x, y| Position { x, y };
    let flagged = Cell { flag: Some("above 100%".into()), ..Cell::number(122.0) };
    let missing = Cell::missing(MissingKind::ClockUnknown, "the clock is unknown");

    let rows = vec![row("7.1.0", Cell::number(5.0)), row("7.1.1", missing.clone()), row("7.1.2", flagged)];
    let branch = |id, parent, state| TreeNode { parent, state, row: row(id, Cell::number(1.0)) };
    let branches = vec![
        branch("a", None, State::Active),
        branch("b", None, State::Unknown),
        branch("c", Some(0), State::Inactive),
    ];
    let block = |column| DiagramNode {
        title: text(),
        column,
        first_row: 0,
        row_count: 1,
        state: State::Active,
        readings: vec![reading(missing.clone())],
        remarks: vec![text()],
    };
    let edge = DiagramEdge { source: 0, target: 1, flow: Flow::Forward, reading: reading(Cell::number(0.0)) };
    let point = Point {
        label: text(),
        kernel: kernel.clone(),
        at: at(10.0, 100.0),
        came_from: Some(at(1.0, 10.0)),
        weight: 1.0,
        tags: vec![text()],
        primary: true,
        readings: Vec::new(),
    };
    let through = vec![at(0.1, 1.0), at(100.0, 1000.0)];
    let line = Line { label: text(), through, tags: Vec::new(), dashed: false, readings: Vec::new() };
    let curve = Curve { label: text(), kernel: None, x: vec![0.0, 1.0, 2.0], y: vec![-1.0, 3.0, 2.0] };
    let heat = HeatRow { label: text(), unit: None, values: vec![Some(0.0), None, Some(4.0)] };
    let pane = |links: Vec<LineLink>| ListingPane {
        title: text(),
        columns: columns(),
        lines: vec![ListingLine {
            location: "12".into(),
            text: text(),
            heat: Some(0.5),
            cells: vec![Cell::count(50)],
            links,
        }],
    };
    let finding = Finding {
        rule: text(),
        kind: FindingKind::Advice,
        kernel: None,
        detail: text(),
        evidence: vec![Evidence { row: Some("7.1.2".into()), reading: reading(Cell::text(MARKUP)) }],
        gain: Some(Gain { percent_of_gpu_time: 12.5, model: text() }),
        advice: Some(text()),
        command: Some(text()),
        sources: vec![text(), "javascript:alert(1)".into()],
    };
    let (facets, points, lines) = (Vec::new(), vec![point], vec![line]);
    let channels = ["0", "1", "2"].map(String::from).into();
    vec![
        ("Table", Body::Table(Table { name_title: text(), columns: columns(), rows, continued: false })),
        ("Tree", Body::Tree(Tree { name_title: text(), columns: columns(), nodes: branches })),
        ("Diagram", Body::Diagram(Diagram { nodes: vec![block(0), block(1)], edges: vec![edge] })),
        ("Scatter", Body::Scatter(Scatter { x: axis(true), y: axis(true), facets, points, lines })),
        ("Series", Body::Series(Series { x: axis(false), y: axis(false), curves: vec![curve] })),
        ("Heat", Body::HeatMap(HeatMap { column_title: text(), columns: channels, rows: vec![heat] })),
        (
            "Listing",
            Body::Listing(Listing { panes: vec![pane(Vec::new()), pane(vec![LineLink { pane: 0, line: 0 }])] }),
        ),
        ("Finding", Body::Finding(finding)),
    ]
}

fn main() -> Result<(), String> {
    let dispatches = DispatchBatch {
        id: vec![MARKUP.into()],
        kernel: vec![0],
        process: vec![String::new()],
        rank: vec![None],
        gpu: vec![None],
        queue: vec![None],
        start_ns: vec![Some(1000)],
        duration_ns: vec![Some(1000.0)],
        grid_size: vec![None],
        workgroup_size: vec![None],
    };
    let (path, notes) = (MARKUP.into(), vec![Note::warning(MARKUP)]);
    let workload = Workload { path, notes, simulated: true, dispatches: Some(dispatches), ..Workload::default() };
    let mut workload = workload.with_kernel(MARKUP, 1, 1000.0);
    let view = |(section, body)| View { notes: vec![MARKUP.into()], ..View::new(section, MARKUP, section, body) };
    workload.views.insert(None, bodies(workload.kernels[0].link()).into_iter().map(view).collect());
    let parts = |name: &str, busy, idle| Row::new("", name, vec![busy, Cell::number(idle)]);
    let unknown = Cell::missing(MissingKind::Other, MARKUP);
    let rows =
        vec![parts(MARKUP, Cell::number(30.0), 10.0), parts("b", Cell::number(10.0), 10.0), parts("c", unknown, 1.0)];
    let columns = ["Busy", MARKUP].map(Column::value).into();
    let bars = View::new("bars", MARKUP, "Bars", Body::Table(Table::new(MARKUP, columns, rows)));
    let advice = View::new("wall", MARKUP, "Bars", Body::Finding(Finding::new("wall", FindingKind::Advice, MARKUP)));
    workload.rich_views.insert(None, vec![bars.with_stacked_bars([0, 1]), advice.with_wall_gain(40.0, MARKUP)]);
    let launch = Slice::on_thread(Category::RuntimeCall, "hipLaunchKernel", 7, 200..300).launching(&[0]);
    let operator = Slice::on_thread(Category::Operator, MARKUP, 7, 100..400).with_text("input_dims", MARKUP);
    let frame = Slice::on_thread(Category::PythonFrame, "train.py(3): step", 7, 0..500);
    let workload = workload.with_slice(frame).with_slice(operator).with_slice(launch);
    let output = Output::default();
    HtmlWriter::write(&Session::of(vec![workload]), &output, &Options::default())?;
    print!("{}", output.text(None));
    Ok(())
}
