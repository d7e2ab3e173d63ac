//! Finds the traits of instructions and of kernels in the pack's classes.

use regex::bytes::{Regex, RegexBuilder};
use rpc_metrics::regex_reason;
use rpc_model::pack::classes::{ControlFlow, InstructionClass, KernelClass, Property, TargetField, WaitField};
use rpc_model::{InputError, PackFault};

use crate::Report;

#[derive(Debug, Clone, PartialEq)]
pub struct InstructionTraits {
    pub kind: Option<String>,
    pub raises: Vec<String>,
    pub waits: Vec<Wait>,
    pub flow: ControlFlow,
    /// In bytes, from the instruction's own offset.
    pub target_distance: Option<i64>,
    pub properties: Vec<Property>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Wait {
    pub counter: String,
    /// How many operations may still be under way when the wavefront goes on.
    pub spared: u32,
}

#[derive(Debug, Clone, PartialEq)]
pub struct KernelTraits {
    pub family: Option<String>,
    /// Whose code it is, if it is not the application's.
    pub owner: Option<String>,
    pub properties: Vec<Property>,
}

/// Compiles a class's regular expression. Without Unicode's tables that is many times faster.
pub fn class_pattern(pattern: &str) -> Result<Regex, PackFault> {
    let compiled = RegexBuilder::new(pattern).unicode(false).size_limit(1 << 20).build();
    compiled.map_err(|error| PackFault::new(format!("bad regular expression: {}", regex_reason(&error)), "Correct it."))
}

/// The classes that hold on one architecture, in the pack's order.
pub struct InstructionSet(Vec<(Regex, InstructionClass)>);

impl InstructionSet {
    pub fn new(classes: &[InstructionClass], arch: Option<&str>) -> Result<Self, PackFault> {
        let mut holding = Vec::new();
        for class in classes {
            let compile = |key, text| class_pattern(text).map_err(|it| it.under(&["instructions", &class.name, key]));
            let architectures = class.arch.as_deref().map(|text| compile("arch", text)).transpose()?;
            if architectures.is_none_or(|regex| arch.is_some_and(|arch| regex.is_match(arch.as_bytes()))) {
                holding.push((compile("match", &class.pattern)?, class.clone()));
            }
        }
        Ok(Self(holding))
    }

    pub fn traits_of(&self, text: &str) -> InstructionTraits {
        let text = text.split_once("//").map_or(text, |(code, _comment)| code).trim().as_bytes();
        let matching: Vec<_> = self.0.iter().filter(|(regex, _)| regex.is_match(text)).collect();
        let classes = || matching.iter().map(|(_, class)| class);
        let operand = |regex: &Regex| number(regex.captures(text)?.get(1)?.as_bytes());
        let mut waits: Vec<Wait> = Vec::new();
        for (regex, class) in &matching {
            for field in &class.waits {
                if waits.iter().all(|wait| wait.counter != field.counter) {
                    waits.extend(operand(regex).and_then(|operand| wait(field, operand)));
                }
            }
        }
        let target = matching.iter().find_map(|(regex, class)| Some((regex, class.target?)));
        InstructionTraits {
            kind: classes().find_map(|class| class.kind.clone()),
            raises: classes().find_map(|class| class.raises.clone()).unwrap_or_default(),
            waits,
            flow: classes().find_map(|class| class.flow).unwrap_or(ControlFlow::Next),
            target_distance: target.and_then(|(regex, field)| distance(field, operand(regex)?)),
            properties: first_of_each(classes().flat_map(|class| &class.properties)),
        }
    }
}

fn number(text: &[u8]) -> Option<i64> {
    let text = str::from_utf8(text).ok()?;
    text.strip_prefix("0x").map_or_else(|| text.parse().ok(), |digits| i64::from_str_radix(digits, 16).ok())
}

fn wait(field: &WaitField, operand: i64) -> Option<Wait> {
    let mask = 1_u64.checked_shl(field.bits.into())? - 1;
    let spared = u64::try_from(operand).ok()?.checked_shr(field.shift.into())? & mask;
    Some(Wait { counter: field.counter.clone(), spared: spared.try_into().ok()? })
}

/// Disassemblers print a step backwards as a large positive number.
fn distance(field: TargetField, operand: i64) -> Option<i64> {
    let unused_bits = i64::BITS.checked_sub(field.bits.into())?;
    let units = operand.checked_shl(unused_bits)? >> unused_bits;
    units.checked_mul(field.unit_bytes.into())?.checked_add(field.from_bytes.into())
}

fn first_of_each<'a>(properties: impl Iterator<Item = &'a Property>) -> Vec<Property> {
    let mut first: Vec<Property> = Vec::new();
    for property in properties {
        if first.iter().all(|known| known.name != property.name) {
            first.push(property.clone());
        }
    }
    first
}

pub struct KernelClasses(Vec<(Regex, KernelClass)>);

impl KernelClasses {
    pub fn new(classes: &[KernelClass]) -> Result<Self, PackFault> {
        let compile = |class: &KernelClass| {
            let regex =
                class_pattern(&class.pattern).map_err(|it| it.under(&["kernel_names", &class.name, "match"]))?;
            Ok((regex, class.clone()))
        };
        classes.iter().map(compile).collect::<Result<_, _>>().map(Self)
    }

    pub fn traits_of(&self, name: &str) -> KernelTraits {
        let matching = self.0.iter().filter(|(regex, _)| regex.is_match(name.as_bytes()));
        let classes: Vec<_> = matching.map(|(_, class)| class).collect();
        KernelTraits {
            family: classes.iter().find_map(|class| class.family.clone()),
            owner: classes.iter().find_map(|class| class.owner.clone()),
            properties: first_of_each(classes.iter().flat_map(|class| &class.properties)),
        }
    }
}

fn refusal(fault: &PackFault) -> InputError {
    InputError { remedy: "Run `rpc pack check` on the pack.".to_owned(), ..fault.clone().into_error() }
}

impl Report {
    pub fn instruction_set(&self) -> Result<&InstructionSet, InputError> {
        let compile = || InstructionSet::new(&self.definitions.pack().instructions, self.facts.machine().arch());
        self.instruction_set.get_or_init(compile).as_ref().map_err(refusal)
    }

    pub fn kernel_classes(&self) -> Result<&KernelClasses, InputError> {
        let compile = || KernelClasses::new(&self.definitions.pack().kernel_names);
        self.kernel_classes.get_or_init(compile).as_ref().map_err(refusal)
    }
}
