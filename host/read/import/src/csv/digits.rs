//! Whole numbers in their usual spellings, read eight digits at a time.

use super::Record;

const LONGEST: usize = 18;

/// `123`, `123.0` or `"123.000000"`: nearly every number that a profiler writes.
#[inline(always)]
pub fn plain_whole(record: &Record, field: usize) -> Option<u64> {
    short_digits(record, field).map(value_of).or_else(|| {
        let (text, length) = record.up_to(field);
        longer_whole(text, length)
    })
}

/// Reads fields for as long as they have at most eight digits, and says how many did.
#[inline(never)]
pub fn short_wholes(record: &Record, fields: &[u32], into: &mut [f64]) -> usize {
    // The digits wait in the values' places. Two short loops keep the CPU busier than one long one.
    let record = *record;
    let fetch = |(&field, place): (&u32, &mut f64)| {
        short_digits(&record, field as usize).map(|digits| *place = f64::from_bits(digits))
    };
    let count = fields.iter().zip(&mut *into).map_while(fetch).count();
    into[..count].iter_mut().for_each(|place| *place = f64::from(value_of(place.to_bits()) as u32));
    count
}

#[inline(always)]
fn short_digits(record: &Record, field: usize) -> Option<u64> {
    let (tail, length) = record.last_bytes::<10>(field)?;
    // Without a branch, since the two spellings alternate without a pattern.
    let ending = 2 * usize::from(tail.ends_with(b".0"));
    last_digits(&tail[..10 - ending], length.wrapping_sub(ending))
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
        value += value_of(last_digits(text, 8)?) * scale;
        (text, length, scale) = (&text[..text.len() - 8], length - 8, scale * 100_000_000);
    }
    Some(value + value_of(last_digits(text, length)?) * scale)
}

/// The last one to eight bytes as a digit in each byte, if they are digits and the text has a whole word.
#[inline(always)]
fn last_digits(text: &[u8], count: usize) -> Option<u64> {
    const EACH: u64 = 0x0101_0101_0101_0101;
    const LAST_BYTES: [u64; 8] = [!0 << 56, !0 << 48, !0 << 40, !0 << 32, !0 << 24, !0 << 16, !0 << 8, !0];
    let word = u64::from_le_bytes(*text.last_chunk()?);
    let digits = (word ^ (EACH * u64::from(b'0'))) & LAST_BYTES.get(count.wrapping_sub(1))?;
    ((digits | digits.wrapping_add(EACH * (0x80 - 10))) & (EACH * 0x80) == 0).then_some(digits)
}

/// Each multiplication joins neighbours: digits into pairs, pairs into fours, and those into one number.
#[inline(always)]
fn value_of(digits: u64) -> u64 {
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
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
            let mut records = Records::new(line.as_bytes(), b',');
            let record = records.advance().unwrap();
            let (read, mut values) = (plain_whole(&record, 1), [-1.0; 3]);
            let count = short_wholes(&record, &[2, 1, 2], &mut values);
            let expected = if count == 1 { [9.0, -1.0, -1.0] } else { [9.0, read.unwrap() as f64, 9.0] };
            prop_assert_eq!(values, expected);
            let digits = digits.strip_suffix(".000000").or(digits.strip_suffix(".0")).filter(|_| form % 2 == 0).unwrap_or(&digits);
            prop_assert_eq!(read, digits.parse().ok().filter(|_| digits.len() <= LONGEST));
        }
    }
}
