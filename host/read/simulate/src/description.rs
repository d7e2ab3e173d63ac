//! Reads a description's YAML, and lays it over the built-in model of a GPU.

use std::num::{NonZeroU32, NonZeroU64};

use indexmap::IndexMap;
use rpc_metrics::formula::parse;
use rpc_model::{InputError, Machine, Shape, listed, printable};
use serde::Deserialize;

use crate::host::Host;
use crate::scope::{Formula, Scope};

const MODEL: &str = include_str!("../data/mi300x.yaml");
const MOST_INSTANCES: f64 = 1024.0;

pub struct Description {
    pub seed: u64,
    pub machine: Machine,
    pub lets: Vec<Formula>,
    pub duration_ns: Formula,
    pub counters: Vec<Formula>,
    pub instances: Instances,
    pub kernels: Vec<Kernel>,
    pub host: Option<Host>,
}

/// The counters that have a value for each instance of a unit, such as each channel of a cache.
pub struct Instances {
    pub count: u32,
    pub weight: Formula,
    /// The `let`s that are divided among the instances by weight.
    pub shared_out: Vec<String>,
    pub counters: Vec<Formula>,
}

pub struct Kernel {
    pub name: String,
    pub launches: u32,
    pub shape: Shape,
    /// All of the model's, in its order, with this kernel's values in place of the defaults.
    pub parameters: Vec<Formula>,
}

type Texts = IndexMap<String, String>;

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct File {
    seed: u64,
    machine: Texts,
    parameters: Texts,
    #[serde(rename = "let")]
    lets: Texts,
    duration_ns: Option<String>,
    counters: Texts,
    zero: Vec<String>,
    instances: Option<InstancesEntry>,
    kernels: Vec<KernelEntry>,
    host: Option<Host>,
}

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields)]
struct InstancesEntry {
    count: String,
    weight: String,
    shared_out: Vec<String>,
    counters: Texts,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct KernelEntry {
    name: String,
    launches: Option<u32>,
    shape: ShapeEntry,
    #[serde(default)]
    parameters: Texts,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ShapeEntry {
    grid_size: NonZeroU64,
    workgroup_size: NonZeroU32,
    lds_bytes: Option<u32>,
    scratch_bytes: Option<u32>,
    arch_vgprs: Option<u32>,
    accum_vgprs: Option<u32>,
    sgprs: Option<u32>,
}

impl Description {
    pub fn parse(text: &str) -> Result<Self, InputError> {
        rpc_text::check_yaml_nesting(text).map_err(|error| InputError::new(error.to_string(), "Close them."))?;
        // Only the untyped form notices a repeated key.
        read::<serde_yaml::Value>(text)?;
        let (model, own) = (read::<File>(MODEL)?, read::<File>(text)?);

        let mut machine = Machine::default();
        model.machine.iter().chain(&own.machine).for_each(|(name, text)| machine.set(name, text));
        let mut instances = own.instances.or(model.instances).unwrap_or_default();
        let zeros = |names: Vec<String>| names.into_iter().map(|name| (name, "0".to_owned()));
        let own_counters: Texts = zeros(own.zero).chain(own.counters).collect();
        instances.counters.retain(|name, _| !own_counters.contains_key(name));
        let mut counters: Texts = model.counters.into_iter().chain(zeros(model.zero)).chain(own_counters).collect();
        counters.retain(|name, _| !instances.counters.contains_key(name));
        let defaults: Texts = model.parameters.into_iter().chain(own.parameters).collect();

        Ok(Self {
            seed: own.seed,
            host: own.host,
            lets: formulas(&model.lets.into_iter().chain(own.lets).collect())?,
            duration_ns: formula("duration_ns", &own.duration_ns.or(model.duration_ns).unwrap_or_default())?,
            counters: formulas(&counters)?,
            instances: instances.checked(&machine)?,
            kernels: own.kernels.into_iter().map(|kernel| kernel.checked(&defaults)).collect::<Result<_, _>>()?,
            machine,
        })
    }
}

impl InstancesEntry {
    fn checked(self, machine: &Machine) -> Result<Instances, InputError> {
        let count = formula("instances.count", &self.count)?;
        match Scope::new(machine, Shape::default()).count(&count)? {
            count @ 1.0..=MOST_INSTANCES => Ok(Instances {
                count: count as u32,
                weight: formula("instances.weight", &self.weight)?,
                shared_out: self.shared_out,
                counters: formulas(&self.counters)?,
            }),
            other => {
                Err(InputError::new(format!("it is {other}"), format!("Give 1 to {MOST_INSTANCES}.")).at(count.name))
            }
        }
    }
}

impl KernelEntry {
    fn checked(self, defaults: &Texts) -> Result<Kernel, InputError> {
        if let Some(unknown) = self.parameters.keys().find(|name| !defaults.contains_key(*name)) {
            let cause = format!("unknown parameter `{}`", printable(unknown));
            let remedy = format!("Use one of {}.", listed(defaults.keys(), 40));
            return Err(InputError::new(cause, remedy).at(format!("kernel `{}`", printable(&self.name))));
        }
        let shape = Shape {
            grid_size: Some(self.shape.grid_size.get()),
            workgroup_size: Some(self.shape.workgroup_size.get()),
            lds_bytes: self.shape.lds_bytes.or(Some(0)),
            scratch_bytes: self.shape.scratch_bytes.or(Some(0)),
            arch_vgprs: self.shape.arch_vgprs.or(Some(0)),
            accum_vgprs: self.shape.accum_vgprs.or(Some(0)),
            sgprs: self.shape.sgprs.or(Some(0)),
        };
        let parameters = formulas(&defaults.clone().into_iter().chain(self.parameters).collect())?;
        Ok(Kernel { name: self.name, launches: self.launches.unwrap_or(1), shape, parameters })
    }
}

fn read<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, InputError> {
    serde_yaml::from_str(text).map_err(|error| {
        InputError::new(error.to_string(), "Correct it; docs/reference/simulation.md describes the format.")
    })
}

fn formula(name: &str, text: &str) -> Result<Formula, InputError> {
    let name = name.to_owned();
    match parse(text) {
        Ok(expr) => Ok(Formula { name, expr }),
        Err(error) => {
            let place = format!("{}, character {}", printable(&name), error.position);
            Err(InputError::new(error.cause, "Correct the formula.").at(place))
        }
    }
}

fn formulas(texts: &Texts) -> Result<Vec<Formula>, InputError> {
    texts.iter().map(|(name, text)| formula(name, text)).collect()
}
