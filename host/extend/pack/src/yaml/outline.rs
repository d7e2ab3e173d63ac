//! Reads the outline of a YAML file.
//!
//! The parser tells no positions, but it lends its keys and most values from the text, and so gives their addresses.

use std::cell::Cell;
use std::fmt;

use rpc_model::PackFault;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{FORMAT_HELP, syntax};
use crate::outline::Node;

/// What a key or a value counts for beside its text, so that aliases of small ones use up the allowance too.
const BYTES_OF_A_NODE: usize = 16;

impl Node {
    /// `bytes_left` shrinks by the file's size with its aliases written out.
    pub fn of(text: &str, bytes_left: &Cell<usize>) -> Result<Self, PackFault> {
        syntax::read(Reader { text, bytes_left, is_key: false }, text, FORMAT_HELP)
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    text: &'a str,
    bytes_left: &'a Cell<usize>,
    is_key: bool,
}

impl Reader<'_> {
    fn spend<E: de::Error>(self, bytes: usize) -> Result<(), E> {
        let left = self.bytes_left.get().checked_sub(bytes);
        left.map(|left| self.bytes_left.set(left)).ok_or_else(|| E::custom(super::too_large().cause))
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        self.spend::<D::Error>(BYTES_OF_A_NODE)?;
        if self.is_key { deserializer.deserialize_str(self) } else { deserializer.deserialize_any(self) }
    }
}

macro_rules! without_a_position {
    ($($method:ident($($value:ty)?)),*) => {
        $(fn $method<E>(self $(, _: $value)?) -> Result<Node, E> {
            Ok(Node::default())
        })*
    };
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.is_key { "a word as a key" } else { "a value without a `!` tag" })
    }

    without_a_position!(visit_unit(), visit_none(), visit_bool(bool), visit_f64(f64));
    without_a_position!(visit_i64(i64), visit_u64(u64), visit_i128(i128), visit_u128(u128));

    fn visit_str<E: de::Error>(self, word: &str) -> Result<Node, E> {
        self.spend::<E>(word.len())?;
        let start = word.as_ptr().addr().checked_sub(self.text.as_ptr().addr());
        let key = if self.is_key { word.to_owned() } else { String::new() };
        Ok(Node { key, start: start.filter(|&start| start < self.text.len()), children: Vec::new() })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Node, A::Error> {
        let mut children = Vec::new();
        while let Some(item) = items.next_element_seed(self)? {
            children.push(Node { key: children.len().to_string(), ..item });
        }
        Ok(holding(children))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Node, A::Error> {
        let mut children = Vec::new();
        while let Some((key, value)) = entries.next_entry_seed(Reader { is_key: true, ..self }, self)? {
            children.push(Node { children: value.children, ..key });
        }
        Ok(holding(children))
    }
}

fn holding(children: Vec<Node>) -> Node {
    Node { key: String::new(), start: children.first().and_then(|first| first.start), children }
}
