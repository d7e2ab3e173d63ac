//! Finds the line and column of a fault in the YAML that a pack was read from.

use std::ops::Range;
use std::path::Path;

use rpc_model::{Focus, PackFault, TextPosition};

use crate::outline::Node;

#[derive(Debug, Clone)]
pub struct SourceFile {
    pub name: String,
    pub text: String,
    pub(crate) outline: Node,
}

/// How well a place fits a fault, from the worst.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// The entry, in a pack that inherits the field.
    Entry,
    Key,
    /// The pack dropped what the fault misses.
    Dropped,
    Exact,
}

/// `fault` with its file and position, if one of `files` has its keys. A later file wins, as a child does.
pub fn locate<'a>(fault: PackFault, files: impl IntoIterator<Item = &'a SourceFile>) -> PackFault {
    if matches!(fault.focus, Focus::Found(_)) {
        return fault;
    }
    let best = files.into_iter().filter_map(|file| Some((file, file.search(&fault)?))).max_by(|a, b| a.1.0.cmp(&b.1.0));
    match best {
        Some((file, (Fit::Dropped, offset))) => {
            let cause = format!("{}: it is dropped here, and {} needs it", fault.cause, fault.keys.join("."));
            file.pointing(PackFault::new(cause, "Keep it, or drop or replace what needs it too."), Some(offset))
        }
        Some((file, (_, offset))) => file.pointing(fault, Some(offset)),
        None => fault,
    }
}

impl SourceFile {
    pub(crate) fn position(&self, offset: usize) -> TextPosition {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let line_start = before.rfind('\n').map_or(0, |end| end + 1);
        TextPosition {
            line: before.matches('\n').count() + 1,
            column: before[line_start..].chars().count() + 1,
            line_text: self.text[line_start..].lines().next().unwrap_or_default().to_owned(),
        }
    }

    pub(crate) fn pointing(&self, fault: PackFault, offset: Option<usize>) -> PackFault {
        let focus = offset.map_or(Focus::Key, |offset| Focus::Found(Box::new(self.position(offset))));
        PackFault { file: Some(self.name.as_str().into()), focus, ..fault }
    }

    fn search(&self, fault: &PackFault) -> Option<(Fit, usize)> {
        let (depth, span) = self.span(&fault.keys);
        let is_whole = depth > 0 && depth == fault.keys.len();
        let is_meant = fault.file.as_ref().is_none_or(|file| file == Path::new(&self.name));
        let exact = match &fault.focus {
            _ if !is_whole || !is_meant => None,
            Focus::Word(word) | Focus::UnknownName(word) => {
                self.word_in(self.after_key(span.clone(), &fault.keys[depth - 1]), word)
            }
            Focus::Character(count) => self.character_in(self.after_key(span.clone(), &fault.keys[depth - 1]), *count),
            _ => Some(span.start),
        };
        let dropped = || match (&fault.focus, self.span(&["without".to_owned()])) {
            (Focus::UnknownName(word), (1, span)) => self.word_in(span, word),
            _ => None,
        };
        match (exact, dropped()) {
            (Some(offset), _) => Some((Fit::Exact, offset)),
            (_, Some(offset)) => Some((Fit::Dropped, offset)),
            _ if is_whole && is_meant => Some((Fit::Key, span.start)),
            _ => (depth >= 2 && is_meant).then_some((Fit::Entry, span.start)),
        }
    }

    /// How many of `keys` the file has, and the text of the last of those with its value.
    fn span(&self, keys: &[String]) -> (usize, Range<usize>) {
        let (mut node, mut span) = (&self.outline, 0..self.text.len());
        for (depth, key) in keys.iter().enumerate() {
            let Some(index) = node.children.iter().position(|child| child.key == *key) else { return (depth, span) };
            let start = node.children[index].start.unwrap_or(span.start);
            // What an alias stands for is written earlier.
            let ends = node.children.get(index + 1).and_then(|next| next.start).into_iter().chain([span.end]);
            span = start..ends.filter(|&end| end > start).min().unwrap_or(self.text.len());
            node = &node.children[index];
        }
        (keys.len(), span)
    }

    fn after_key(&self, span: Range<usize>, key: &str) -> Range<usize> {
        let rest = self.text.get(span.clone()).and_then(|text| text.strip_prefix(key)?.split_once(':'));
        rest.map_or(span.start, |(_, value)| span.end - value.len())..span.end
    }

    /// The lines of `span` without their comments, each with its offset.
    fn lines_in(&self, span: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
        self.text.get(span.clone()).unwrap_or_default().split_inclusive('\n').scan(span.start, |next, line| {
            let start = std::mem::replace(next, *next + line.len());
            Some((start, if line.starts_with('#') { "" } else { line.split_once(" #").map_or(line, |(code, _)| code) }))
        })
    }

    fn word_in(&self, span: Range<usize>, word: &str) -> Option<usize> {
        let continues = |character: char| character.is_alphanumeric() || matches!(character, '_' | '.' | '$');
        self.lines_in(span).find_map(|(start, line)| {
            let is_whole =
                |&at: &usize| !line[..at].ends_with(continues) && !line[at + word.len()..].starts_with(continues);
            line.match_indices(word).map(|(at, _)| at).find(is_whole).map(|at| start + at)
        })
    }

    fn character_in(&self, span: Range<usize>, count: usize) -> Option<usize> {
        let text = self.text.get(span.clone())?.trim_start();
        let value = match text.chars().next()? {
            '>' | '|' => text.split_once('\n')?.1,
            '"' | '\'' => &text[1..],
            '*' | '&' => return None,
            _ => text,
        };
        let (at, _) = value.char_indices().filter(|(_, character)| !character.is_whitespace()).nth(count)?;
        Some(span.end - value.len() + at)
    }
}
