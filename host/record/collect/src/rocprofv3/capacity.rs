//! Keeps a pass within what an old `rocprofv3` can hold for one dispatch.
//!
//! It has a fixed array for the records, one for each hardware instance. It drops those beyond its end, and writes the
//! sum of the rest as if it were the whole.

use std::collections::BTreeMap;

use rpc_tool_protocol::{Counter, CounterSet, SdkVersion};

pub(super) struct Capacity {
    limit: u64,
    /// How many records each counter gives.
    records: BTreeMap<String, u64>,
}

impl Capacity {
    /// `list` is the output of `rocprofv3 -L`. From ROCm 6.4 on there is no limit.
    pub fn of(sdk: SdkVersion, list: &str) -> Option<Self> {
        let limit = match (sdk.major, sdk.minor) {
            (0, ..=4) => 256,
            (0, 5) => 512,
            _ => return None,
        };
        let (mut records, mut name) = (BTreeMap::<String, u64>::new(), "");
        for line in list.lines() {
            if line.starts_with("gpu-agent") {
                name = line.split_whitespace().last().unwrap_or_default();
            } else if let Some(dimensions) = line.strip_prefix("Dimensions:") {
                let most = records.entry(name.to_owned()).or_default();
                *most = dimensions.split_whitespace().filter_map(extent).fold(1, u64::saturating_mul).max(*most);
            }
        }
        Some(Self { limit, records })
    }

    /// The name to ask for: the SDK's own sum where it has one, since that is a single record.
    pub fn cheapest_name(&self, counter: &str) -> String {
        let sum = format!("{counter}_sum");
        if self.records.contains_key(&sum) { sum } else { counter.to_owned() }
    }

    fn cost(&self, counter: &str) -> u64 {
        self.records.get(&self.cheapest_name(counter)).copied().unwrap_or(1)
    }

    pub fn holds(&self, counter: &str) -> bool {
        self.cost(counter) <= self.limit
    }

    /// Splits a pass that has too many records. Each part that has room keeps the pass's cycle counter.
    pub fn split(&self, pass: CounterSet, cycle_counter: Option<&str>) -> Vec<CounterSet> {
        let (cycles, others): (Vec<Counter>, Vec<Counter>) =
            pass.counters.into_iter().partition(|counter| Some(counter.name.as_str()) == cycle_counter);
        let fits = |part: &[Counter], more: &Counter| {
            part.iter().chain([more]).map(|counter| self.cost(&counter.name)).sum::<u64>() <= self.limit
        };
        let mut parts = vec![cycles.clone()];
        for counter in others {
            match parts.iter_mut().find(|part| fits(part, &counter)) {
                Some(part) => part.push(counter),
                None if fits(&cycles, &counter) => parts.push([&cycles[..], &[counter]].concat()),
                None => parts.push(vec![counter]),
            }
        }
        parts.into_iter().map(|counters| CounterSet { counters }).collect()
    }
}

/// 8 for `DIMENSION_XCC[0:7]`.
fn extent(dimension: &str) -> Option<u64> {
    dimension.strip_suffix(']')?.rsplit_once(':')?.1.parse::<u64>().ok()?.checked_add(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_is_split_where_its_records_exceed_the_limit() {
        let entry = |name, extents| format!("gpu-agent2:\t{name}\nDescription:\tA: b\nDimensions:\t{extents}\n\n");
        let (per_engine, per_cu) = ("DIMENSION_XCC[0:7]\tDIMENSION_SHADER_ENGINE[0:14]", "DIMENSION_INSTANCE[0:319]");
        let list = [
            entry("CYCLES", "DIMENSION_XCC[0:7]"),
            entry("A", per_engine),
            entry("B", per_engine),
            entry("C", per_engine),
            entry("T", per_cu),
            entry("T_sum", "DIMENSION_INSTANCE[0:0]"),
            entry("U", per_cu),
        ];
        let capacity = |minor| Capacity::of(SdkVersion { major: 0, minor, patch: 0 }, &list.concat());
        let counters = ["A", "B", "C", "CYCLES", "T"].map(|name| Counter { name: name.into(), per_instance: false });
        let split = |minor| -> Vec<String> {
            let parts = capacity(minor).unwrap().split(CounterSet { counters: counters.to_vec() }, Some("CYCLES"));
            parts.iter().map(|part| part.counters.iter().map(|it| format!("{} ", it.name)).collect()).collect()
        };
        // 8 + 120 + 120 + 1 records are the most that fit 256.
        assert_eq!(split(4), ["CYCLES A B T ", "CYCLES C "]);
        assert_eq!(split(5), ["CYCLES A B C T "]);
        assert_eq!(["T", "U"].map(|name| capacity(4).unwrap().holds(name)), [true, false]);
        assert!(capacity(6).is_none());
    }
}
