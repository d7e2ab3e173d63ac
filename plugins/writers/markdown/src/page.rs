//! Blocks of Markdown, and text that cannot become markup.

use rpc_plugin_api::data::Settings;
use rpc_plugin_api::text::escape_controls;
pub use rpc_plugin_api::text::escape_markdown as escape;
use rpc_plugin_api::values::{Cell, Unit, UnitKind, Value};
use rpc_plugin_api::{Result, TextSink};

/// Further reasons under one view are left out.
const MOST_REMARKS: usize = 8;

pub struct Page<'a> {
    sink: TextSink,
    pub settings: &'a Settings,
    /// What is said under the view: why values are N/A or flagged, and its notes. A further page of a table adds to it.
    remarks: Vec<String>,
    in_fold: bool,
}

impl<'a> Page<'a> {
    pub fn new(sink: TextSink, settings: &'a Settings) -> Self {
        Self { sink, settings, remarks: Vec::new(), in_fold: false }
    }

    /// Ends what came before, and starts with `markdown`.
    pub fn block(&mut self, markdown: &str) {
        for remark in std::mem::take(&mut self.remarks) {
            writeln!(self.sink, "\n<sub>{}</sub>", escape(&remark));
        }
        writeln!(self.sink, "\n{markdown}");
    }

    /// A further line of the block.
    pub fn line(&mut self, markdown: &str) {
        self.sink.line(markdown);
    }

    pub fn heading(&mut self, level: usize, text: &str) {
        self.block(&format!("{} {}", "#".repeat(level), escape(text)));
    }

    pub fn text(&mut self, text: &str) {
        self.remarks.push(text.to_owned());
    }

    /// A fence longer than any run of backticks in the code.
    pub fn code(&mut self, code: &str) {
        let longest = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        self.block(&format!("{fence}sh\n{}\n{fence}", escape_controls(code)));
    }

    /// Each title with whether its column holds numbers.
    pub fn table(&mut self, columns: &[(String, bool)]) {
        let titles: Vec<_> = columns.iter().map(|(title, _)| escape(title)).collect();
        self.block(&format!("| {} |", titles.join(" | ")));
        let rules: String = columns.iter().map(|(_, numbers)| if *numbers { "--:|" } else { "---|" }).collect();
        self.line(&format!("|{rules}"));
    }

    pub fn row(&mut self, texts: impl IntoIterator<Item = String>) {
        let cells: Vec<_> = texts.into_iter().map(|text| escape(&text)).collect();
        self.line(&format!("| {} |", cells.join(" | ")));
    }

    /// Markdown is not read inside `summary`, so its text is escaped as HTML.
    pub fn begin_fold(&mut self, title: &str, folded: bool) {
        let title = escape_controls(title).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        self.block(&format!("<details{}><summary>{title}</summary>", if folded { "" } else { " open" }));
        self.in_fold = true;
    }

    pub fn end_fold(&mut self) {
        if std::mem::take(&mut self.in_fold) {
            self.block("</details>");
        }
    }

    /// With an exponent where the decimals would make a small number look like zero.
    pub fn number(&self, number: f64) -> String {
        let decimals = usize::from(self.settings.decimals);
        match format!("{:.decimals$}", number + 0.0) {
            text if number != 0.0 && text.parse() == Ok(0.0) => format!("{number:.1e}"),
            text => text,
        }
    }

    /// A cell as plain text. Its flag, or the reason that it is N/A, goes under the view.
    pub fn cell(&mut self, cell: &Cell) -> String {
        let text = match &cell.value {
            Value::Number(number) => self.number(*number),
            Value::Integer(integer) => integer.to_string(),
            Value::Text(text) => text.clone(),
            Value::Blank => String::new(),
            Value::Missing(missing) => {
                self.remark(format!("N/A: {}.", missing.reason));
                "N/A".into()
            }
        };
        let Some(flag) = &cell.flag else { return text };
        self.remark(format!("⚠ {flag}."));
        text + " ⚠"
    }

    pub fn quantity(&mut self, cell: &Cell, unit: Option<&Unit>) -> String {
        let text = self.cell(cell);
        match unit.filter(|_| cell.as_number().is_some()) {
            Some(unit) if unit.kind == UnitKind::Percent && cell.flag.is_none() => text + "%",
            Some(unit) => format!("{text} {}", unit.label).trim_end().to_owned(),
            None => text,
        }
    }

    fn remark(&mut self, remark: String) {
        if self.remarks.len() < MOST_REMARKS && !self.remarks.contains(&remark) {
            self.remarks.push(remark);
        }
    }

    pub fn finish(mut self) -> Result<()> {
        self.block(&format!("<sub>{}</sub>", escape(&self.settings.made_by())));
        self.sink.finish()
    }
}
