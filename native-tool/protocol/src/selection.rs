//! Which dispatches are counted or sampled.

use crate::demangle;
use regex::Regex;
use serde::{Deserialize, Serialize};

/// Which dispatches are counted. An empty list rules nothing out; a dispatch must pass all three.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selection {
    /// Regular expressions (the `regex` crate's), one of which must be found in the demangled name. One that contains
    /// `_Z` is also tried on the mangled name.
    pub kernel_patterns: Vec<String>,
    /// Exact values of [`crate::rows::Kernel::symbol`].
    pub kernel_symbols: Vec<String>,
    pub launches: Vec<LaunchRange>,
}

/// Launches of each kernel name in a process, counted from 1, both ends included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct LaunchRange {
    pub first: u64,
    pub last: u64,
}

impl LaunchRange {
    /// No ranges rule nothing out.
    pub fn any_holds(ranges: &[Self], launch: u64) -> bool {
        ranges.is_empty() || ranges.iter().any(|range| (range.first..=range.last).contains(&launch))
    }
}

/// The part of a [`Selection`] that depends on a kernel's name.
#[derive(Debug, Clone)]
pub struct KernelFilter {
    patterns: Vec<Regex>,
    symbols: Vec<String>,
}

impl KernelFilter {
    /// Fails with what is wrong with a pattern.
    pub fn new(selection: &Selection) -> Result<Self, String> {
        let compile = |pattern: &String| Regex::new(pattern).map_err(|error| error.to_string());
        let patterns = selection.kernel_patterns.iter().map(compile).collect::<Result<_, _>>()?;
        Ok(Self { patterns, symbols: selection.kernel_symbols.clone() })
    }

    pub fn matches(&self, symbol: &str) -> bool {
        let name = std::cell::LazyCell::new(|| demangle(symbol));
        let finds = |it: &Regex| it.is_match(&name) || (it.as_str().contains("_Z") && it.is_match(symbol));
        (self.patterns.is_empty() || self.patterns.iter().any(finds))
            && (self.symbols.is_empty() || self.symbols.iter().any(|known| known == symbol))
    }
}
