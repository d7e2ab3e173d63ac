//! What the user gives to choose kernels by name.

use std::fmt::{self, Display};
use std::str::FromStr;

use regex::Regex;

use crate::answers::Kernel;

/// A regular expression, or a piece of a name as it was pasted, such as `gemm<float>(float const*)`.
#[derive(Debug, Clone)]
pub struct NamePattern {
    text: String,
    regex: Option<Regex>,
}

impl NamePattern {
    pub fn matches(&self, kernel: &Kernel) -> bool {
        let is_match =
            |name: &str| name.contains(&self.text) || self.regex.as_ref().is_some_and(|it| it.is_match(name));
        is_match(&kernel.name) || is_match(&kernel.short_name)
    }
}

impl FromStr for NamePattern {
    type Err = regex::Error;

    /// A name of C++ need not be a valid expression: `{lambda(int)#1}` is none.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let regex =
            Regex::new(text).map(Some).or_else(|error| if text.contains("::") { Ok(None) } else { Err(error) })?;
        Ok(Self { text: text.to_owned(), regex })
    }
}

impl Display for NamePattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
