//! What each range is called, without the numbers that differ from call to call.

use rpc_markers::{Marker, TORCH, TRITON};
use rpc_plugin_api::Workload;
use rustc_hash::FxHashMap;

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

    /// One for each of `messages`. Each distinct text is fetched once.
    pub fn read(&mut self, workload: &Workload, messages: &[u32]) -> impl Iterator<Item = Meaning> {
        let mut distinct = messages.to_vec();
        distinct.sort_unstable();
        distinct.dedup();
        let meanings: Vec<_> = workload.range_messages(&distinct).map(|text| self.meaning(&text)).collect();
        messages.iter().map(move |message| meanings[distinct.partition_point(|known| known < message)])
    }

    fn meaning(&mut self, text: &str) -> Meaning {
        let marker = rpc_markers::parse(text);
        let arguments = self.with_arguments.then(|| marker.arguments()).flatten();
        self.key.clear();
        for part in [Some(&*marker.name), marker.location, marker.backend, arguments.as_deref()] {
            self.key.extend([part.unwrap_or_default(), "\0"]);
        }
        let label = self.by_key.get(&self.key).copied().unwrap_or_else(|| {
            let (id, kind) = (LabelId(self.all.len() as u32), Kind::of(&marker));
            let (location, arguments) = (marker.location.map(str::to_owned), arguments.map(String::from));
            self.all.push(Label { name: marker.name.to_string(), location, kind, arguments });
            self.by_key.insert(self.key.clone(), id);
            id
        });
        Meaning { label, launcher: marker.launcher }
    }
}
