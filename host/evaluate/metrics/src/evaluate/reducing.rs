//! Makes a [`Reduction`] from a scan, and answers from one in place of a scan.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use rpc_model::InputError;

use super::columnwise::Program;
use super::graph::{Input, Node, NodeId};
use super::population::{OUTSIDE, Population};
use super::reduction::{Fingerprint, Reduction, Stratum, StratumKey};
use super::spread::{Detail, SpreadAccumulator};
use super::{Bound, EXACT_QUARTILES_UP_TO, Evaluator, scan};

/// One scan keeps at most this many values for quartiles. More kernels than that allows take several.
const VALUES_IN_A_SCAN: u64 = 32 << 20;

impl Reduction {
    /// The population that it stands for. `number_of` gives each kernel's stratum, which is below `strata`.
    pub fn population(self: &Arc<Self>, strata: usize, number_of: impl Fn(&str) -> Option<u32>) -> Population {
        // As in a scan, dispatches that were only timed give way to those with counters.
        let stands =
            |key: &StratumKey| key.counted || !self.strata.contains_key(&StratumKey { counted: true, ..key.clone() });
        let (mut parts, mut keys) = (vec![Vec::new(); strata], Vec::new());
        for key in self.strata.keys().filter(|key| stands(key)) {
            let Some(number) = number_of(&key.kernel) else { continue };
            parts[number as usize].push(keys.len() as u32);
            keys.push(key.clone());
        }
        let counterpart = |(stratum, key): (u32, &StratumKey)| {
            Some((stratum, keys.binary_search(&StratumKey { timed: !key.timed, ..key.clone() }).ok()? as u32))
        };
        Population {
            timing_counterparts: (0..).zip(&keys).filter_map(counterpart).collect(),
            stratum_of_row: Vec::new(),
            launches: keys.iter().map(|key| self.strata[key].launches).collect(),
            counted: keys.iter().map(|key| key.counted).collect(),
            voided: None,
            parts: Some(parts),
            totals: Default::default(),
            reduced: Some((self.clone(), keys)),
        }
    }
}

impl Evaluator {
    fn fingerprint_of(&self, input: Input) -> Fingerprint {
        let mut hasher = DefaultHasher::new();
        match input {
            Input::Property(property) => property.name().hash(&mut hasher),
            Input::PassDuration(pass) => self.workload.passes[pass.0 as usize].name.hash(&mut hasher),
            Input::Column(id) => {
                let column = &self.workload.counters.columns()[id.0 as usize];
                (&column.counter, &self.workload.passes[column.pass.0 as usize].name).hash(&mut hasher);
            }
        }
        hasher.finish()
    }

    fn fingerprints(&self, formulas: &[NodeId]) -> Vec<Fingerprint> {
        let mut known = rustc_hash::FxHashMap::<NodeId, Fingerprint>::default();
        for id in self.graph.reachable(formulas.iter().copied()) {
            let (node, mut hasher) = (self.graph.node(id), DefaultHasher::new());
            std::mem::discriminant(&node).hash(&mut hasher);
            match node {
                Node::Constant(bits) => bits.hash(&mut hasher),
                Node::Input(input) => self.fingerprint_of(input).hash(&mut hasher),
                Node::Unary(function, _) => function.hash(&mut hasher),
                Node::Binary(operator, ..) => operator.hash(&mut hasher),
                Node::Missing(_) | Node::If(..) => {}
            }
            node.operands().for_each(|operand| known[&operand].hash(&mut hasher));
            known.insert(id, hasher.finish());
        }
        formulas.iter().map(|formula| known[formula]).collect()
    }

    fn stratum_keys(&self, population: &Population) -> Vec<Option<StratumKey>> {
        let mut keys = vec![None; population.strata()];
        for (row, &stratum) in population.stratum_of_row.iter().enumerate().filter(|(_, it)| **it != OUTSIDE) {
            keys[stratum as usize].get_or_insert_with(|| {
                let launch = self.workload.dispatches.launch(row);
                let size = launch.shape.size();
                let size = [size.grid_size, size.workgroup_size.map(u64::from), size.lds_bytes.map(u64::from)];
                StratumKey {
                    kernel: self.workload.kernels.name(launch.kernel).to_owned(),
                    size: self.workload.multiplexed_by_shape.then_some(size),
                    timed: self.workload.dispatches.duration(row).is_some(),
                    counted: population.counted[stratum as usize],
                }
            });
        }
        keys
    }

    /// Totals every input, so that any average can be had later, and keeps the spreads of `wanted`, each with whether
    /// its quartiles are needed. The population has a stratum for each kernel.
    pub fn reduce(&self, population: &mut Population, wanted: &[(&Bound, bool)]) -> Result<Reduction, InputError> {
        let voided = &self.screening()?.voided;
        population.leave_out(voided);
        let mut by_node = BTreeMap::<NodeId, bool>::new();
        for (bound, quartiles) in wanted.iter().filter(|(bound, _)| self.always_missing(bound).is_none()) {
            *by_node.entry(bound.node).or_default() |= quartiles;
        }
        let (nodes, quartiles): (Vec<_>, Vec<_>) = by_node.into_iter().unzip();
        let details: Vec<_> =
            quartiles.iter().map(|&quartiles| Detail { extremes: true, deviation: true, quartiles }).collect();
        let columns =
            (0..self.workload.counters.columns().len() as u32).map(|id| Input::Column(rpc_model::ColumnId(id)));
        let mut inputs: Vec<_> = columns.chain(crate::formula::Property::all().map(Input::Property)).collect();
        let formulas = self.fingerprints(&nodes);

        let mut strata: Vec<_> =
            population.launches.iter().map(|&launches| Stratum { launches, ..Stratum::default() }).collect();
        let kept = |stratum: &Stratum| nodes.len() as u64 * (16 + stratum.launches.min(EXACT_QUARTILES_UP_TO as u64));
        let mut first = 0;
        while first < strata.len() {
            let sizes =
                strata[first..].iter().scan(0, |sum, stratum| Some(std::mem::replace(sum, *sum + kept(stratum))));
            let window = first..first + sizes.take_while(|before| *before < VALUES_IN_A_SCAN).count();
            let group_of = |stratum: usize| if window.contains(&stratum) { (stratum - first) as u32 } else { OUTSIDE };
            let scan = scan::Scan {
                workload: &self.workload,
                voided,
                screen: None,
                population,
                program: &Program::new(&self.graph, &nodes, &inputs),
                inputs: &inputs,
                details: &details,
                group_of_stratum: &(0..strata.len()).map(group_of).collect::<Vec<_>>(),
                groups: window.len(),
            };
            let tally = scan.run()?;
            for (input, totals) in std::mem::take(&mut inputs).into_iter().zip(tally.totals()) {
                let (input, held) = (self.fingerprint_of(input), strata.iter_mut().zip(totals));
                held.filter(|(_, total)| total.count > 0).for_each(|(it, total)| _ = it.totals.insert(input, total));
            }
            let places = formulas.iter().flat_map(|formula| window.clone().map(move |stratum| (formula, stratum)));
            for ((formula, stratum), mut spread) in places.zip(tally.spreads).filter(|(_, it)| !it.is_empty()) {
                spread.compact();
                strata[stratum].spreads.insert(*formula, spread);
            }
            first = window.end;
        }
        let keyed = self.stratum_keys(population).into_iter().zip(strata);
        Ok(Reduction {
            formulas: formulas.into_iter().zip(quartiles).collect(),
            strata: keyed.filter_map(|(key, stratum)| Some((key?, stratum))).collect(),
        })
    }

    /// What a scan would give: `inputs` are added to the population's totals, and spreads come by formula, then group.
    pub(super) fn recall(
        &self,
        population: &mut Population,
        inputs: &[Input],
        (formulas, details): (&[NodeId], &[Detail]),
        groups: &[Vec<u32>],
    ) -> Result<Vec<SpreadAccumulator>, InputError> {
        let Some((reduction, keys)) = &population.reduced else { return Ok(Vec::new()) };
        let strata: Vec<_> = keys.iter().map(|key| &reduction.strata[key]).collect();
        for &input in inputs {
            let fingerprint = self.fingerprint_of(input);
            let totals = strata.iter().map(|stratum| stratum.totals.get(&fingerprint).copied().unwrap_or_default());
            population.totals.insert(input, totals.collect());
        }
        let mut spreads = Vec::with_capacity(formulas.len() * groups.len());
        for (formula, detail) in self.fingerprints(formulas).iter().zip(details) {
            if reduction.formulas.get(formula).is_none_or(|quartiles| detail.quartiles && !quartiles) {
                let remedy = "Give --shard and the merge the same -b, -n, --specs-correction and packs.";
                let cause = "the parts lack the extremes or quartiles of a metric that is asked for";
                return Err(InputError::new(cause, remedy).in_file(&self.workload.path));
            }
            spreads.extend(groups.iter().map(|group| {
                let mut merged = SpreadAccumulator::default();
                let held = group.iter().filter_map(|&stratum| strata[stratum as usize].spreads.get(formula));
                held.for_each(|spread| merged.merge(spread.clone()));
                merged
            }));
        }
        Ok(spreads)
    }
}
