//! What a piece of a GPU's work is: its name, its operator, its family and its arguments.
//!
//! The packs' `kernel_names` give the family of a kernel's name and of an operator's name alike.

use rpc_ancestry::{Ancestry, texts_of};
use rpc_plugin_api::classes::KernelTraits;
use rpc_plugin_api::gpu_work::WorkKind;
use rpc_plugin_api::timeline::{Argument, ArgumentValue, Category};
use rpc_plugin_api::{Slice, Workload};
use rustc_hash::FxHashMap;

use crate::TIMELINE;

const COPY: &str = "copy";
const OTHER: &str = "other";
/// The property by which a pack says that one of the runtime's kernels is a copy.
const ACTIVITY: &str = "activity";
const NAMES_AT_ONCE: usize = 1024;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    Computation,
    Communication,
    Copy,
}

pub struct Label {
    /// The number of its full name, which tells kernels apart.
    pub name: u32,
    pub short_name: String,
    pub is_kernel: bool,
    pub activity: Activity,
    pub family: String,
    /// A position in [`Labels::operators`].
    pub operator: Option<u32>,
    arguments: Vec<Argument>,
}

impl Label {
    fn argument(&self, name: &str) -> Option<&ArgumentValue> {
        self.arguments.iter().find(|argument| argument.name == name).map(|argument| &argument.value)
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.argument(name).map(|value| match value {
            ArgumentValue::Text(text) => text.clone(),
            ArgumentValue::Integer(number) => number.to_string(),
        })
    }

    pub fn count(&self, name: &str) -> Option<u64> {
        let text = self.text(name)?;
        // Another program may have saved it with a point.
        text.strip_suffix(".0").unwrap_or(&text).parse().ok()
    }
}

/// By a kind of work and the operator that launched it, the number of its label. Without an operator, that is the
/// kind's own number.
type WithinOperators = FxHashMap<(u32, u32), u32>;

pub struct Labels {
    pub all: Vec<Label>,
    pub operators: Vec<String>,
    within_operators: WithinOperators,
}

impl Labels {
    pub fn within_operator(&self, kind: u32, operator: u32) -> u32 {
        self.within_operators.get(&(kind, operator)).copied().unwrap_or(kind)
    }
}

/// Numbers the distinct labels while the launches are read, and fetches their texts at the end.
#[derive(Default)]
pub struct Labeller {
    keys: Vec<(WorkKind, Option<u32>)>,
    within_operators: WithinOperators,
    operators: Vec<String>,
    operator_numbers: FxHashMap<String, u32>,
}

impl Labeller {
    pub fn of(kinds: Vec<WorkKind>) -> Self {
        Self { keys: kinds.into_iter().map(|kind| (kind, None)).collect(), ..Self::default() }
    }

    /// For the id of each slice that is an operator, the number of its name. A framework's marker ranges count too.
    pub fn operators_among(&mut self, workload: &Workload, ancestry: &Ancestry) -> FxHashMap<u32, u32> {
        let marked = || ancestry.slices().filter(|it| matches!(it.category, Category::Operator | Category::Range));
        let texts = texts_of(workload, TIMELINE, marked().map(|slice| slice.short_name));
        let mut known = FxHashMap::default();
        let numbered = |slice: &Slice| {
            let is_operator = slice.category == Category::Operator;
            let number = known.entry((slice.short_name, is_operator)).or_insert_with(|| {
                let marker = rpc_markers::parse(texts.get(&slice.short_name)?);
                (is_operator || marker.backend.is_some()).then(|| self.number_of_operator(&marker.name))
            });
            Some((slice.id, (*number)?))
        };
        marked().filter_map(numbered).collect()
    }

    fn number_of_operator(&mut self, name: &str) -> u32 {
        self.operator_numbers.get(name).copied().unwrap_or_else(|| {
            self.operator_numbers.insert(name.to_owned(), self.operators.len() as u32);
            self.operators.push(name.to_owned());
            self.operators.len() as u32 - 1
        })
    }

    pub fn add(&mut self, kind: u32, operator: u32) {
        self.within_operators.entry((kind, operator)).or_insert_with(|| {
            self.keys.push((self.keys[kind as usize].0, Some(operator)));
            self.keys.len() as u32 - 1
        });
    }

    pub fn finish(self, workload: &Workload) -> Labels {
        let distinct = |numbers: &mut dyn Iterator<Item = u32>| {
            let mut numbers: Vec<u32> = numbers.collect();
            numbers.sort_unstable();
            numbers.dedup();
            numbers
        };
        let mut of_names = FxHashMap::default();
        for numbers in distinct(&mut self.keys.iter().map(|(key, _)| key.name)).chunks(NAMES_AT_ONCE) {
            let names: Vec<String> = workload.texts(TIMELINE, numbers).collect();
            of_names.extend(numbers.iter().copied().zip(workload.kernel_traits(&names)));
        }
        let lists = distinct(&mut self.keys.iter().filter_map(|(key, _)| key.arguments));
        let lists: FxHashMap<_, _> = lists.iter().copied().zip(workload.slice_arguments(TIMELINE, &lists)).collect();
        let short_names = texts_of(workload, TIMELINE, self.keys.iter().map(|(key, _)| key.short_name));
        let (of_operators, unknown) = (workload.kernel_traits(&self.operators), KernelTraits::default());
        let label = |&(key, operator): &(WorkKind, Option<u32>)| {
            let of_operator = operator.and_then(|operator| of_operators.get(operator as usize));
            let (activity, family) = classify(key.category, of_names.get(&key.name).unwrap_or(&unknown), of_operator);
            Label {
                name: key.name,
                short_name: short_names.get(&key.short_name).cloned().unwrap_or_default(),
                is_kernel: key.category == Category::Kernel,
                activity,
                family: family.to_owned(),
                operator,
                arguments: key.arguments.and_then(|list| lists.get(&list).cloned()).unwrap_or_default(),
            }
        };
        let all = self.keys.iter().map(label).collect();
        Labels { all, operators: self.operators, within_operators: self.within_operators }
    }
}

/// Communication and copies are told by the work itself. For computation, its operator knows better.
fn classify<'a>(category: Category, own: &'a KernelTraits, operator: Option<&'a KernelTraits>) -> (Activity, &'a str) {
    let is_copy_kernel = own.properties.iter().any(|it| it.name == ACTIVITY && it.value == COPY);
    if category == Category::Copy || is_copy_kernel {
        return (Activity::Copy, COPY);
    }
    if own.is_of(KernelTraits::COMMUNICATION) {
        return (Activity::Communication, KernelTraits::COMMUNICATION);
    }
    let of_operator = operator.filter(|it| !it.is_of(KernelTraits::COMMUNICATION)).and_then(|it| it.family.as_deref());
    let own = if category == Category::Memset { Some(KernelTraits::RUNTIME) } else { own.family.as_deref() };
    (Activity::Computation, of_operator.or(own).unwrap_or(OTHER))
}
