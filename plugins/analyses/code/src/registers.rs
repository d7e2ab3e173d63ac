//! Vector registers: sets of them, and those that an instruction's text names.
//!
//! Newer GPUs keep two 16-bit values in one register, so everything here counts in halves.

use std::ops::Range;

const VGPRS: usize = 1024;
const AGPRS: usize = 256;
/// The AGPRs are numbered after the VGPRs.
pub const REGISTERS: usize = VGPRS + AGPRS;
const IN_A_WORD: usize = 32;
const LOW_HALVES: u64 = 0x5555_5555_5555_5555;

/// The low half of register `n` is `2n`, and its high half `2n + 1`.
pub type Halves = Range<usize>;

pub fn registers_in(halves: &Halves) -> Range<usize> {
    halves.start / 2..halves.end.div_ceil(2)
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Count {
    pub vgprs: u32,
    pub agprs: u32,
}

impl Count {
    pub fn total(self) -> u32 {
        self.vgprs + self.agprs
    }
}

#[derive(Clone, PartialEq)]
pub struct RegisterSet([u64; REGISTERS / IN_A_WORD]);

impl RegisterSet {
    pub const EMPTY: Self = Self([0; REGISTERS / IN_A_WORD]);

    pub fn insert(&mut self, operands: &[Halves]) {
        operands.iter().cloned().flatten().for_each(|half| self.0[half / 64] |= 1 << (half % 64));
    }

    pub fn remove(&mut self, operands: &[Halves]) {
        operands.iter().cloned().flatten().for_each(|half| self.0[half / 64] &= !(1 << (half % 64)));
    }

    /// Says whether it grew.
    pub fn include(&mut self, other: &Self) -> bool {
        let grows = self.0.iter().zip(&other.0).any(|(own, other)| other & !own != 0);
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own |= other);
        grows
    }

    pub fn common(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    /// The registers of which it has a half or both.
    pub fn registers(&self) -> impl Iterator<Item = usize> {
        (0..REGISTERS).filter(|register| (self.0[register / IN_A_WORD] >> (2 * (register % IN_A_WORD))) & 0b11 != 0)
    }

    pub fn count(&self) -> Count {
        let sum = |words: &[u64]| words.iter().map(|word| ((word | word >> 1) & LOW_HALVES).count_ones()).sum();
        let (vgprs, agprs) = self.0.split_at(VGPRS / IN_A_WORD);
        Count { vgprs: sum(vgprs), agprs: sum(agprs) }
    }
}

/// `v3`, `v3.h`, `a[0:15]` and so on.
fn named(word: &str) -> Option<Halves> {
    let (base, limit) = if word.starts_with('a') { (VGPRS, AGPRS) } else { (0, VGPRS) };
    let numbers = word.strip_prefix(['v', 'a'])?.trim_start_matches('[').trim_end_matches(']');
    let (numbers, half) = numbers.split_once('.').unwrap_or((numbers, ""));
    let (first, last) = numbers.split_once(':').unwrap_or((numbers, numbers));
    let (first, last) = (first.parse::<usize>().ok()?, last.parse::<usize>().ok()?);
    let skipped = (usize::from(half == "h"), usize::from(half == "l"));
    (first <= last && last < limit).then(|| 2 * (base + first) + skipped.0..2 * (base + last + 1) - skipped.1)
}

/// For each operand of an instruction, the vector registers that it is, if any.
pub fn operands(text: &str) -> impl Iterator<Item = Option<Halves>> {
    let list = text.trim().split_once(' ').map_or("", |(_mnemonic, list)| list);
    list.split(',').map(|operand| {
        // Past 256 registers, the disassembler gives the real one in a comment: `v47 /*v303*/.h`.
        let is_part = |letter: char| letter.is_ascii_alphanumeric() || "_:.[]".contains(letter);
        let real = operand.split_once("/*").map(|(_, comment)| comment.replace("*/", ""));
        // Modifiers follow the last operand, and one of them is `a16`.
        let operand = real.as_deref().unwrap_or(operand).split_whitespace().next()?;
        operand.split(|letter| !is_part(letter)).find_map(|word| named(word.trim_start_matches('[')))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn halves(text: &str) -> Vec<(usize, usize)> {
        operands(text).flatten().map(|halves| (halves.start, halves.end)).collect()
    }

    #[test]
    fn registers_are_found_under_every_modifier_and_scalars_are_passed_over() {
        assert_eq!(halves("v_fma_f32 v1, -|v2|, sext(v3), vcc_lo op_sel:[1,0,0] clamp"), [(2, 4), (4, 6), (6, 8)]);
        assert_eq!(halves("v_mfma a[0:3], v[4:5], s[0:1], 0 abid:1"), [(2048, 2056), (8, 12)]);
        assert_eq!(halves("image_sample v0, [v1, v2], s[0:7] a16"), [(0, 2), (2, 4), (4, 6)]);
        assert_eq!(halves("v_add_f16 v1.h, v2.l, v47 /*v303*/"), [(3, 4), (4, 5), (606, 608)]);
        assert_eq!(halves("v_mov v[9:2], v1024, a256, v99999999999999999999999"), []);
    }

    #[test]
    fn two_halves_of_one_register_count_once() {
        let mut set = RegisterSet::EMPTY;
        set.insert(&operands("op v1.l, v1.h, v2.h, a[0:2]").flatten().collect::<Vec<_>>());
        assert_eq!(
            (set.count(), Vec::from_iter(set.registers())),
            (Count { vgprs: 2, agprs: 3 }, vec![1, 2, 1024, 1025, 1026])
        );
    }
}
