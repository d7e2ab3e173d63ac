//! Times and lists as they stand in a finding's sentences.

use rpc_plugin_api::values::{Cell, Unit, UnitKind, Value};
use rpc_plugin_api::views::Evidence;
use rpc_quantities::{quantity, suiting};

fn nanosecond() -> Unit {
    Unit::new(UnitKind::Time, "ns")
}

/// With three digits, as in `39.4 ms`.
pub fn time(nanoseconds: f64) -> String {
    quantity(&Value::Number(nanoseconds), &nanosecond()).unwrap_or_default()
}

pub fn time_evidence(label: impl Into<String>, nanoseconds: f64) -> Evidence {
    let (unit, factor) = suiting(&nanosecond(), nanoseconds).unwrap_or((nanosecond(), 1.0));
    Evidence::new(label, Cell::number(nanoseconds * factor), Some(unit))
}

/// `a, b and c`
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_has_three_digits_in_the_unit_that_suits_it() {
        let texts = [0.0, 950.0, 5_432.0, 39_440_000.0, 999_700.0, 4.159e9, 3.6e12].map(time);
        assert_eq!(texts, ["0 ns", "950 ns", "5.43 µs", "39.4 ms", "1.00 ms", "4.16 s", "3600 s"]);
    }
}
