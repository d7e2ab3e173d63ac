//! What a marker range's text says: `NAME:FILE:LINE|seqNr=|tid=|ftid=|ltid=|scope=|args=|BACKEND`.
//!
//! That is the format of ROCm Compute Profiler, where `n/a` is an unknown value. Its earlier releases wrote the whole
//! stack, as `a/b:#1@f.py:27/#2@f.py:19`. Any other text is the name of one of the application's own ranges.

use std::borrow::Cow;

pub const TORCH: &str = "torch";
pub const TRITON: &str = "triton";

const UNKNOWN: &str = "n/a";
const KEYS: [&str; 6] = ["seqNr", "tid", "ftid", "ltid", "scope", "args"];
const NAME_ESCAPES: &[(&str, char)] = &[("%25", '%'), ("%2F", '/')];
const ARGUMENT_ESCAPES: &[(&str, char)] = &[("%25", '%'), ("%7C", '|'), ("%3B", ';'), ("%0D", '\r'), ("%0A", '\n')];

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Marker<'a> {
    pub name: Cow<'a, str>,
    /// `file:line` of the call.
    pub location: Option<&'a str>,
    /// The framework. None for the application's own range.
    pub backend: Option<&'a str>,
    /// The thread that started the backward pass which this is part of.
    pub launcher: Option<u64>,
    encoded_arguments: Option<&'a str>,
}

impl<'a> Marker<'a> {
    /// For a name that is known to hold nothing else.
    pub fn named(name: &'a str, backend: Option<&'a str>) -> Self {
        Self { name: name.into(), backend, ..Self::default() }
    }

    /// Their types and shapes, as in `(self=float32[20x10])`.
    pub fn arguments(&self) -> Option<Cow<'a, str>> {
        self.encoded_arguments.map(|text| decode(text, ARGUMENT_ESCAPES))
    }
}

/// Any text is a marker of some kind, and takes time in proportion to its length.
pub fn parse(message: &str) -> Marker<'_> {
    let fields_at = message.match_indices('|').map(|(at, _)| at).find(|&at| starts_fields(&message[at + 1..]));
    let (head, fields) = message.split_at(fields_at.unwrap_or(message.len()));
    let stacked = top_of_stack(head);
    if fields.is_empty() && stacked.is_none() {
        return Marker { name: message.into(), ..Marker::default() };
    }
    let (name, location) = stacked.unwrap_or_else(|| name_and_location(head));
    // Line 0 stands for a call with no Python frame.
    let location = location.filter(|location| !location.ends_with(":0"));
    let backend = stacked.map(|_| TORCH);
    let mut marker = Marker { name: decode(name, NAME_ESCAPES), location, backend, ..Marker::default() };
    for field in fields.split('|').filter(|field| !field.is_empty()) {
        match field.split_once('=') {
            Some(("ltid", thread)) => marker.launcher = thread.parse().ok(),
            Some(("args", text)) => {
                marker.encoded_arguments = Some(text).filter(|it| !["", "()", UNKNOWN].contains(it))
            }
            Some(_) => {}
            None => marker.backend = Some(field),
        }
    }
    marker
}

/// A name may hold `|`, which is not escaped there.
fn starts_fields(rest: &str) -> bool {
    let is_key = |key: &&str| rest.strip_prefix(key).is_some_and(|value| value.starts_with('='));
    rest == TORCH || rest == TRITON || KEYS.iter().any(is_key)
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Names hold colons, so the location is split off from the right.
fn name_and_location(head: &str) -> (&str, Option<&str>) {
    if let Some((name, UNKNOWN)) = head.rsplit_once(':') {
        return (name, None);
    }
    let mut parts = head.rsplitn(3, ':');
    match (parts.next(), parts.next(), parts.next()) {
        (Some(line), Some(file), Some(name)) if is_number(line) && !file.is_empty() && !name.ends_with(':') => {
            (name, Some(&head[name.len() + 1..]))
        }
        _ => (head, None),
    }
}

/// Each level of the stack has a range of its own, so only the last is read.
fn top_of_stack(head: &str) -> Option<(&str, Option<&str>)> {
    let (names, contexts) = head.split_once(":#")?;
    contexts.split_once('@').filter(|(count, _)| is_number(count))?;
    let location =
        contexts.rsplit('@').next().filter(|it| it.rsplit_once(':').is_some_and(|(_, line)| is_number(line)));
    Some((names.rsplit('/').next()?, location))
}

fn decode<'a>(text: &'a str, escapes: &[(&str, char)]) -> Cow<'a, str> {
    if !text.contains('%') {
        return text.into();
    }
    let (mut decoded, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(at) = rest.find('%') {
        let known = escapes.iter().find(|(escape, _)| rest[at..].starts_with(escape));
        let (escape, character) = known.copied().unwrap_or(("%", '%'));
        decoded.push_str(&rest[..at]);
        decoded.push(character);
        rest = &rest[at + escape.len()..];
    }
    (decoded + rest).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(message: &str) -> (String, Option<&str>, Option<&str>) {
        let marker = parse(message);
        (marker.name.into_owned(), marker.location, marker.backend)
    }

    #[test]
    fn the_location_is_split_from_a_name_with_colons() {
        for (message, name, location, backend) in [
            (
                "nn.Module.Conv2d.forward:net.py:8|seqNr=n/a|args=()|torch",
                "nn.Module.Conv2d.forward",
                Some("net.py:8"),
                TORCH,
            ),
            ("autograd::engine: MulBackward0:n/a|tid=2|torch", "autograd::engine: MulBackward0", None, TORCH),
            ("aten::mm:python.dispatch:0|torch", "aten::mm", None, TORCH),
            ("aten::mm:12|torch", "aten::mm:12", None, TORCH),
            ("a|b:/src/k.py:3|triton", "a|b", Some("/src/k.py:3"), TRITON),
            ("jit:n/a|args=n/a|jax", "jit", None, "jax"),
            ("outer/in%2Fner:#1@a.py:5/#12@b.py:9", "in/ner", Some("b.py:9"), TORCH),
            ("norm:#3@k.py:2|triton", "norm", Some("k.py:2"), TRITON),
        ] {
            assert_eq!(read(message), (name.to_owned(), location, Some(backend)));
        }
    }

    #[test]
    fn a_users_text_is_its_name_whatever_it_holds() {
        for message in ["", "step:main.cpp:12", "100%25 | done", "load|batch=3", "Kokkos::parallel_for:#x@y", "a/b"] {
            assert_eq!(read(message), (message.to_owned(), None, None));
        }
    }

    #[test]
    fn escapes_are_undone_once() {
        let marker = parse("a%252F%2F%:n/a|ltid=77|args=(x=%7C%3B%0A%257C%2F)|torch");
        assert_eq!((&*marker.name, marker.launcher), ("a%2F/%", Some(77)));
        assert_eq!(marker.arguments().as_deref(), Some("(x=|;\n%7C%2F)"));
    }

    #[test]
    fn no_mix_of_separators_makes_a_name_longer_than_its_text() {
        let pieces = [":", "|", "/", "%", "%2F", ":#1@", "é", "7", "|ltid=", "n/a", "|torch"];
        for number in 0..pieces.len().pow(4) {
            let message: String = (0..4).map(|place| pieces[number / pieces.len().pow(place) % pieces.len()]).collect();
            assert!(parse(&message).name.len() <= message.len(), "{message}");
        }
    }
}
