//! Works out the duration and the counters of one launch.

use rpc_model::{CounterName, InputError, printable};

use crate::description::{Description, Instances, Kernel};
use crate::noise::Noise;
use crate::scope::Scope;

const NOISE: &str = "noise";
const INSTANCE: &str = "instance";

pub struct Launched {
    pub duration_ns: f64,
    /// In the order of [`counter_names`].
    pub counters: Vec<f64>,
}

/// The plain counters, then the counters of each instance in turn, then their totals.
pub fn counter_names(description: &Description) -> Vec<CounterName> {
    let instances = &description.instances;
    let plain = description.counters.iter().map(|counter| (counter, None));
    let indices = (0..instances.count).map(Some).chain([None]);
    let spread = indices.flat_map(|index| instances.counters.iter().map(move |counter| (counter, index)));
    plain.chain(spread).map(|(counter, instance)| CounterName { base: counter.name.clone(), instance }).collect()
}

pub fn simulate(description: &Description, kernel: &Kernel, noise: &mut Noise) -> Result<Launched, InputError> {
    evaluate(description, kernel, noise).map_err(|mut error| {
        let within = error.place.take().map(|place| format!(", {place}")).unwrap_or_default();
        error.at(format!("kernel `{}`{within}", printable(&kernel.name)))
    })
}

fn evaluate(description: &Description, kernel: &Kernel, noise: &mut Noise) -> Result<Launched, InputError> {
    let mut scope = Scope::new(&description.machine, kernel.shape);
    scope.set(NOISE, noise.draw());
    for formula in kernel.parameters.iter().chain(&description.lets) {
        scope.define(formula)?;
    }
    let duration_ns = scope.count(&description.duration_ns)?;
    let mut counters = description.counters.iter().map(|counter| scope.count(counter)).collect::<Result<_, _>>()?;
    spread(&description.instances, &mut scope, noise, &mut counters)?;
    Ok(Launched { duration_ns, counters })
}

fn spread<'a>(
    instances: &'a Instances,
    scope: &mut Scope<'a>,
    noise: &mut Noise,
    counters: &mut Vec<f64>,
) -> Result<(), InputError> {
    let wholes = instances.shared_out.iter().map(|name| scope.get(name)).collect::<Result<Vec<_>, _>>()?;
    // Cutting each whole at the running sums of the weights gives whole shares that add up to it exactly.
    let (mut cuts, mut total_weight) = (vec![0.0], 0.0);
    for index in 0..instances.count {
        scope.set(INSTANCE, f64::from(index));
        scope.set(NOISE, noise.draw());
        total_weight += scope.define(&instances.weight)?;
        cuts.push(total_weight);
    }
    if total_weight <= 0.0 || !cuts.is_sorted() {
        return Err(InputError::new("a weight is negative, or all are 0", "Make them positive.").at("weight"));
    }

    let mut totals = vec![0.0; instances.counters.len()];
    for (index, cut) in cuts.windows(2).enumerate() {
        scope.set(INSTANCE, index as f64);
        scope.set(NOISE, noise.draw());
        for (name, whole) in instances.shared_out.iter().zip(&wholes) {
            let up_to = |weight: f64| (whole * (weight / total_weight)).round();
            scope.set(name, up_to(cut[1]) - up_to(cut[0]));
        }
        for (counter, total) in instances.counters.iter().zip(&mut totals) {
            let value = scope.count(counter)?;
            counters.push(value);
            *total += value;
        }
    }
    counters.extend(totals);
    Ok(())
}
