//! Lays a pack's roofs over its parent's, and checks that roofs and benchmarks name only what exists.

use rpc_model::pack::Pack;
use rpc_model::pack::rooflines::{Benchmark, Roof, RoofKind};
use rpc_model::{PackFault, PackFaults};

use super::require_metric;

/// `pack` already has all else that it inherits. A roof goes with the metrics that `without` drops.
pub fn inherit(pack: &mut Pack, roofs: Vec<Roof>, faults: &mut PackFaults) {
    let defined = |name: &String| pack.metrics.iter().any(|metric| metric.name == *name);
    pack.roofs.retain(|roof| metrics_of(roof).all(defined));
    for roof in roofs {
        faults.check(&["roofline", &roof.ceiling.clone()], || place(pack, roof));
    }
    pack.benchmarks = (pack.benchmarks.iter())
        .filter(|benchmark| faults.check(&["benchmarks", &benchmark.name], || check(pack, benchmark)).is_some())
        .cloned()
        .collect();
}

fn place(pack: &mut Pack, roof: Roof) -> Result<(), PackFault> {
    metrics_of(&roof).try_for_each(|name| require_metric(&pack.metrics, name))?;
    let position_of = |ceiling: &String| pack.roofs.iter().position(|known| known.ceiling == *ceiling);
    match (position_of(&roof.ceiling), &roof.before) {
        (Some(position), _) => pack.roofs[position] = roof,
        (None, Some(next)) => {
            let known = pack.roofs.iter().map(|known| known.ceiling.as_str());
            let unknown = || PackFault::unknown("roof", next, known, "Name one that comes earlier.").under(&["before"]);
            let position = position_of(next).ok_or_else(unknown)?;
            pack.roofs.insert(position, roof);
        }
        (None, None) => pack.roofs.push(roof),
    }
    Ok(())
}

fn metrics_of(roof: &Roof) -> impl Iterator<Item = &String> {
    let indexing = if let RoofKind::Arithmetic(arithmetic) = &roof.kind { arithmetic.indexing.as_ref() } else { None };
    let own = roof.metrics.iter().flat_map(|metrics| [&metrics.amount, &metrics.rate]);
    own.chain(roof.counted.iter().map(|counted| &counted.peak)).chain(indexing)
}

fn check(pack: &Pack, benchmark: &Benchmark) -> Result<(), PackFault> {
    let Benchmark { name, source, steps, work, .. } = benchmark;
    let (fault, remedy) =
        if name.is_empty() || !name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_') {
            ("cannot name a column of roofline.csv".to_owned(), "Use letters, digits and `_`.")
        } else if *steps == 0 || !work.is_finite() || *work <= 0.0 {
            ("does no work".to_owned(), "Give `steps` and `work` above 0.")
        } else if !pack.kernel_sources.iter().any(|file| file.name == *source) {
            (format!("needs kernels/{source}, which is not there"), "Add the file, or correct `source`.")
        } else {
            return Ok(());
        };
    Err(PackFault::new(format!("benchmark `{name}` {fault}"), remedy))
}

#[cfg(test)]
mod tests {
    const PARENT: &str = "
name: parent
metrics: {m.bytes: {value: 1}, m.rate: {value: 2}}
roofline:
  F32: {title: FP32 vector, data_type: FP32, pipe: vector}
  Mem: {title: HBM, row: HBM Bandwidth, amount: m.bytes, rate: m.rate}";

    fn child(text: &str) -> Result<Vec<String>, String> {
        let parse = |text: &str| crate::parse_files(&[("pack.yaml", text)]).map(|source| source.pack);
        let pack = parse(&format!("name: child\n{text}")).and_then(|child| crate::flatten([parse(PARENT)?, child]));
        Ok(pack.map_err(|error| error.cause)?.roofs.into_iter().map(|roof| roof.name).collect())
    }

    #[test]
    fn a_roof_replaces_its_namesake_in_place_and_a_new_one_stands_where_it_says() {
        let roofs = child("roofline: {Z: {title: Last}, F32: {title: Other}, L3: {title: MALL, before: Mem}}");
        assert_eq!(roofs.unwrap(), ["Other", "MALL", "HBM", "Last"]);
    }

    #[test]
    fn a_roof_goes_with_its_metric() {
        assert_eq!(child("without: [m.rate]").unwrap(), ["FP32 vector"]);
    }

    #[test]
    fn what_is_incomplete_or_names_nothing_is_refused() {
        let benchmark =
            |rest| format!("benchmarks: {{B: {{source: a.hip, kernel: k, instruction: i, work: 2, {rest}}}}}");
        for (text, cause) in [
            ("roofline: {A: {title: A, row: A, amount: m.bytes, rate: m.q}}".into(), "unknown metric `m.q`"),
            ("roofline: {A: {title: A, before: Q}}".into(), "unknown roof `Q`"),
            ("roofline: {A: {title: A, pipe: vector}}".into(), "needs both `data_type` and `pipe`"),
            ("roofline: {A: {title: A, rate: m.rate}}".into(), "go together"),
            (benchmark("steps: 1"), "needs kernels/a.hip"),
            (benchmark("steps: 0"), "does no work"),
            (benchmark("steps: 1, resident_bytes: 5000"), "power of two"),
            (benchmark("steps: 1, resident_bytes: 4096, share_of_l2: 1"), "one kind of input"),
        ] {
            let refusal = child(&text).unwrap_err();
            assert!(refusal.contains(cause), "{refusal}");
        }
    }
}
