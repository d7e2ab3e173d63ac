//! Whole numbers in their usual spellings, read eight digits at a time.

use super::Record;

const LONGEST: usize = 18;

/// `123`, `123.0` or `"123.000000"`: nearly every number that a profiler writes.
#[inline(always)]
pub fn plain_whole(record: &Record, field: usize) -> Option<u64> {
    short_whole(record, field).or_else(|| {
        let (text, length) = record.up_to(field);
        longer_whole(text, length)
    })
}

/// Reads fields for as long as they have at most eight digits, and says how many did.
#[inline(never)]
pub fn short_wholes(record: &Record, fields: &[u32], into: &mut [f64]) -> usize {
    let record = *record;
    let read =
        |(&field, value): (&u32, &mut f64)| short_whole(&record, field as usize).map(|it| *value = it as u32 as f64);
    fields.iter().zip(into).map_while(read).count()
}

#[inline(always)]
fn short_whole(record: &Record, field: usize) -> Option<u64> {
    let (text, length) = record.up_to(field);
    let tail: &[u8; 10] = text.last_chunk()?;
    // Without a branch, since the two spellings alternate without a pattern.
    let ending = 2 * usize::from((length > 2) & (tail.last_chunk() == Some(b".0")));
    last_digits(&tail[..10 - ending], length - ending)
}

fn longer_whole(text: &[u8], length: usize) -> Option<u64> {
    let quoted = usize::from(matches!(text[text.len() - length..], [b'"', .., b'"']));
    let (text, length) = (&text[..text.len() - quoted], length - 2 * quoted);
    let ending = match text[text.len() - length..] {
        [.., b'.', b'0'] => 2,
        [.., b'.', b'0', b'0', b'0', b'0', b'0', b'0'] => 7,
        _ => 0,
    };
    let (mut text, mut length) = (&text[..text.len() - ending], length - ending);
    let (mut value, mut scale) = (0, 1);
    while (9..=LONGEST).contains(&length) {
        value += last_digits(text, 8)? * scale;
        (text, length, scale) = (&text[..text.len() - 8], length - 8, scale * 100_000_000);
    }
    Some(value + last_digits(text, length)? * scale)
}

/// The value of the last one to eight bytes, if they are digits and the text has a whole word.
#[inline(always)]
fn last_digits(text: &[u8], count: usize) -> Option<u64> {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let (word, unused_bits) =
        (u64::from_le_bytes(*text.last_chunk()?), 8 * 8usize.checked_sub(count).filter(|_| count > 0)?);
    let digits = (word ^ (EACH * u64::from(b'0'))) & (u64::MAX << unused_bits);
    if (digits | digits.wrapping_add(EACH * (0x80 - 10))) & (EACH * 0x80) != 0 {
        return None;
    }
    let pairs = (digits.wrapping_mul(10) + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100) + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    Some((fours.wrapping_mul(10_000) + (fours >> 32)) & 0xffff_ffff)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::csv::Records;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn it_agrees_with_the_standard_parser(digits in "[0-9]{0,10}[/:é.-]?[0-9]{0,10}", form in 0..4usize) {
            let field = [digits.clone(), format!("{digits}.0"), format!("\"{digits}\""), format!("\"{digits}.000000\"")];
            let line = format!("12345678.0,{},9", field[form]);
            let read = plain_whole(&Records::new(line.as_bytes(), b',').advance().unwrap(), 1);
            let digits = digits.strip_suffix(".000000").or(digits.strip_suffix(".0")).filter(|_| form % 2 == 0).unwrap_or(&digits);
            prop_assert_eq!(read, digits.parse().ok().filter(|_| digits.len() <= LONGEST));
        }
    }
}
