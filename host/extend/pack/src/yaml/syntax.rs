//! Runs the YAML parser, and words its errors for a pack's author.

use rpc_model::{Focus, PackFault, TextPosition, closest, listed};
use serde::de::DeserializeSeed;

const QUOTE_IT: &str = "Between { }, put quotes around a value that has a comma or brackets.";

/// `text` with the line ends of Unix.
pub fn normalized(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

pub fn read<'a, S: DeserializeSeed<'a>>(seed: S, text: &'a str, help: &str) -> Result<S::Value, PackFault> {
    rpc_text::check_yaml_nesting(text).map_err(|error| PackFault::new(error.to_string(), "Close them."))?;
    seed.deserialize(serde_yaml::Deserializer::from_str(text)).map_err(|error| worded(&error, text, help))
}

/// One in the indentation or after a key. The parser takes it for a letter, and may stumble only on a later line.
fn no_break_space(text: &str, last_line: usize) -> Option<TextPosition> {
    (1..=last_line).zip(text.lines()).find_map(|(line, line_text)| {
        let before = &line_text[..line_text.find('\u{a0}')?];
        let is_syntax = before.trim().is_empty() || before.ends_with(':');
        is_syntax.then(|| TextPosition { line, column: before.chars().count() + 1, line_text: line_text.to_owned() })
    })
}

/// `serde_yaml` has no kinds of error, only their text. If that changes, the fault keeps its place and gets `help`.
fn worded(error: &serde_yaml::Error, text: &str, help: &str) -> PackFault {
    let mut message = error.to_string();
    let Some(at) = error.location() else { return PackFault::new(message, help) };
    let (line, column) = (at.line(), at.column());
    if let Some(found) = no_break_space(text, line) {
        let fault = PackFault::new("this is a no-break space, as text from a web page has", "Type a plain space.");
        return PackFault { focus: Focus::Found(Box::new(found)), ..fault };
    }
    message = message.replacen(&format!(" at line {line} column {column}"), "", 1);
    let line_text = text.lines().nth(line - 1).unwrap_or_default().to_owned();
    let indentation = &line_text[..line_text.len() - line_text.trim_start().len()];

    let unknown = message.split_once("unknown field `").or(message.split_once("unknown variant `"));
    let fault = match unknown.and_then(|(_, rest)| Some((rest.rsplit_once("`, expected ")?, rest.len()))) {
        _ if line_text.starts_with("```") => PackFault::new("this line is Markdown", "Remove it."),
        Some(((word, expected), length)) => {
            let known = || expected.split('`').skip(1).step_by(2);
            let remedy = match closest(word, known()) {
                _ if word.contains([' ', '(', ')']) && line_text.contains('{') => QUOTE_IT.to_owned(),
                Some(closest) => format!("Did you mean `{closest}`?"),
                None => format!("Use one of {}.", listed(known(), 40)),
            };
            PackFault::new(format!("{}{}`", &message[..message.len() - length], rpc_model::printable(word)), remedy)
        }
        None if indentation.contains('\t') => PackFault::new("a tab indents this line", "Indent with spaces."),
        None if message.contains("expected ',' or '}'") => PackFault::new(message, format!("Close the {{. {QUOTE_IT}")),
        None if message.contains("mapping values are not allowed") => {
            PackFault::new(message, "Check the indentation, and put quotes around a text that has a colon.")
        }
        None => PackFault::new(message.chars().take(400).collect::<String>(), help),
    };
    PackFault { focus: Focus::Found(Box::new(TextPosition { line, column, line_text })), ..fault }
}
