//! The number of a panel, a table or a row.

use std::fmt::{self, Display};

/// `17`, `17.1` or `17.1.2`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct BlockId(Vec<u32>);

impl BlockId {
    pub fn of_panel(panel: u32) -> Self {
        Self(vec![panel])
    }

    pub fn of_raw_counters() -> Self {
        Self(vec![0, 3])
    }

    pub fn parse(text: &str) -> Option<Self> {
        let parts: Vec<u32> = text.split('.').map(|part| part.parse().ok()).collect::<Option<_>>()?;
        (parts.len() <= 3).then_some(Self(parts))
    }

    pub fn parts(&self) -> &[u32] {
        &self.0
    }

    pub fn panel(&self) -> u32 {
        self.0[0]
    }

    pub fn child(&self, position: usize) -> Self {
        Self([self.0.as_slice(), &[position as u32]].concat())
    }

    /// One of the two lies within the other.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(a, b)| a == b)
    }
}

impl Display for BlockId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.panel())?;
        self.0[1..].iter().try_for_each(|part| write!(f, ".{part}"))
    }
}
