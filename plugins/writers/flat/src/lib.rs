//! The `flat` writer: the table of `rpc query`, with a record for each row. N/A is an empty field, or `null`.

use rpc_plugin_api::text::{escape_markdown, push_csv_text};
use rpc_plugin_api::values::Value;
use rpc_plugin_api::views::{Body, Table};
use rpc_plugin_api::{Options, Output, Result, Session, TextSink, Writer};
use serde::{Serialize, Serializer};
use serde_json::Value as Json;

pub struct FlatWriter;

rpc_plugin_api::export_writer!(FlatWriter);

impl Writer for FlatWriter {
    fn write(session: &Session, output: &Output, options: &Options) -> Result<()> {
        let format = options.text("format").unwrap_or_default();
        let simulated = session.workloads().iter().any(|workload| workload.info().simulated);
        let (mut sink, mut is_first) = (TextSink::new(output.bytes(None)?), true);
        for view in session.views() {
            let view = view?;
            let (Body::Table(table), "query") = (&view.body, view.id.as_str()) else { continue };
            let names = field_names(table, simulated);
            for row in &table.rows {
                let cells = row.cells.iter().map(|cell| field(&cell.value));
                let label = simulated.then_some(true.into());
                let fields: Vec<Json> = [row.name.as_str().into()].into_iter().chain(cells).chain(label).collect();
                write_record(&mut sink, format, &Record { names: &names, fields: &fields }, is_first)?;
                is_first = false;
            }
        }
        if is_first {
            return Err("it writes only the answer of `rpc query`".into());
        }
        if format == "json" {
            sink.line("\n]");
        }
        sink.finish()
    }
}

fn field_names(table: &Table, simulated: bool) -> Vec<Json> {
    let titles = table.columns.iter().map(|column| column.title.as_str());
    [table.name_title.as_str()]
        .into_iter()
        .chain(titles)
        .chain(simulated.then_some("simulated"))
        .map(Json::from)
        .collect()
}

fn field(value: &Value) -> Json {
    match value {
        Value::Number(number) => (*number).into(),
        Value::Integer(integer) => (*integer).into(),
        Value::Text(text) => text.as_str().into(),
        Value::Missing(_) | Value::Blank => Json::Null,
    }
}

struct Record<'a> {
    names: &'a [Json],
    fields: &'a [Json],
}

impl Serialize for Record<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_map(self.names.iter().zip(self.fields))
    }
}

fn write_record(sink: &mut TextSink, format: &str, record: &Record, is_first: bool) -> Result<()> {
    match format {
        "json" => {
            sink.push(if is_first { "[\n" } else { ",\n" });
            sink.push(&serde_json::to_string(record).map_err(|error| error.to_string())?);
        }
        "markdown" => {
            if is_first {
                sink.line(&markdown_line(record.names));
                sink.line(&format!("{}|", "|---".repeat(record.names.len())));
            }
            sink.line(&markdown_line(record.fields));
        }
        _ => {
            if is_first {
                sink.line(&csv_line(record.names));
            }
            sink.line(&csv_line(record.fields));
        }
    }
    Ok(())
}

fn csv_line(fields: &[Json]) -> String {
    let mut line = String::new();
    for field in fields {
        match field {
            Json::String(text) => push_csv_text(&mut line, text),
            Json::Null => {}
            other => line += &other.to_string(),
        }
        line.push(',');
    }
    line.pop();
    line
}

fn markdown_line(fields: &[Json]) -> String {
    let cell = |field: &Json| match field {
        Json::String(text) => escape_markdown(text),
        Json::Null => "N/A".to_owned(),
        other => other.to_string(),
    };
    format!("| {} |", fields.iter().map(cell).collect::<Vec<_>>().join(" | "))
}
