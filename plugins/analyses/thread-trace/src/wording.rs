//! Instructions, kinds and shares as they stand in sentences and labels.

use std::collections::BTreeMap;

use rpc_sampled_code::Sources;

use crate::trace::{Role, Step, Trace};

pub fn percent(value: f64) -> String {
    if value < 9.95 { format!("{value:.1}%") } else { format!("{value:.0}%") }
}

/// Its source line, or else its address.
pub fn location(step: &Step, sources: &Sources) -> String {
    step.line.map_or_else(|| format!("{:#x}", step.address), |line| sources.label(line))
}

pub fn kind(step: &Step) -> String {
    let words = match (step.role, step.traits.kind.as_deref()) {
        (Role::Wait, _) => "Wait for memory",
        (Role::Barrier, _) => "Barrier",
        _ if step.ends_wave() => "End of the wave",
        (Role::Pause, _) => "No-op and control",
        (_, Some("MATRIX")) => "Matrix",
        (_, Some("VALU")) => "Vector ALU",
        (_, Some("FLAT" | "TEX")) => "Vector memory",
        (_, Some("SCALAR")) if !step.traits.raises.is_empty() => "Scalar memory",
        (_, Some("SCALAR")) => "Scalar ALU",
        (_, Some("BRANCH" | "JUMP")) => "Branch",
        (_, Some(other)) => other,
        (_, None) => "Unknown to the pack",
    };
    words.to_owned()
}

/// Instructions of one mnemonic and one source line.
pub struct Alike {
    pub steps: Vec<usize>,
    pub weight: f64,
}

impl Alike {
    /// The heaviest first.
    pub fn among(trace: &Trace, shares: impl IntoIterator<Item = (usize, f64)>) -> Vec<Self> {
        let mut groups = BTreeMap::new();
        for (at, weight) in shares.into_iter().filter(|(_, weight)| *weight > 0.0) {
            let step = &trace.steps[at];
            // Without lines, only the memory operations of one mnemonic have anything in common.
            let address = (step.line.is_none() && step.traits.raises.is_empty()).then_some(at);
            let group = groups.entry((step.line, step.mnemonic(), address));
            let group = group.or_insert(Self { steps: Vec::new(), weight: 0.0 });
            group.steps.push(at);
            group.weight += weight;
        }
        let mut groups = Vec::from_iter(groups.into_values());
        groups.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        groups
    }

    /// `ds_read_b128 at gemm.hip:12`, or `6 ds_read_b128 from 0x100 to 0x140`.
    pub fn name(&self, trace: &Trace, sources: &Sources) -> String {
        let (first, last) = (&trace.steps[self.steps[0]], &trace.steps[self.steps[self.steps.len() - 1]]);
        match self.steps.len() {
            count @ 2.. if first.line.is_none() => {
                format!("{count} {} from {:#x} to {:#x}", first.mnemonic(), first.address, last.address)
            }
            _ => format!("{} at {}", first.mnemonic(), location(first, sources)),
        }
    }

    /// The heaviest `most` by name, each with its share unless it has all.
    pub fn listed(groups: &[Self], most: usize, trace: &Trace, sources: &Sources) -> String {
        let whole: f64 = groups.iter().map(|group| group.weight).sum();
        let named = groups.iter().take(most).map(|group| match groups.len() {
            1 => group.name(trace, sources),
            _ => format!("{} ({})", group.name(trace, sources), percent(100.0 * group.weight / whole)),
        });
        named.collect::<Vec<_>>().join(" and ")
    }
}
