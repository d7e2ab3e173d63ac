//! Times and lists as they stand in a finding's sentences.

use rpc_plugin_api::values::{Cell, Unit, UnitKind};
use rpc_plugin_api::views::Evidence;

fn scaled(nanoseconds: f64) -> (f64, &'static str) {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    // What would round to 1000 takes the next unit.
    let (size, unit) = units.into_iter().find(|(size, _)| nanoseconds.abs() >= 0.9995 * size).unwrap_or((1.0, "ns"));
    (nanoseconds / size, unit)
}

/// With three digits, as in `39.4 ms`.
pub fn time(nanoseconds: f64) -> String {
    let (number, unit) = scaled(nanoseconds);
    let decimals = match number.abs() {
        _ if unit == "ns" => 0,
        99.95.. => 0,
        9.995.. => 1,
        _ => 2,
    };
    format!("{number:.decimals$} {unit}")
}

pub fn time_evidence(label: impl Into<String>, nanoseconds: f64) -> Evidence {
    let (number, unit) = scaled(nanoseconds);
    Evidence::new(label, Cell::number(number), Some(Unit::new(UnitKind::Time, unit)))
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
