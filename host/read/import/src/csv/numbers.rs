//! Numbers in any spelling: decimal commas, thousands separators, exponents.

use rpc_model::{Nanoseconds, Timing, printable};

use super::digits::{plain_whole, short_wholes};
use super::records::unquote;
use super::{Fault, Record, Records};

const NOT_RECORDED: [&str; 7] = ["", "nan", "-nan", "na", "n/a", "none", "null"];

pub(super) fn is_recorded(text: &str) -> bool {
    !NOT_RECORDED.iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// A spreadsheet keeps 15 digits. This is the place value of the 15th, or None if the number has no more.
pub fn worth_of_15th_digit(number: u64) -> Option<u64> {
    Some(10u64.pow(number.checked_ilog10()?.checked_sub(14)?)).filter(|worth| *worth > 1)
}

/// How one file spells its numbers.
#[derive(Debug, Clone, Copy)]
pub struct Numbers {
    /// Unknown if the file shows both marks, or neither and is not an ordinary CSV file.
    decimal_mark: Option<char>,
    /// The point is only the default: nothing in the file shows that a comma would group thousands.
    assumed: bool,
}

/// A point in time, and how finely its text gives it.
#[derive(Debug, Clone, Copy)]
pub struct Timestamp {
    whole_ns: u64,
    fraction_ns: f64,
    /// The worth of its last digit, if it looks rounded.
    rounded_to_ns: u64,
}

impl Timestamp {
    /// A spreadsheet shortens numbers from here on.
    const SHORTENED_FROM: u64 = 100_000_000_000;

    #[inline]
    fn exact(whole_ns: u64) -> Self {
        // A spreadsheet keeps six digits, and another program may then spell the zeros out.
        let unit = || 10u64.pow(whole_ns.ilog10() - 5);
        let rounded =
            whole_ns.is_multiple_of(1_000_000) && whole_ns >= Self::SHORTENED_FROM && whole_ns.is_multiple_of(unit());
        Self { whole_ns, fraction_ns: 0.0, rounded_to_ns: if rounded { unit() } else { 0 } }
    }

    /// The duration is unknown unless it is positive, and rounding left it right to 1%.
    #[inline]
    pub fn until(self, end: Self) -> Timing {
        let duration = end.whole_ns.wrapping_sub(self.whole_ns) as i64 as f64 + (end.fraction_ns - self.fraction_ns);
        let known = duration > 100.0 * self.rounded_to_ns.min(end.rounded_to_ns) as f64;
        Timing { start_ns: Some(self.whole_ns), duration: known.then_some(Nanoseconds(duration)) }
    }
}

impl Numbers {
    /// Learns the decimal mark from the first records.
    pub fn of(text: &[u8], separator: u8) -> Self {
        const ORDINARY_SAMPLE: usize = 1 << 15;
        let sample = text.get(..ORDINARY_SAMPLE).filter(|_| separator == b',').unwrap_or(text);
        // The sample may end within a number.
        let in_number = |byte: &u8| byte.is_ascii_digit() || b".,".contains(byte) && *byte != separator;
        let cut = if sample.len() < ORDINARY_SAMPLE {
            0
        } else {
            sample.iter().rev().take_while(|byte| in_number(byte)).count()
        };
        let mut records = Records::new(&sample[..sample.len() - cut], separator);
        let (mut point, mut comma) = (false, false);
        while let Some(record) = records.advance() {
            for field in
                record.fields().filter(|field| field.len() < 40 && field.iter().any(|byte| b".,".contains(byte)))
            {
                if field.ends_with(b".0") && point {
                    continue;
                }
                let text = unquote(field);
                let (as_point, as_comma) = (standard(&text, '.').is_some(), standard(&text, ',').is_some());
                point |= as_point && !as_comma;
                comma |= as_comma && !as_point;
            }
        }
        let decimal_mark = match (point, comma) {
            (true, false) => Some('.'),
            (false, true) => Some(','),
            (false, false) if separator == b',' => Some('.'),
            _ => None,
        };
        Self { decimal_mark, assumed: !point && !comma }
    }

    /// A measured value, or NaN where none was recorded.
    #[inline(always)]
    pub fn real(self, record: &Record, field: usize) -> Result<f64, Fault> {
        match plain_whole(record, field) {
            Some(whole) => Ok(whole as i64 as f64),
            None => self.unusual_real(record, field),
        }
    }

    /// [`Self::real`] for many fields.
    pub fn reals(self, record: &Record, fields: &[u32], into: &mut [f64]) -> Result<(), Fault> {
        let mut done = 0;
        loop {
            done += short_wholes(record, &fields[done..], &mut into[done..]);
            let Some(&field) = fields.get(done) else { return Ok(()) };
            into[done] = self.real(record, field as usize)?;
            done += 1;
        }
    }

    fn unusual_real(self, record: &Record, field: usize) -> Result<f64, Fault> {
        let parse = |text: &[u8]| fast_float2::parse::<f64, _>(text).ok().filter(|value| value.is_finite());
        let raw = bare(record.raw(field));
        if raw.is_empty() {
            return Ok(f64::NAN);
        }
        if let Some(value) = parse(raw).filter(|_| self.decimal_mark == Some('.')) {
            return Ok(value);
        }
        let Some(text) = self.standard_text(record, field)? else { return Ok(f64::NAN) };
        parse(text.as_bytes()).ok_or_else(|| not_a("number", record, field))
    }

    /// An id, a size or a count.
    #[inline]
    pub fn whole(self, record: &Record, field: usize) -> Result<Option<u64>, Fault> {
        match plain_whole(record, field) {
            Some(whole) => Ok(Some(whole)),
            None => self.unusual_whole(record, field),
        }
    }

    fn unusual_whole(self, record: &Record, field: usize) -> Result<Option<u64>, Fault> {
        let text = record.text(field);
        if let Some(hexadecimal) = text.strip_prefix("0x").and_then(|digits| u64::from_str_radix(digits, 16).ok()) {
            return Ok(Some(hexadecimal));
        }
        // `1.024` is whole only if the point groups thousands, so that reading wins where the file leaves it open.
        let readings = ['.', ','].map(|mark| Some(exact_whole(&standard(&text, mark)?)?.0));
        if let ([Some(only), None] | [None, Some(only)], true) = (readings, self.decimal_mark.is_none() || self.assumed)
        {
            return Ok(Some(only));
        }
        let Some(text) = self.standard_text(record, field)? else { return Ok(None) };
        exact_whole(&text).map(|(whole, _)| Some(whole)).ok_or_else(|| not_a("whole number", record, field))
    }

    #[inline]
    pub fn timestamp(self, record: &Record, field: usize) -> Result<Option<Timestamp>, Fault> {
        match plain_whole(record, field) {
            Some(whole) => Ok(Some(Timestamp::exact(whole))),
            None => self.unusual_timestamp(record, field),
        }
    }

    fn unusual_timestamp(self, record: &Record, field: usize) -> Result<Option<Timestamp>, Fault> {
        let Some(text) = self.standard_text(record, field)? else { return Ok(None) };
        if let Some((whole_ns, unit)) = exact_whole(&text) {
            // A number such as 1.23E+15 was rounded. With 13 digits or more it is taken as exact, without its final
            // zeros.
            let rounded = unit > 1 && whole_ns >= Timestamp::SHORTENED_FROM && whole_ns / unit < 10u64.pow(12);
            let exact = Timestamp::exact(whole_ns);
            return Ok(Some(if rounded { Timestamp { rounded_to_ns: unit, ..exact } } else { exact }));
        }
        // A timestamp with a fraction is a mean over passes. It was printed from a double, so it is parsed as one.
        let value: f64 = text.parse().map_err(|_| not_a("number", record, field))?;
        let known = (0.0..u64::MAX as f64).contains(&value);
        Ok(known.then(|| Timestamp { whole_ns: value as u64, fraction_ns: value.fract(), rounded_to_ns: 0 }))
    }

    /// The field as Rust would spell it, or none where no value was recorded.
    pub fn standard_text(self, record: &Record, field: usize) -> Result<Option<String>, Fault> {
        let text = record.text(field);
        if !is_recorded(&text) {
            return Ok(None);
        }
        let mark = self.decimal_mark.filter(|_| !(self.assumed && text.contains(',')));
        match (standard(&text, '.'), standard(&text, ','), mark) {
            (None, None, _) => Err(not_a("number", record, field)),
            (Some(only), None, _) | (None, Some(only), _) => Ok(Some(only)),
            (Some(number), _, Some('.')) | (_, Some(number), Some(_)) => Ok(Some(number)),
            (Some(one), Some(other), None) if one == other => Ok(Some(one)),
            (Some(one), Some(other), None) => {
                Err(Fault::ambiguity(field, format!("\"{text}\" could be {one} or {other}")))
            }
        }
    }
}

fn not_a(kind: &str, record: &Record, field: usize) -> Fault {
    let cause = format!("\"{}\" is not a {kind}", printable(&record.text(field)));
    Fault::in_field(field, cause, "Correct the value, or copy the file again from its source.")
}

#[inline]
fn bare(raw: &[u8]) -> &[u8] {
    match raw {
        [b'"', inner @ .., b'"'] => inner,
        _ => raw,
    }
}

/// The number with a decimal point and no grouping, if it is well formed with this decimal mark.
fn standard(text: &str, mark: char) -> Option<String> {
    let digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (mantissa, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (whole, fraction) = mantissa.split_once(mark).unwrap_or((mantissa, ""));
    let groups: Vec<_> = whole.split([',', '.', ' ', '\'', '\u{a0}', '\u{202f}', '\u{2019}']).collect();
    let grouped = matches!(groups[0].len(), 1..=3)
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    let well_formed = (groups.len() == 1 || grouped && exponent.is_empty())
        && groups.iter().all(|group| digits(group))
        && digits(fraction)
        && whole.len() + fraction.len() > 0
        && (exponent.is_empty() || exponent[1..].parse::<i16>().is_ok());
    let (sign, point) = (if text.starts_with('-') { "-" } else { "" }, if fraction.is_empty() { "" } else { "." });
    well_formed.then(|| format!("{sign}{}{point}{fraction}{exponent}", groups.concat()))
}

/// A standard text's value if that is whole, without the rounding of a double, and the worth of its last digit.
fn exact_whole(text: &str) -> Option<(u64, u64)> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits: u128 = format!("{whole}{fraction}").parse().ok()?;
    let power = exponent.parse::<i32>().ok()? - fraction.len() as i32;
    let scale = 10u128.checked_pow(power.unsigned_abs())?;
    let (value, unit) = match power {
        0.. => (digits.checked_mul(scale)?, scale),
        _ => (digits.is_multiple_of(scale).then(|| digits / scale)?, 1),
    };
    Some((value.try_into().ok()?, unit.try_into().ok()?))
}
