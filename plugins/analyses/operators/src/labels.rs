//! What each range is called, without the numbers that differ from call to call.

use rpc_markers::{Marker, TORCH, TRITON};
use rpc_plugin_api::timeline::{Argument, ArgumentValue, Category};
use rpc_plugin_api::{Slice, Workload};
use rustc_hash::FxHashMap;

/// What PyTorch's profiler puts before the name of a module's frame. No other Python frame is in the tree.
const MODULE: &str = "nn.Module: ";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Torch,
    Triton,
    User,
    /// Of a range: another framework's. Of a request: any.
    Any,
}

impl Kind {
    pub fn named(name: &str) -> Option<Self> {
        let all = [(TORCH, Self::Torch), (TRITON, Self::Triton), ("user", Self::User), ("all", Self::Any)];
        all.into_iter().find(|(known, _)| *known == name).map(|(_, kind)| kind)
    }

    fn of(marker: &Marker) -> Self {
        marker.backend.map_or(Self::User, |backend| Self::named(backend).unwrap_or(Self::Any))
    }

    pub fn takes(self, other: Self) -> bool {
        self == Self::Any || self == other
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Torch => "PyTorch operator",
            Self::Triton => "Triton launch",
            Self::User => "range of the application",
            Self::Any => "range",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LabelId(u32);

pub struct Label {
    pub name: String,
    pub location: Option<String>,
    pub kind: Kind,
    /// Kept only where calls are told apart by them.
    pub arguments: Option<String>,
}

impl Label {
    pub fn title(&self) -> String {
        let name = if self.name.is_empty() { "(unnamed)" } else { &self.name };
        self.arguments.as_ref().map_or_else(|| name.to_owned(), |arguments| format!("{name} {arguments}"))
    }
}

#[derive(Clone, Copy)]
pub struct Meaning {
    pub label: LabelId,
    pub launcher: Option<u64>,
}

#[derive(Default)]
pub struct Labels {
    with_arguments: bool,
    all: Vec<Label>,
    by_key: FxHashMap<String, LabelId>,
    key: String,
}

impl Labels {
    pub fn new(with_arguments: bool) -> Self {
        Self { with_arguments, ..Self::default() }
    }

    pub fn get(&self, id: LabelId) -> &Label {
        &self.all[id.0 as usize]
    }

    /// One for each of `slices`, or None for one that is not in the tree. Each distinct text is fetched once.
    pub fn read(&mut self, workload: &Workload, timeline: u32, slices: &[Slice]) -> Vec<Option<Meaning>> {
        let with_arguments = self.with_arguments;
        let key = |slice: &Slice| (slice.short_name, slice.category as u8, slice.arguments.filter(|_| with_arguments));
        let mut distinct: Vec<&Slice> = Vec::new();
        let mut positions = FxHashMap::default();
        let position = |slice| {
            *positions.entry(key(slice)).or_insert_with(|| {
                distinct.push(slice);
                distinct.len() - 1
            })
        };
        let positions: Vec<usize> = slices.iter().map(position).collect();
        let names: Vec<_> = distinct.iter().map(|slice| slice.short_name).collect();
        let lists: Vec<_> = distinct.iter().filter_map(|slice| key(slice).2).collect();
        let mut lists = workload.slice_arguments(timeline, &lists);
        let meaning = |(slice, name): (&&Slice, String)| {
            let inputs = key(slice).2.and_then(|_| inputs_in_words(&lists.next()?));
            let marker = match slice.category {
                Category::Operator => Marker::named(&name, Some(TORCH)),
                Category::PythonFrame => name.starts_with(MODULE).then(|| Marker::named(&name, Some(TORCH)))?,
                Category::Step => {
                    Marker::named(name.rsplit_once('#').map_or(&name, |(unnumbered, _)| unnumbered), None)
                }
                _ => rpc_markers::parse(&name),
            };
            Some(self.meaning(&marker, inputs))
        };
        let meanings: Vec<_> = distinct.iter().zip(workload.texts(timeline, &names)).map(meaning).collect();
        positions.into_iter().map(|position| meanings[position]).collect()
    }

    fn meaning(&mut self, marker: &Marker, inputs: Option<String>) -> Meaning {
        let arguments =
            self.with_arguments.then(|| inputs.or_else(|| Some(marker.arguments()?.into_owned()))).flatten();
        self.key.clear();
        for part in [Some(&*marker.name), marker.location, marker.backend, arguments.as_deref()] {
            self.key.extend([part.unwrap_or_default(), "\0"]);
        }
        let label = self.by_key.get(&self.key).copied().unwrap_or_else(|| {
            let (id, kind) = (LabelId(self.all.len() as u32), Kind::of(marker));
            let location = marker.location.map(str::to_owned);
            self.all.push(Label { name: marker.name.to_string(), location, kind, arguments });
            self.by_key.insert(self.key.clone(), id);
            id
        });
        Meaning { label, launcher: marker.launcher }
    }
}

/// An operator's shapes and types, as in `[[8,4],[4]] [float,float]`.
fn inputs_in_words(arguments: &[Argument]) -> Option<String> {
    let text = |name: &str| match &arguments.iter().find(|argument| argument.name == name)?.value {
        ArgumentValue::Text(text) => Some(text.replace('"', "")),
        ArgumentValue::Integer(_) => None,
    };
    let shapes = text("input_dims")?;
    Some(text("input_types").map_or_else(|| shapes.clone(), |types| format!("{shapes} {types}")))
}
