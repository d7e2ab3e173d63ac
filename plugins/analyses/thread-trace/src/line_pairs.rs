//! Finds which source line of one trace became which of another, though an edit may have moved it.
//!
//! Lines keep their order, so each file's lines are aligned as two texts are by `diff`.

use std::collections::BTreeMap;

/// Two lines with other numbers and texts are the same line if so much of their instructions is alike.
const LEAST_LIKENESS: f64 = 0.6;
const FOR_SAME_TEXT: f64 = 2.0;
const FOR_SAME_NUMBER: f64 = 0.25;
/// Of equally good partners, the nearest wins.
const FOR_EACH_LINE_MOVED: f64 = -1e-6;
/// Files with more lines that ran are matched by number.
const MOST_PAIRS: usize = 4_000_000;

pub struct TracedLine<'a> {
    pub number: u32,
    /// None unless the trace has a copy of the source.
    pub text: Option<&'a str>,
    /// How often one wave ran each mnemonic on it.
    pub hits: BTreeMap<&'a str, f64>,
}

impl TracedLine<'_> {
    /// None if they cannot be the same line.
    fn score(&self, other: &Self) -> Option<f64> {
        let shared: f64 = self.hits.iter().filter_map(|(name, hits)| Some(hits.min(*other.hits.get(name)?))).sum();
        let likeness = shared / (self.hits.values().chain(other.hits.values()).sum::<f64>() - shared);
        let (same_text, same_number) = (self.text.is_some() && self.text == other.text, self.number == other.number);
        let bonus = if same_text { FOR_SAME_TEXT } else { 0.0 } + if same_number { FOR_SAME_NUMBER } else { 0.0 };
        let moved = FOR_EACH_LINE_MOVED * f64::from(self.number.abs_diff(other.number));
        (bonus > 0.0 || likeness >= LEAST_LIKENESS).then_some(likeness + bonus + moved)
    }
}

/// For each of `new`, its position in `old`. Both are of one file, and ascend.
pub fn partners(old: &[TracedLine], new: &[TracedLine]) -> Vec<Option<usize>> {
    if old.len().saturating_mul(new.len()) > MOST_PAIRS {
        return new.iter().map(|line| old.binary_search_by_key(&line.number, |it| it.number).ok()).collect();
    }
    // The best score of the lines from these two positions on.
    let mut best = vec![vec![0.0_f64; new.len() + 1]; old.len() + 1];
    for from_old in (0..old.len()).rev() {
        for from_new in (0..new.len()).rev() {
            let paired = old[from_old].score(&new[from_new]).map_or(0.0, |it| it + best[from_old + 1][from_new + 1]);
            best[from_old][from_new] = paired.max(best[from_old + 1][from_new]).max(best[from_old][from_new + 1]);
        }
    }
    let (mut partners, mut at_old, mut at_new) = (vec![None; new.len()], 0, 0);
    while at_old < old.len() && at_new < new.len() {
        if best[at_old][at_new] == best[at_old + 1][at_new] {
            at_old += 1;
        } else if best[at_old][at_new] == best[at_old][at_new + 1] {
            at_new += 1;
        } else {
            partners[at_new] = Some(at_old);
            (at_old, at_new) = (at_old + 1, at_new + 1);
        }
    }
    partners
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(lines: &[(u32, &'static str)]) -> Vec<TracedLine<'static>> {
        let line = |&(number, mnemonic)| TracedLine { number, text: None, hits: BTreeMap::from([(mnemonic, 8.0)]) };
        lines.iter().map(line).collect()
    }

    #[test]
    fn lines_below_an_insertion_are_found_by_their_instructions_and_not_by_their_numbers() {
        let old = lines(&[(1, "load"), (2, "mfma"), (3, "store")]);
        let new = lines(&[(1, "load"), (2, "barrier"), (3, "mfma"), (4, "store")]);
        assert_eq!(partners(&old, &new), [Some(0), None, Some(1), Some(2)]);
    }

    #[test]
    fn a_rewritten_line_keeps_its_number_and_a_moved_one_takes_the_nearest_match() {
        let old = lines(&[(1, "load"), (10, "barrier")]);
        let new = lines(&[(1, "wide_load"), (12, "barrier"), (30, "barrier")]);
        assert_eq!(partners(&old, &new), [Some(0), Some(1), None]);
    }
}
