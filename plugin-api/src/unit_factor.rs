//! A unit's factor to its base unit.

use super::values::{Unit, UnitKind};

/// What a label may start with, after its prefix.
const BASES: [&str; 13] =
    ["s", "B", "Byte", "Bytes", "Hz", "FLOP", "FLOPs", "IOP", "IOPs", "OP", "OPs", "Ops", "Cycles"];
const PREFIXES: [(&str, f64); 14] = [
    ("", 1.0),
    ("n", 1e-9),
    ("u", 1e-6),
    ("µ", 1e-6),
    ("m", 1e-3),
    ("k", 1e3),
    ("M", 1e6),
    ("G", 1e9),
    ("T", 1e12),
    ("P", 1e15),
    ("Ki", (1u64 << 10) as f64),
    ("Mi", (1u64 << 20) as f64),
    ("Gi", (1u64 << 30) as f64),
    ("Ti", (1u64 << 40) as f64),
];

impl Unit {
    /// What a value is multiplied by to be in seconds, bytes, operations or hertz, per what the label says. It is 1e9
    /// for GB/s and 0.01 for a percentage. None if the label does not tell, as with `KB`, which has two meanings.
    pub fn factor(&self) -> Option<f64> {
        let first_word = self.label.split([' ', '/']).next().unwrap_or_default();
        let prefixes = || BASES.iter().filter_map(|base| first_word.strip_suffix(base));
        let known = prefixes().find_map(|prefix| PREFIXES.iter().find(|(known, _)| *known == prefix));
        match self.kind {
            UnitKind::Percent => Some(0.01),
            _ if known.is_some() => known.map(|(_, factor)| *factor),
            UnitKind::Count | UnitKind::Cycles | UnitKind::Ratio if !prefixes().any(|it| it == "K") => Some(1.0),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_gives_its_factor_or_none_and_never_a_guess() {
        for (kind, label, factor) in [
            (UnitKind::Time, "us", Some(1e-6)),
            (UnitKind::Time, "s per wave", Some(1.0)),
            (UnitKind::Ratio, "µs", Some(1e-6)),
            (UnitKind::Bandwidth, "GB/s", Some(1e9)),
            (UnitKind::Bytes, "MiB", Some(1_048_576.0)),
            (UnitKind::Bytes, "Bytes per Workgroup", Some(1.0)),
            (UnitKind::Rate, "TFLOP/s", Some(1e12)),
            (UnitKind::Frequency, "MHz", Some(1e6)),
            (UnitKind::Percent, "Percent", Some(0.01)),
            (UnitKind::Count, "Misses", Some(1.0)),
            (UnitKind::Ratio, "KB per Wave", None),
            (UnitKind::Time, "fortnights", None),
            (UnitKind::Other, "Joules", None),
        ] {
            assert_eq!(Unit { kind, label: label.into() }.factor(), factor, "{label}");
        }
    }
}
