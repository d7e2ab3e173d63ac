//! The output: its width, its colour, and the spacing of headings and prose.

use rpc_plugin_api::data::Settings;
use rpc_plugin_api::sinks::Terminal;
use rpc_plugin_api::{Result, TextSink};

use crate::line::{Line, Style, width_of, wrap};

/// Longer lines of prose are hard to read, however wide the window.
const PROSE_WIDTH: usize = 110;
/// Stands in for the width of a file or a pipe.
const UNBOUND_WIDTH: usize = 200;

pub struct Page {
    sink: TextSink,
    color: bool,
    /// A blank line comes before the next line, unless that is the first.
    gap_due: bool,
    begun: bool,
    pub width: usize,
    pub settings: Settings,
    /// Each value has the unit that suits its size.
    pub is_scaled: bool,
    /// The summary is all that is shown, and may fill a tall window.
    pub is_one_screen: bool,
}

impl Page {
    pub fn new(sink: TextSink, terminal: Terminal, settings: Settings) -> Self {
        let width = terminal.width.map_or(UNBOUND_WIDTH, |width| width.clamp(20, 1000) as usize);
        Self {
            sink,
            color: terminal.color,
            gap_due: false,
            begun: false,
            width,
            settings,
            is_scaled: false,
            is_one_screen: false,
        }
    }

    pub fn prose_width(&self) -> usize {
        self.width.min(PROSE_WIDTH)
    }

    pub fn decimals(&self) -> usize {
        self.settings.decimals.into()
    }

    pub fn gap(&mut self) {
        self.gap_due = self.begun;
    }

    pub fn line(&mut self, line: &Line) {
        if std::mem::take(&mut self.gap_due) {
            self.sink.push("\n");
        }
        self.begun = true;
        line.print(self.color, |text| self.sink.push(text));
        self.sink.push("\n");
    }

    pub fn lines(&mut self, lines: &[Line]) {
        lines.iter().for_each(|line| self.line(line));
    }

    pub fn paragraph(&mut self, style: Style, text: &str) {
        self.item(Line::default(), style, text);
    }

    /// Prose that hangs beside `lead`.
    pub fn item(&mut self, mut lead: Line, style: Style, text: &str) {
        let indent = lead.width();
        for piece in wrap(style, text, self.prose_width().saturating_sub(indent)) {
            self.line(lead.append(&piece));
            lead = Line::spaces(indent);
        }
    }

    /// A heading set into a rule.
    pub fn banner(&mut self, rule: char, title: &str) {
        let width = self.prose_width();
        self.gap();
        let mut line = Line::default();
        line.repeat(Style::Accent, rule, 2).pad_to(3);
        match width.checked_sub(width_of(title) + 4) {
            Some(rest) => {
                self.line(line.push(Style::Heading, title).pad_to(width - rest).repeat(Style::Accent, rule, rest))
            }
            None => self.item(line, Style::Heading, title),
        }
    }

    pub fn finish(self) -> Result<()> {
        self.sink.finish()
    }
}

/// Only such ids of views and rows are printed. The others are for links.
pub fn is_numbered(id: &str) -> bool {
    id.starts_with(|first: char| first.is_ascii_digit())
}
