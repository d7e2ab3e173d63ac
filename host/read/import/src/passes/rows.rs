//! Lists of rows, which say where one run holds the dispatches of another.

/// In a list of a run's rows: the run lacks this dispatch.
pub const ABSENT: u32 = u32::MAX;

/// For each of `length` rows, its position in `rows`.
pub(super) fn inverse(rows: &[u32], length: usize) -> Vec<Option<u32>> {
    let mut positions = vec![None; length];
    for (position, &row) in rows.iter().enumerate().filter(|(_, row)| **row != ABSENT) {
        positions[row as usize] = Some(position as u32);
    }
    positions
}

/// A counter to read from a run, and its position in the batch.
#[derive(Debug, Clone, Copy)]
pub struct Wanted {
    pub key: u32,
    pub position: usize,
}
