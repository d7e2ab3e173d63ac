//! The texts and arguments of a timeline's slices, each stored once.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

/// A text in a [`Dictionary`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct TextId(pub u32);

/// A list of arguments in a [`Dictionary`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ArgumentsId(pub u32);

/// Something that was recorded with a slice. `wit/timeline.wit` lists the names, which are the same in every format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Argument {
    pub name: &'static str,
    pub value: ArgumentValue,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ArgumentValue {
    Integer(i64),
    Text(TextId),
}

/// The texts share one buffer, since a framework numbers its calls and so makes millions of distinct ones.
#[derive(Debug, Default, Clone)]
pub struct Dictionary {
    text: String,
    ends: Vec<usize>,
    /// Of two texts with one hash, only the later is found again.
    by_hash: FxHashMap<u64, TextId>,
    lists: Vec<Arc<[Argument]>>,
    list_ids: FxHashMap<Arc<[Argument]>, ArgumentsId>,
}

fn text_in<'a>(all: &'a str, ends: &[usize], id: TextId) -> &'a str {
    let position = id.0 as usize;
    &all[position.checked_sub(1).map_or(0, |before| ends[before])..ends[position]]
}

impl Dictionary {
    pub fn find(&self, text: &str) -> Option<TextId> {
        self.by_hash.get(&FxBuildHasher.hash_one(text)).copied().filter(|&id| self.text(id) == text)
    }

    pub fn intern(&mut self, text: &str) -> TextId {
        let id = TextId(self.ends.len() as u32);
        let known = self.by_hash.entry(FxBuildHasher.hash_one(text)).or_insert(id);
        if *known != id && text_in(&self.text, &self.ends, *known) == text {
            return *known;
        }
        *known = id;
        self.text.push_str(text);
        self.ends.push(self.text.len());
        id
    }

    pub fn text(&self, id: TextId) -> &str {
        text_in(&self.text, &self.ends, id)
    }

    pub fn text_count(&self) -> u32 {
        self.ends.len() as u32
    }

    pub fn list_count(&self) -> u32 {
        self.lists.len() as u32
    }

    /// None for an empty list.
    pub fn intern_arguments(&mut self, arguments: &[Argument]) -> Option<ArgumentsId> {
        (!arguments.is_empty()).then(|| {
            self.list_ids.get(arguments).copied().unwrap_or_else(|| {
                let (id, list) = (ArgumentsId(self.lists.len() as u32), Arc::<[Argument]>::from(arguments));
                self.lists.push(list.clone());
                self.list_ids.insert(list, id);
                id
            })
        })
    }

    /// Empty for an id that it never gave.
    pub fn arguments(&self, id: ArgumentsId) -> &[Argument] {
        self.lists.get(id.0 as usize).map_or(&[], |list| list)
    }

    /// Takes in another dictionary.
    pub(super) fn absorb(&mut self, other: Self) -> Translation {
        // The texts are most of the memory, so the first are moved, not copied.
        if self.ends.is_empty() && self.lists.is_empty() {
            *self = other;
            return Translation::default();
        }
        let texts: Vec<_> = (0..other.text_count()).map(|id| self.intern(other.text(TextId(id)))).collect();
        let translated = |argument: &Argument| match argument.value {
            ArgumentValue::Text(id) => Argument { value: ArgumentValue::Text(texts[id.0 as usize]), ..*argument },
            ArgumentValue::Integer(_) => *argument,
        };
        let lists = other.lists.iter().map(|list| list.iter().map(translated).collect::<Vec<_>>());
        let lists = lists.filter_map(|list| self.intern_arguments(&list)).collect();
        Translation { texts, lists }
    }
}

/// The new ids of what a dictionary took in. It is empty where they stay the same.
#[derive(Default)]
pub(super) struct Translation {
    texts: Vec<TextId>,
    lists: Vec<ArgumentsId>,
}

impl Translation {
    pub fn text(&self, id: TextId) -> TextId {
        self.texts.get(id.0 as usize).copied().unwrap_or(id)
    }

    pub fn arguments(&self, id: ArgumentsId) -> ArgumentsId {
        self.lists.get(id.0 as usize).copied().unwrap_or(id)
    }
}
