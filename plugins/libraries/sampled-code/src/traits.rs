//! Asks the pack about a function's instructions.

use rpc_plugin_api::Workload;
use rpc_plugin_api::classes::InstructionTraits;
use rpc_plugin_api::samples::Function;

/// The SDK's type for an instruction that is of no other.
const OTHER: &str = "OTHER";

/// In the order of the instructions. None for one whose text was not recorded.
pub fn traits_of(workload: &Workload, function: &Function) -> Vec<Option<InstructionTraits>> {
    let texts: Vec<String> = function.instructions.iter().filter_map(|instruction| instruction.text.clone()).collect();
    let mut traits = workload.instruction_traits(&texts).into_iter();
    function.instructions.iter().map(|instruction| instruction.text.as_ref().and_then(|_| traits.next())).collect()
}

/// The kind of unit that executes each instruction, in the words of the SDK's instruction types.
pub fn instruction_types(workload: &Workload, function: &Function) -> Vec<Option<String>> {
    let of_traits = |traits: InstructionTraits| traits.kind.unwrap_or_else(|| OTHER.to_owned());
    traits_of(workload, function).into_iter().map(|traits| traits.map(of_traits)).collect()
}
