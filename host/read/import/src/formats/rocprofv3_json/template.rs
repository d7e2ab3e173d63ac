//! Reads the samples of rocprofv3's JSON without the JSON parser.
//!
//! It is kept because it is over ten times as fast as the parser. On 300,000 stochastic samples of
//! `tests/bench/pc_samples.py`, the whole analysis takes 0.36 s of CPU time with it, and 3.9 s without.
//!
//! A sample is a kilobyte of JSON with nine values that matter, and all samples of a file are laid out alike. So the
//! first, once the JSON parser has accepted it, is a template: another fits if it differs only in digits and in the
//! wanted values. That is checked sixteen bytes at a time.

use std::ops::Range;

use memchr::memmem;
use rpc_model::SamplingMethod;
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use wide::u8x16;

use crate::samples::Place;

/// A host-trap sample has the first five. The last two are texts.
const KEYS: [&str; 9] = [
    "inst_index",
    "code_object_id",
    "code_object_offset",
    "dispatch_id",
    "exec_mask",
    "wave_issued",
    "wave_cnt",
    "inst_type",
    "stall_reason",
];
const HOST_TRAP_KEYS: usize = 5;
const NUMBERS: usize = 7;
const LANES: usize = 16;

pub struct Template {
    /// Each wanted value, by its position in [`KEYS`], with the text before it.
    steps: Vec<(Skeleton, usize)>,
    /// Up to the comma after the sample.
    ending: Skeleton,
    /// Up to the end of the first key.
    opening: Vec<u8>,
    lines: usize,
}

pub struct Record {
    pub place: Place,
    pub dispatch: u64,
    pub mask: u64,
    pub waves: u64,
    /// Its instruction's position in the file's strings, or one that no file has.
    pub string: u64,
    /// A position in [`Batch::states`].
    pub state: Option<u32>,
}

pub struct State {
    pub issued: bool,
    pub kind: String,
    pub reason: String,
}

/// The samples at the start of a text, and how much of it they took.
#[derive(Default)]
pub struct Batch {
    pub records: Vec<Record>,
    pub states: Vec<State>,
    pub bytes: usize,
    pub lines: usize,
}

#[derive(Default)]
struct Values<'a> {
    numbers: [u64; NUMBERS],
    texts: [&'a [u8]; KEYS.len() - NUMBERS],
    length: usize,
}

impl Template {
    /// From the first element of an array, if another follows it and its values are spelled plainly.
    pub fn of<Entry: DeserializeOwned>(text: &[u8], method: SamplingMethod) -> Option<Self> {
        let text = &text[blanks(text)..];
        let mut entries = serde_json::Deserializer::from_slice(text).into_iter::<Entry>();
        entries.next()?.ok()?;
        let comma = entries.byte_offset() + blanks(&text[entries.byte_offset()..]);
        let first = text.get(..=comma).filter(|first| first.starts_with(b"{") && first.ends_with(b","))?;

        let wanted = if method == SamplingMethod::HostTrap { HOST_TRAP_KEYS } else { KEYS.len() };
        let mut values = (0..wanted).map(|key| Some((value_of(first, key)?, key))).collect::<Option<Vec<_>>>()?;
        values.sort_by_key(|(value, _)| value.start);
        let (mut steps, mut end) = (Vec::new(), 0);
        for (value, key) in values {
            steps.push((Skeleton::new(first.get(end..value.start)?), key));
            end = value.end;
        }
        let opening = first[..=memchr::memchr_iter(b'"', first).nth(1)?].to_vec();
        Some(Self { steps, ending: Skeleton::new(&first[end..]), opening, lines: lines(first) })
    }

    /// Where the last sample in a text may start.
    pub fn last_start(&self, text: &[u8]) -> Option<usize> {
        memmem::rfind(text, &self.opening)
    }

    /// Reads samples for as long as they fit.
    pub fn read(&self, text: &[u8]) -> Batch {
        let (mut batch, mut known) = (Batch::default(), FxHashMap::default());
        loop {
            let blank = &text[batch.bytes..][..blanks(&text[batch.bytes..])];
            (batch.bytes, batch.lines) = (batch.bytes + blank.len(), batch.lines + lines(blank));
            let Some(Values { numbers, texts, length }) = self.values(&text[batch.bytes..]) else { return batch };
            let [string, code_object, offset, dispatch, mask, issued, waves] = numbers;
            let state = (self.steps.len() > HOST_TRAP_KEYS).then(|| {
                *known.entry((issued != 0, texts)).or_insert_with(|| {
                    let [kind, reason] = texts.map(|text| String::from_utf8_lossy(text).into_owned());
                    batch.states.push(State { issued: issued != 0, kind, reason });
                    batch.states.len() as u32 - 1
                })
            });
            batch.records.push(Record { place: Place { code_object, offset }, dispatch, mask, waves, string, state });
            (batch.bytes, batch.lines) = (batch.bytes + length, batch.lines + self.lines);
        }
    }

    #[inline]
    fn values<'a>(&self, text: &'a [u8]) -> Option<Values<'a>> {
        let (mut values, mut at) = (Values::default(), 0);
        for (before, key) in &self.steps {
            at += before.length_in(&text[at..])?;
            let rest = &text[at..];
            at += match key.checked_sub(NUMBERS) {
                Some(position) => {
                    values.texts[position] = &rest[..memchr::memchr3(b'"', b'\\', b'\n', rest)?];
                    values.texts[position].len()
                }
                None if *key == 0 && rest.starts_with(b"-1") => {
                    values.numbers[0] = u64::MAX;
                    2
                }
                None => {
                    let (number, length) = whole_number(rest)?;
                    values.numbers[*key] = number;
                    length
                }
            };
        }
        values.length = at + self.ending.length_in(&text[at..])?;
        Some(values)
    }
}

/// Where the value of a key stands, without quotes. None unless the key occurs once.
fn value_of(sample: &[u8], key: usize) -> Option<Range<usize>> {
    let quoted = format!("\"{}\"", KEYS[key]);
    let mut found = memmem::find_iter(sample, quoted.as_bytes());
    let after = found.next().filter(|_| found.next().is_none())? + quoted.len();
    let colon = Some(after + blanks(&sample[after..])).filter(|&at| sample.get(at) == Some(&b':'))?;
    let start = colon + 1 + blanks(&sample[colon + 1..]);
    let rest = &sample[start..];
    if key >= NUMBERS {
        return Some(start + 1..start + 1 + memchr::memchr(b'"', rest.strip_prefix(b"\"")?)?);
    }
    let length = if key == 0 && rest.starts_with(b"-1") { 2 } else { whole_number(rest)?.1 };
    b",} \t\r\n".contains(rest.get(length)?).then_some(start..start + length)
}

/// The text between two wanted values. It ends in something other than a digit.
struct Skeleton {
    padded: Vec<u8>,
}

impl Skeleton {
    fn new(text: &[u8]) -> Self {
        Self { padded: [text, &[0; LANES]].concat() }
    }

    /// How many bytes it takes at the start of `text`, where its numbers may be others.
    #[inline]
    fn length_in(&self, text: &[u8]) -> Option<usize> {
        let (length, mut in_text, mut own) = (self.padded.len() - LANES, 0, 0);
        loop {
            let (found, expected) = (lanes(&text[in_text..]), lanes(&self.padded[own..]));
            let unlike = !(found.simd_eq(expected) | (digit_lanes(found) & digit_lanes(expected))).to_bitmask();
            let alike = unlike.trailing_zeros() as usize;
            if own + alike >= length {
                return Some(in_text + length - own);
            } else if alike == LANES {
                // A constant step lets the processor run ahead.
                (in_text, own) = (in_text + LANES, own + LANES);
                continue;
            }
            (in_text, own) = (in_text + alike, own + alike);
            let longer = (digits(&text[in_text..]), digits(&self.padded[own..]));
            if longer == (0, 0) || !self.padded[..own].last()?.is_ascii_digit() {
                return None;
            }
            (in_text, own) = (in_text + longer.0, own + longer.1);
        }
    }
}

#[inline]
fn lanes(text: &[u8]) -> u8x16 {
    u8x16::from_array(text.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; LANES];
        padded[..text.len()].copy_from_slice(text);
        padded
    }))
}

#[inline]
fn digit_lanes(bytes: u8x16) -> u8x16 {
    let values = bytes - u8x16::splat(b'0');
    values.min(u8x16::splat(9)).simd_eq(values)
}

#[inline]
fn digits(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

/// The number at the start of a text, and its length.
#[inline]
fn whole_number(text: &[u8]) -> Option<(u64, usize)> {
    let (last, others) = text[..digits(text)].split_last().filter(|(_, others)| others.len() < 20)?;
    let tens = others.iter().fold(0, |number, digit| number * 10 + u64::from(digit - b'0'));
    Some((tens.checked_mul(10)?.checked_add(u64::from(last - b'0'))?, others.len() + 1))
}

fn blanks(text: &[u8]) -> usize {
    text.iter().take_while(|byte| b" \t\r\n".contains(byte)).count()
}

fn lines(text: &[u8]) -> usize {
    text.split(|&byte| byte == b'\n').count() - 1
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST: &str = r#"{"record":{"hw":{"simd":1},"pc":{"code_object_id":2,"code_object_offset":64},"exec_mask":7,"timestamp":1234,"dispatch_id":3},"inst_index":0},"#;

    fn offsets_after_first(from: &str, to: &str) -> Vec<u64> {
        let text = format!("{FIRST}\n {}{FIRST}", FIRST.replace(from, to));
        let template = Template::of::<serde::de::IgnoredAny>(text.as_bytes(), SamplingMethod::HostTrap).unwrap();
        template.read(text.as_bytes()).records.iter().skip(1).map(|record| record.place.offset).collect()
    }

    #[test]
    fn a_sample_fits_whatever_the_lengths_of_its_numbers() {
        assert_eq!(offsets_after_first(":64", ":18446744073709551615"), [u64::MAX, 64]);
        for (from, to) in [("1234", "1"), ("1234", "12345678901234567890123"), (":1}", ":15}"), (":0}", ":-1}")] {
            assert_eq!(offsets_after_first(from, to), [64, 64], "{to}");
        }
    }

    #[test]
    fn reading_stops_at_a_sample_that_differs_in_anything_else() {
        let changes =
            [(":64", ":6.4"), (":64", ":18446744073709551616"), ("1234", ""), ("simd", "sim"), (":64", ":-1")];
        for (from, to) in changes.into_iter().chain([(r#","dispatch_id":3"#, ""), (":0},", ":0}]")]) {
            assert_eq!(offsets_after_first(from, to), [0; 0], "{to}");
        }
    }
}
