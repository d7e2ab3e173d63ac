//! Values in the unit that suits their size, for a person: `4.16 s`, and not `4158756678.00 ns`.

use rpc_plugin_api::values::{Unit, UnitKind, Value};

const TIMES: &[(&str, f64)] = &[("ns", 1e-9), ("µs", 1e-6), ("ms", 1e-3), ("s", 1.0)];
const PREFIXES: &[(&str, f64)] = &[("", 1.0), ("k", 1e3), ("M", 1e6), ("G", 1e9), ("T", 1e12), ("P", 1e15)];
/// Sizes of LDS and of caches are known by their exact numbers.
const LEAST_SCALED_BYTES: f64 = 1e6;

/// The unit in which `size` is from 1 to 1000, and what a value is multiplied by to be in it.
pub fn suiting(unit: &Unit, size: f64) -> Option<(Unit, f64)> {
    let (factor, end) = (unit.factor()?, unit.label.find([' ', '/']).unwrap_or(unit.label.len()));
    let (word, rest) = unit.label.split_at(end);
    let in_base = size.abs() * factor;
    let (steps, base) = match unit.kind {
        _ if size == 0.0 => return None,
        UnitKind::Time => (TIMES, ""),
        UnitKind::Bytes if in_base < LEAST_SCALED_BYTES => return None,
        UnitKind::Bytes | UnitKind::Bandwidth => (PREFIXES, "B"),
        UnitKind::Rate => (PREFIXES, if factor == 1.0 { word } else { word.get(1..)? }),
        _ => return None,
    };
    let (prefix, step) = steps.iter().rfind(|(_, step)| in_base >= 0.9995 * step).unwrap_or(&steps[0]);
    Some((Unit::new(unit.kind, format!("{prefix}{base}{rest}")), factor / step))
}

/// Whether `text`, which was made of `number`, wrongly reads as zero.
pub fn rounds_to_zero(number: f64, text: &str) -> bool {
    number != 0.0 && !text.bytes().any(|digit| matches!(digit, b'1'..=b'9'))
}

/// With an exponent where `decimals` would make a small number look like zero, or the digits have no end.
pub fn decimal(number: f64, decimals: usize) -> String {
    // Adding zero turns -0 into 0.
    let text = format!("{:.decimals$}", number + 0.0);
    if rounds_to_zero(number, &text) || number.abs() >= 1e18 {
        format!("{number:.*e}", decimals.clamp(1, 6))
    } else {
        text
    }
}

/// Three digits and a unit. A count or a timestamp keeps all its digits.
pub fn quantity(value: &Value, unit: &Unit) -> Option<String> {
    let &Value::Number(number) = value else { return value.as_number().map(|whole| format!("{whole} {}", unit.label)) };
    let (unit, factor) = suiting(unit, number).unwrap_or((unit.clone(), 1.0));
    let scaled = number * factor;
    let decimals = match scaled.abs() {
        0.0 | 99.95.. => 0,
        9.995.. => 1,
        _ => 2,
    };
    Some(format!("{} {}", decimal(scaled, decimals), unit.label))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_gets_three_digits_and_the_unit_that_suits_it() {
        for (number, kind, label, text) in [
            (4_158_756_678.0, UnitKind::Time, "ns", "4.16 s"),
            (999_900.0, UnitKind::Time, "ns", "1.00 ms"),
            (0.0, UnitKind::Time, "ns", "0 ns"),
            (317_301.2, UnitKind::Rate, "GFLOP/s", "317 TFLOP/s"),
            (0.0123, UnitKind::Bandwidth, "GB/s", "12.3 MB/s"),
            (65_536.0, UnitKind::Bytes, "Bytes", "65536 Bytes"),
            (2.5e9, UnitKind::Bytes, "Bytes per kernel", "2.50 GB per kernel"),
        ] {
            assert_eq!(quantity(&Value::Number(number), &Unit::new(kind, label)).unwrap(), text);
        }
    }
}
