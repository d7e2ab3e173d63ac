//! The YAML form of the classes of instructions and of kernels.

use rpc_model::PackFault;
use rpc_model::pack::classes::{ControlFlow, InstructionClass, KernelClass, Property, TargetField, WaitField};
use serde::Deserialize;

use super::entries::{Entries, WordOr};

const OPERAND_BITS: u8 = 32;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InstructionEntry {
    #[serde(rename = "match")]
    pattern: String,
    arch: Option<String>,
    kind: Option<String>,
    raises: Option<Vec<String>>,
    #[serde(default)]
    waits: Vec<WordOr<WaitEntry>>,
    flow: Option<FlowWord>,
    target: Option<TargetEntry>,
    #[serde(default)]
    properties: Entries<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WaitEntry {
    counter: String,
    #[serde(default)]
    shift: u8,
    bits: u8,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TargetEntry {
    bits: u8,
    unit_bytes: u8,
    from_bytes: u8,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum FlowWord {
    Next,
    Branch,
    Jump,
    Call,
    Exit,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KernelEntry {
    #[serde(rename = "match")]
    pattern: String,
    family: Option<String>,
    owner: Option<String>,
    #[serde(default)]
    properties: Entries<String>,
}

fn properties(entries: Entries<String>) -> Vec<Property> {
    entries.map(|name, value| Property { name, value })
}

pub fn instruction(name: String, entry: InstructionEntry) -> Result<InstructionClass, PackFault> {
    let wait = |entry| match entry {
        WordOr::Word(counter) => WaitField { counter, shift: 0, bits: OPERAND_BITS },
        WordOr::Mapping(WaitEntry { counter, shift, bits }) => WaitField { counter, shift, bits },
    };
    let waits: Vec<_> = entry.waits.into_iter().map(wait).collect();
    let target =
        entry.target.map(|TargetEntry { bits, unit_bytes, from_bytes }| TargetField { bits, unit_bytes, from_bytes });
    let mut fields = waits.iter().map(|wait| (wait.shift, wait.bits)).chain(target.map(|target| (0, target.bits)));
    if fields.any(|(shift, bits)| bits == 0 || shift.saturating_add(bits) > OPERAND_BITS) {
        let cause = format!("a field must have some of the operand's {OPERAND_BITS} bits, and no others");
        return Err(PackFault::new(cause, "Correct `bits` or `shift`."));
    }
    let flow = entry.flow.map(|flow| match flow {
        FlowWord::Next => ControlFlow::Next,
        FlowWord::Branch => ControlFlow::Branch,
        FlowWord::Jump => ControlFlow::Jump,
        FlowWord::Call => ControlFlow::Call,
        FlowWord::Exit => ControlFlow::Exit,
    });
    let InstructionEntry { pattern, arch, kind, raises, .. } = entry;
    let properties = properties(entry.properties);
    Ok(InstructionClass { name, pattern, arch, kind, raises, waits, flow, target, properties })
}

pub fn kernel(name: String, entry: KernelEntry) -> KernelClass {
    let KernelEntry { pattern, family, owner, .. } = entry;
    KernelClass { name, pattern, family, owner, properties: properties(entry.properties) }
}
