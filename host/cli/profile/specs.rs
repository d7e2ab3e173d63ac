//! `rpc --specs`: the facts that a profile would record of this machine.

use clap::{Args, Command, FromArgMatches};
use rpc_model::InputError;
use rpc_runtime::Host;

use super::{Platform, Profile};
use crate::console;

fn this_machine(host: &Host) -> Result<Platform, InputError> {
    // A trace needs no pack, so every GPU can be described.
    let matches = Profile::augment_args(Command::new("rpc")).get_matches_from(["rpc", "--trace-only"]);
    Profile::from_arg_matches(&matches).expect("the flag is known").platform(host)
}

pub fn architecture(host: &Host) -> Result<String, InputError> {
    Ok(this_machine(host)?.gpu.agent.architecture)
}

pub fn specs(host: &Host) -> Result<String, InputError> {
    let platform = this_machine(host)?;
    let row = |(name, text): (&str, Option<&str>)| vec![name.to_owned(), text.unwrap_or("N/A").to_owned()];
    let rows: Vec<_> = platform.facts.machine().iter().map(row).collect();
    let gpu = &platform.gpu.agent;
    Ok(format!("GPU {}: {}\n{}", gpu.gpu_index, gpu.product_name, console::aligned(&rows)))
}
