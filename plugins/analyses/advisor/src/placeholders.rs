//! Fills the `{metric}` placeholders of a rule's texts.

use rpc_plugin_api::values::{Unit, UnitKind};

/// Whole from 10 on, and with at most two decimals below that.
pub fn brief(number: f64) -> String {
    let decimals = match number.abs() {
        ..1.0 => 100,
        ..10.0 => 10,
        _ => 1,
    };
    let scaled = (number.abs() * decimals as f64).round() as u64;
    let sign = if number < 0.0 && scaled > 0 { "-" } else { "" };
    let fraction = format!(".{:02}", scaled % decimals * (100 / decimals));
    format!("{sign}{}{}", scaled / decimals, fraction.trim_end_matches('0').trim_end_matches('.'))
}

/// Replaces each `{metric}` by its value, with its unit unless the text goes on with that.
pub fn fill<'a>(text: &str, value_of: impl Fn(&str) -> Option<(f64, Option<&'a Unit>)>) -> String {
    let mut pieces = text.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let Some((metric, rest)) = piece.split_once('}') else {
            filled.extend(["{", piece]);
            continue;
        };
        match value_of(metric) {
            Some((number, unit)) => {
                filled += &brief(number);
                filled.extend(unit.and_then(|unit| suffix(unit, rest)));
            }
            None => filled += "N/A",
        }
        filled += rest;
    }
    filled
}

/// A count or a ratio has none, since the sentence says what is counted.
fn suffix(unit: &Unit, rest: &str) -> Option<String> {
    let name = match unit.kind {
        UnitKind::Count | UnitKind::Ratio => return None,
        UnitKind::Bytes | UnitKind::Cycles => unit.label.split(" per ").next()?,
        _ => &unit.label,
    };
    let goes_on_with = |word: &str| rest.trim_start().to_lowercase().starts_with(&word.to_lowercase());
    match name {
        _ if goes_on_with(name) || goes_on_with("%") => None,
        _ if unit.kind == UnitKind::Percent => Some("%".to_owned()),
        "Bytes" | "Cycles" => Some(format!(" {}", name.to_lowercase())),
        _ => Some(format!(" {name}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_has_its_unit_once() {
        for (kind, label, text, expected) in [
            (UnitKind::Bandwidth, "GB/s", "It reads at {m}", "It reads at 512 GB/s"),
            (UnitKind::Bandwidth, "GB/s", "{m} GB/s are read", "512 GB/s are read"),
            (UnitKind::Percent, "Percent", "{m} busy, {m}% or {m} percent", "512% busy, 512% or 512 percent"),
            (UnitKind::Bytes, "Bytes per Workgroup", "{m} bytes, or {m}.", "512 bytes, or 512 bytes."),
            (UnitKind::Count, "Registers", "With {m} VGPRs", "With 512 VGPRs"),
            (UnitKind::Time, "ns", "{m}, {other} and {", "512 ns, N/A and {"),
        ] {
            let unit = Unit::new(kind, label);
            assert_eq!(fill(text, |metric| (metric == "m").then_some((512.0, Some(&unit)))), expected);
        }
    }
}
