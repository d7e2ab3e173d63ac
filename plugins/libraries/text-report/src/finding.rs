//! Findings: one line to catch the eye, then the reasons and the remedy.

use rpc_plugin_api::rich_views::RichView;
use rpc_plugin_api::views::{Evidence, Finding, FindingKind};

use crate::footnotes::Footnotes;
use crate::line::{Line, Style, width_of};
use crate::numbers::{decimal, quantity};
use crate::page::{Page, is_numbered};

const INDENT: usize = 2;

/// A summary leaves out the model behind the gain and the sources, unless descriptions are asked for.
/// Only then is it said how the evidence comes about.
pub fn write(page: &mut Page, view: &RichView, finding: &Finding, footnotes: &mut Footnotes) {
    let in_detail = page.settings.show_descriptions;
    let in_full = !view.summary || in_detail;
    let (style, sign) = match finding.kind {
        FindingKind::Verdict => (Style::Heading, "■ "),
        FindingKind::Advice => (Style::Warning, "▲ "),
        FindingKind::DataWarning => (Style::Bad, "! "),
        FindingKind::Change => (Style::Accent, "Δ "),
        FindingKind::FailedCheck => (Style::Bad, "✗ "),
        FindingKind::PassedCheck => (Style::Good, "✓ "),
        FindingKind::Note => (Style::Plain, "• "),
    };
    let mut title = view.title.clone();
    if let Some(kernel) = finding.kernel.as_ref().filter(|kernel| !title.contains(&kernel.short_name)) {
        title = format!("{} (-k {}): {title}", kernel.short_name, kernel.rank);
    }
    if finding.kind != FindingKind::Verdict {
        title += &format!(" [{}]", finding.rule);
    }
    page.item(Line::of(style, sign), Style::Strong, &title);
    labelled(page, "", Style::Plain, &finding.detail);

    let marked =
        |item: &Evidence| evidence(item, page.decimals(), &footnotes.mark(&item.reading.label, &item.reading.cell));
    let evidence: Vec<String> = finding.evidence.iter().map(marked).collect();
    labelled(page, "Seen ", Style::Plain, &evidence.join("; "));
    let likely = view.likely_gain.map_or(String::new(), |percent| format!(", and likely {}%", decimal(percent, 1)));
    let of_wall = view.wall_gain.iter().map(|gain| (gain.percent_of_wall_time, "the wall time".into(), &gain.model));
    let of_gpu =
        finding.gain.iter().map(|gain| (gain.percent_of_gpu_time, format!("all GPU time{likely}"), &gain.model));
    for (percent, whole, model) in of_wall.chain(of_gpu) {
        let model = if in_full { model } else { "" };
        labelled(page, "Gain ", Style::Plain, &format!("At most {}% of {whole}. {model}", decimal(percent, 1)));
    }
    labelled(page, "Fix  ", Style::Plain, finding.advice.as_deref().unwrap_or(""));
    if let Some(command) = &finding.command {
        page.lines(&command_lines(lead("Next"), command, page.width));
    }
    let is_shown = |source: &&String| if is_derivation(source, finding) { in_detail } else { in_full };
    for source in finding.sources.iter().filter(is_shown) {
        labelled(page, "See  ", Style::Dim, source);
    }
}

/// As [`Finding::cite`] writes it. A change's first number is labelled `Time was`.
fn is_derivation(source: &str, finding: &Finding) -> bool {
    let mut labels = finding.evidence.iter().map(|evidence| evidence.reading.label.trim_end_matches(" was"));
    labels.any(|label| source.strip_prefix(label).is_some_and(|rest| rest.starts_with(" = ")))
}

fn lead(label: &str) -> Line {
    let mut lead = Line::spaces(INDENT);
    lead.push(Style::Dim, label);
    lead
}

fn labelled(page: &mut Page, label: &str, style: Style, text: &str) {
    if !text.is_empty() {
        page.item(lead(label), style, text);
    }
}

/// Without the marks of footnotes.
pub fn evidence_text(finding: &Finding, decimals: usize) -> String {
    finding.evidence.iter().map(|item| evidence(item, decimals, "")).collect::<Vec<_>>().join("; ")
}

fn evidence(Evidence { row, reading }: &Evidence, decimals: usize, mark: &str) -> String {
    let row = row.as_ref().filter(|row| is_numbered(row)).map_or(String::new(), |row| format!(" ({row})"));
    format!("{} {}{mark}{row}", reading.label, quantity(reading, decimals))
}

/// Breaks a long command only between its words, and with a backslash, so that it can still be pasted.
pub fn command_lines(mut line: Line, command: &str, width: usize) -> Vec<Line> {
    let (mut quoted, mut escaped) = (false, false);
    let words = command.split(|character| {
        let ends_word = character == ' ' && !quoted && !escaped;
        quoted ^= character == '\'' && !escaped;
        escaped = character == '\\' && !quoted && !escaped;
        ends_word
    });
    let (mut lines, indent) = (Vec::new(), line.width());
    for word in words {
        if line.width() > indent && line.width() + width_of(word) + 3 > width {
            line.push(Style::Accent, " \\");
            lines.push(std::mem::replace(&mut line, Line::spaces(indent)));
        }
        line.push(Style::Plain, " ").push(Style::Accent, word);
    }
    lines.push(line);
    lines
}
