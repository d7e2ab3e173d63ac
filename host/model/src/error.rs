//! The error for bad input: file, place, cause and remedy.

use std::fmt::{self, Display};
use std::path::PathBuf;

/// Something that the user gave is wrong, and the user can mend it.
#[derive(Debug, Clone, PartialEq)]
pub struct InputError {
    pub file: Option<PathBuf>,
    /// Where in the file, such as `line 3, column SQ_WAVES`.
    pub place: Option<String>,
    pub cause: String,
    pub remedy: String,
}

impl InputError {
    /// `cause` has no full stop; `remedy` is a whole sentence.
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { file: None, place: None, cause: cause.into(), remedy: remedy.into() }
    }

    /// Names the file, unless a nearer caller did.
    pub fn in_file(mut self, file: impl Into<PathBuf>) -> Self {
        self.file.get_or_insert_with(|| file.into());
        self
    }

    /// Names the place, unless a nearer caller did.
    pub fn at(mut self, place: impl Display) -> Self {
        self.place.get_or_insert_with(|| place.to_string());
        self
    }
}

impl Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}: ", file.display())?;
        }
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        write!(f, "{}. {}", self.cause, self.remedy)
    }
}

impl std::error::Error for InputError {}

/// The known name that `name` is most likely a misspelling of.
pub fn closest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name: String = name.to_lowercase().chars().take(200).collect();
    known
        .into_iter()
        .map(|candidate| (strsim::normalized_damerau_levenshtein(&name, &candidate.to_lowercase()), candidate))
        .filter(|(likeness, _)| *likeness >= 0.6)
        .max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(a.1)))
        .map(|(_, candidate)| candidate)
}

/// `a, b, c and 7 more`, for a message that says what exists.
pub fn listed(items: impl IntoIterator<Item = impl Display>, at_most: usize) -> String {
    let mut items = items.into_iter();
    let shown = items.by_ref().take(at_most).map(|item| item.to_string()).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 if shown.is_empty() => "none".to_owned(),
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// A user's text as a message may quote it: short, and with control characters spelled out.
pub fn printable(text: &str) -> String {
    const LONGEST: usize = 80;
    let kept: String = text.chars().take(LONGEST).collect();
    let ellipsis = if kept.len() < text.len() { "…" } else { "" };
    format!("{}{ellipsis}", crate::text::escape_controls(&kept))
}
