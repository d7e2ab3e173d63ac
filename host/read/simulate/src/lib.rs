//! Simulated workloads: the built-in example, and kernels that a user or a test describes.
//!
//! A description lists kernels by what one wavefront does. It is laid over a built-in model of a GPU, whose formulas
//! turn those parameters into every counter. Noise enters the formulas and not their results, so the counters of a
//! launch stay consistent with one another. `docs/reference/simulation.md` describes the format.

mod description;
mod host;
mod launch;
mod noise;
mod scope;
#[cfg(test)]
mod tests;

use std::io::Read;
use std::path::Path;

use rpc_import::{Importer, Scope};
use rpc_model::{
    CounterColumn, CounterTable, Dispatch, DispatchId, Dispatches, InputError, KernelNames, Launch, Nanoseconds, Pass,
    PassId, Workload,
};

use crate::description::Description;
use crate::host::Schedule;
use crate::noise::Noise;

const EXAMPLE: &str = include_str!("../data/example.simulation.yaml");
const SUFFIX: &str = ".simulation.yaml";
const LARGEST_FILE: u64 = 1 << 20;
const MOST_VALUES: usize = 1 << 25;

/// The workload of `rpc analyze --example`.
pub fn example() -> Result<Workload, InputError> {
    simulate(Path::new("example"), EXAMPLE)
}

inventory::submit! {
    Importer {
        name: "a description of simulated kernels (*.simulation.yaml)",
        scope: Scope::Marked,
        recognizes: |source| !source.is_folder && source.path.to_string_lossy().to_lowercase().ends_with(SUFFIX),
        read: |source| load(&source.path),
    }
}

fn load(path: &Path) -> Result<Workload, InputError> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes));
    let error = match read {
        Ok(length) if length as u64 <= LARGEST_FILE => return simulate(path, &rpc_text::decode_file(path, &bytes)),
        Ok(_) => InputError::new("it is larger than 1 MiB", "Describe fewer kernels."),
        Err(error) => InputError::new(format!("cannot read it: {error}"), "Name a readable file."),
    };
    Err(error.in_file(path))
}

/// The workload that `text` describes. The same text always gives the same values.
pub fn simulate(path: &Path, text: &str) -> Result<Workload, InputError> {
    Description::parse(text).and_then(|description| run(path, &description)).map_err(|error| error.in_file(path))
}

fn run(path: &Path, description: &Description) -> Result<Workload, InputError> {
    let names = launch::counter_names(description);
    let launches: usize = description.kernels.iter().map(|kernel| kernel.launches as usize).sum();
    let most = MOST_VALUES / names.len();
    if !(1..=most).contains(&launches) {
        return Err(InputError::new(format!("it has {launches} launches"), format!("Describe from 1 to {most}.")));
    }

    let (mut kernels, mut dispatches) = (KernelNames::default(), Dispatches::default());
    let mut columns = vec![Vec::with_capacity(launches); names.len()];
    let (mut noise, mut schedule) = (Noise::new(description.seed), Schedule::new(description.host));
    // The kernels take turns, as in the loop of an application.
    let rounds = description.kernels.iter().map(|kernel| kernel.launches).max().unwrap_or(0);
    let turns = (0..rounds).flat_map(|round| {
        description.kernels.iter().filter(move |kernel| round < kernel.launches).map(move |kernel| (round, kernel))
    });
    for (id, (round, kernel)) in (1..).zip(turns) {
        let launched = launch::simulate(description, kernel, &mut noise)?;
        columns.iter_mut().zip(launched.counters).for_each(|(column, value)| column.push(value));
        let (name, shape) = (kernels.intern(&kernel.name), kernel.shape);
        dispatches.push(Dispatch {
            id: DispatchId(id),
            launch: Launch { kernel: name, gpu: Some(0), shape, ..Launch::default() },
            start_ns: Some(schedule.launch(round, launched.duration_ns)),
            duration: Some(Nanoseconds(launched.duration_ns)),
            counted: true,
        });
    }

    let mut counters = CounterTable::new(launches);
    for (counter, values) in names.into_iter().zip(columns) {
        counters.push(CounterColumn { counter, pass: PassId(0) }, values);
    }
    Ok(Workload {
        simulated: true,
        machine: description.machine.clone(),
        passes: vec![Pass { name: "simulation".to_owned(), durations_ns: Vec::new() }],
        counters: Box::new(counters),
        timelines: vec![schedule.finish()],
        ..Workload::new(path, "simulation", kernels, dispatches)
    })
}
