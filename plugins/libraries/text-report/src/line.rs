//! A line of styled text that knows its width on a terminal. All text enters here, and is escaped here.

use std::borrow::Cow;

use rpc_plugin_api::text::escape_controls;
use unicode_width::UnicodeWidthChar;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Style {
    #[default]
    Plain,
    Strong,
    Dim,
    Heading,
    Accent,
    Good,
    Warning,
    Bad,
}

impl Style {
    /// The terminal's own palette, which suits a light theme as well as a dark one.
    fn escape_sequence(self) -> &'static str {
        match self {
            Style::Plain => "",
            Style::Strong => "\x1b[1m",
            Style::Dim => "\x1b[2m",
            Style::Heading => "\x1b[1;36m",
            Style::Accent => "\x1b[36m",
            Style::Good => "\x1b[32m",
            Style::Warning => "\x1b[33m",
            Style::Bad => "\x1b[1;31m",
        }
    }
}

#[derive(Clone, Default)]
pub struct Line {
    /// With its escape sequences.
    text: String,
    width: usize,
}

impl Line {
    pub fn of(style: Style, text: &str) -> Self {
        let mut line = Self::default();
        line.push(style, text);
        line
    }

    pub fn spaces(count: usize) -> Self {
        Self { text: " ".repeat(count), width: count }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn push(&mut self, style: Style, text: &str) -> &mut Self {
        if !text.is_empty() {
            let text = printable(text);
            self.width += printed_width(&text);
            self.text += style.escape_sequence();
            self.text += &text;
            if style != Style::Plain {
                self.text += "\x1b[0m";
            }
        }
        self
    }

    pub fn repeat(&mut self, style: Style, character: char, count: usize) -> &mut Self {
        self.push(style, &character.encode_utf8(&mut [0; 4]).repeat(count))
    }

    pub fn append(&mut self, other: &Line) -> &mut Self {
        self.text += &other.text;
        self.width += other.width;
        self
    }

    pub fn pad_to(&mut self, width: usize) -> &mut Self {
        while self.width < width {
            self.text.push(' ');
            self.width += 1;
        }
        self
    }

    /// Appends `other` so that it ends at column `end`.
    pub fn append_ending_at(&mut self, end: usize, other: &Line) -> &mut Self {
        self.pad_to(end.saturating_sub(other.width)).append(other)
    }

    pub fn print(&self, color: bool, mut write: impl FnMut(&str)) {
        let text = self.text.trim_end_matches(' ');
        if color {
            return write(text);
        }
        for (index, piece) in text.split('\x1b').enumerate() {
            write(if index == 0 { piece } else { piece.split_once('m').map_or("", |(_, rest)| rest) });
        }
    }
}

/// Puts `block` into `lines` with its corner at a column and a line. Blocks must come from left to right.
pub fn place(lines: &mut Vec<Line>, x: usize, y: usize, block: &[Line]) {
    if lines.len() < y + block.len() {
        lines.resize(y + block.len(), Line::default());
    }
    for (line, piece) in lines[y..].iter_mut().zip(block) {
        line.pad_to(x).append(piece);
    }
}

fn printable(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) { text.into() } else { escape_controls(text).into() }
}

fn printed_width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().map(|character| character.width().unwrap_or(0)).sum() }
}

pub fn width_of(text: &str) -> usize {
    printed_width(&printable(text))
}

pub fn longest_word(text: &str) -> usize {
    text.split(' ').map(width_of).max().unwrap_or(0)
}

/// Breaks `text` into at least one line of at most `width`: at spaces, else after punctuation, else anywhere.
pub fn wrap(style: Style, text: &str, width: usize) -> Vec<Line> {
    let text = printable(text);
    let (mut rest, mut lines) = (&*text, Vec::new());
    loop {
        let (head, tail) = rest.split_at(break_point(rest, width));
        lines.push(Line::of(style, head.trim_end_matches(' ')));
        rest = tail.trim_start_matches(' ');
        if rest.is_empty() {
            return lines;
        }
    }
}

fn break_point(text: &str, width: usize) -> usize {
    let (mut used, mut at_space, mut after_punctuation) = (0, None, None);
    for (at, character) in text.char_indices() {
        if character == ' ' && at > 0 {
            at_space = Some(at);
        }
        used += character.width().unwrap_or(0);
        if used > width && at > 0 {
            return at_space.or(after_punctuation).unwrap_or(at);
        }
        if matches!(character, ',' | ':' | '<' | '(' | '_' | '-' | '/') && 2 * used > width {
            after_punctuation = Some(at + 1);
        }
    }
    text.len()
}
