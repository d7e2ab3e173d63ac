//! A mistake in an architecture pack, with the keys that lead to it.

use std::path::PathBuf;

use crate::pack::advice::RuleKind;

use crate::{InputError, closest, printable};

/// Those who find a fault see only the typed pack. They name its keys, by which it is later found in the YAML.
#[derive(Debug, Clone, PartialEq)]
pub struct PackFault {
    pub file: Option<PathBuf>,
    /// From the top of the file, such as `metrics`, `l2.hit_rate`, `value`. An item of a list has its index.
    pub keys: Vec<String>,
    pub focus: Focus,
    pub cause: String,
    pub remedy: String,
}

/// What is at fault under the last key.
#[derive(Debug, Clone, PartialEq)]
pub enum Focus {
    Key,
    Word(Box<str>),
    /// A word that names nothing. The pack may have dropped what it named.
    UnknownName(Box<str>),
    /// A character of a formula, by how many come before it. Blanks do not count, since YAML folds them.
    Character(usize),
    Found(Box<TextPosition>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct TextPosition {
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    pub line_text: String,
}

impl PackFault {
    /// `cause` has no full stop; `remedy` is a whole sentence.
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { file: None, keys: Vec::new(), focus: Focus::Key, cause: cause.into(), remedy: remedy.into() }
    }

    /// Refuses a `name` that is none of the `known`, with the one that was probably meant.
    pub fn require<'a>(
        what: &str,
        name: &str,
        known: impl Iterator<Item = &'a str> + Clone,
        otherwise: &str,
    ) -> Result<(), Self> {
        if known.clone().any(|known| known == name) { Ok(()) } else { Err(Self::unknown(what, name, known, otherwise)) }
    }

    pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>, otherwise: &str) -> Self {
        let remedy = closest(name, known).map_or(otherwise.to_owned(), |closest| format!("Did you mean `{closest}`?"));
        Self::new(format!("unknown {what} `{}`", printable(name)), remedy).on_unknown(name)
    }

    pub fn on(self, word: &str) -> Self {
        Self { focus: Focus::Word(word.into()), ..self }
    }

    pub fn on_unknown(self, name: &str) -> Self {
        Self { focus: Focus::UnknownName(name.into()), ..self }
    }

    /// Puts `keys` before those that it has.
    pub fn under(mut self, keys: &[&str]) -> Self {
        self.keys.splice(..0, keys.iter().map(|&key| key.to_owned()));
        self
    }

    /// Names the file, unless a nearer caller did.
    pub fn in_file(mut self, file: impl Into<PathBuf>) -> Self {
        self.file.get_or_insert_with(|| file.into());
        self
    }

    pub fn into_error(self) -> InputError {
        let place = match self.focus {
            Focus::Found(at) => Some(format!("line {}, column {}", at.line, at.column)),
            _ => (!self.keys.is_empty()).then(|| printable(&self.keys.join("."))),
        };
        InputError { file: self.file, place, cause: self.cause, remedy: self.remedy }
    }
}

/// The key under which a pack has its rules of this kind.
pub fn rules_section(kind: RuleKind) -> &'static str {
    match kind {
        RuleKind::DataCheck => "data_checks",
        RuleKind::Verdict => "verdicts",
        RuleKind::Advice => "advice",
    }
}

impl From<InputError> for PackFault {
    fn from(error: InputError) -> Self {
        Self { file: error.file, ..Self::new(error.cause, error.remedy) }
    }
}

/// The faults found so far. The search goes on after one, so that an author sees them together.
#[derive(Debug, Default)]
pub struct PackFaults(Vec<PackFault>);

impl PackFaults {
    /// The search stops here: each suggestion costs a look at every known name.
    pub const MOST: usize = 50;

    pub fn push(&mut self, fault: PackFault) {
        if !self.is_full() {
            self.0.push(fault);
        }
    }

    /// The result of `step`, or none if it found a fault, which is kept under `keys`.
    pub fn check<T>(&mut self, keys: &[&str], step: impl FnOnce() -> Result<T, PackFault>) -> Option<T> {
        if self.is_full() { None } else { step().map_err(|fault| self.push(fault.under(keys))).ok() }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.0.len() >= Self::MOST
    }

    /// `value`, if nothing was found.
    pub fn or<T>(self, value: T) -> Result<T, Self> {
        if self.is_empty() { Ok(value) } else { Err(self) }
    }

    /// The first, for a command that is no check.
    pub fn first(self) -> PackFault {
        self.0.into_iter().next().unwrap_or_else(|| PackFault::new("the pack has a fault", "Run `rpc pack check`."))
    }

    pub fn into_error(self) -> InputError {
        self.first().into_error()
    }
}

impl From<PackFault> for PackFaults {
    fn from(fault: PackFault) -> Self {
        Self(vec![fault])
    }
}

impl Extend<PackFault> for PackFaults {
    fn extend<I: IntoIterator<Item = PackFault>>(&mut self, faults: I) {
        faults.into_iter().for_each(|fault| self.push(fault));
    }
}

impl FromIterator<PackFault> for PackFaults {
    fn from_iter<I: IntoIterator<Item = PackFault>>(faults: I) -> Self {
        Self(faults.into_iter().take(Self::MOST).collect())
    }
}

impl IntoIterator for PackFaults {
    type Item = PackFault;
    type IntoIter = std::vec::IntoIter<PackFault>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
