//! The `junit` writer: a test case for each finding that passed or failed.

use rpc_plugin_api::text::escape_controls;
use rpc_plugin_api::values::Value;
use rpc_plugin_api::views::{Body, Evidence, Finding, FindingKind, View};
use rpc_plugin_api::{Options, Output, Result, Session, TextSink, Writer};

pub struct JunitWriter;

rpc_plugin_api::export_writer!(JunitWriter);

/// Text for an attribute or an element. XML 1.0 has no way to hold most control characters, so they are spelled out.
fn xml(text: &str) -> String {
    let markup = escape_controls(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    markup.replace('"', "&quot;").replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn evidence(Evidence { reading, .. }: &Evidence) -> String {
    let value = match &reading.cell.value {
        Value::Number(number) => number.to_string(),
        Value::Integer(integer) => integer.to_string(),
        Value::Text(text) => text.clone(),
        Value::Missing(_) | Value::Blank => return format!("{} N/A", reading.label),
    };
    format!("{} {value} {}", reading.label, reading.unit.as_ref().map_or("", |unit| &unit.label))
}

/// A case's name does not depend on its outcome, so that a CI system can follow it from run to run.
fn write_case(sink: &mut TextSink, view: &View, finding: &Finding) {
    let class = finding.kernel.as_ref().map_or("rpc", |kernel| &kernel.short_name);
    writeln!(sink, r#"    <testcase classname="{}" name="{}">"#, xml(class), xml(&finding.rule));
    let lines = [view.title.clone(), finding.detail.clone()].into_iter().chain(finding.evidence.iter().map(evidence));
    let lines: Vec<_> = lines.chain(finding.advice.clone()).chain(view.notes.clone()).map(|line| xml(&line)).collect();
    let (message, text) = (&lines[0], lines.join("\n"));
    match finding.kind {
        FindingKind::FailedCheck => {
            writeln!(sink, r#"      <failure message="{message}" type="drift">{text}</failure>"#)
        }
        _ => writeln!(sink, "      <system-out>{text}</system-out>"),
    }
    sink.line("    </testcase>");
}

impl Writer for JunitWriter {
    fn write(session: &Session, output: &Output, _: &Options) -> Result<()> {
        let workloads = session.workloads();
        let mut cases = Vec::new();
        for view in workloads.iter().flat_map(|workload| workload.views(None)).chain(session.views()) {
            let view = view?;
            if let Body::Finding(finding @ Finding { kind: FindingKind::PassedCheck | FindingKind::FailedCheck, .. }) =
                &view.body
            {
                cases.push((finding.clone(), view));
            }
        }
        let failures = cases.iter().filter(|(finding, _)| finding.kind == FindingKind::FailedCheck).count();
        let errors = usize::from(cases.is_empty());
        let counts = format!(r#"tests="{}" failures="{failures}" errors="{errors}""#, cases.len() + errors);
        let simulated = workloads.iter().any(|workload| workload.info().simulated);

        let mut sink = TextSink::new(output.bytes(None)?);
        sink.line(r#"<?xml version="1.0" encoding="UTF-8"?>"#);
        writeln!(sink, "<testsuites {counts}>");
        writeln!(
            sink,
            r#"  <testsuite name="rpc check{}" {counts}>"#,
            if simulated { " (simulated data)" } else { "" }
        );
        let made_by = xml(&session.settings().made_by());
        writeln!(sink, r#"    <properties><property name="made_by" value="{made_by}"/></properties>"#);
        cases.iter().for_each(|(finding, view)| write_case(&mut sink, view, finding));
        if cases.is_empty() {
            let error = r#"<error message="Nothing was checked. Checks come from `rpc check`."/>"#;
            writeln!(sink, r#"    <testcase classname="rpc" name="drift">{error}</testcase>"#);
        }
        sink.line("  </testsuite>\n</testsuites>");
        sink.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_and_control_characters_stay_text() {
        assert_eq!(xml("a<b>&\"\u{1}]]>"), "a&lt;b&gt;&amp;&quot;\\u{1}]]&gt;");
    }

    #[test]
    fn a_report_without_checks_is_an_error_and_no_pass() {
        let output = Output::default();
        JunitWriter::write(&Session::of(Vec::new()), &output, &Options::default()).unwrap();
        assert!(output.text(None).contains(r#"<testsuites tests="1" failures="0" errors="1">"#));
    }
}
