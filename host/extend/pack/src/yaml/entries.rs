//! The YAML shapes that serde's own types do not read well.

use std::fmt;
use std::marker::PhantomData;

use rpc_model::{PackFault, PackFaults};
use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{Deserialize, Deserializer, Error, MapAccess, Visitor};

/// A mapping in its written order.
pub struct Entries<T>(Vec<(String, T)>);

impl<T> Default for Entries<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Entries<T> {
    pub fn map<U>(self, convert: impl Fn(String, T) -> U) -> Vec<U> {
        self.0.into_iter().map(|(name, entry)| convert(name, entry)).collect()
    }

    /// The entries of `section` that have no fault.
    pub fn checked<U>(
        self,
        section: &str,
        faults: &mut PackFaults,
        convert: impl Fn(String, T) -> Result<U, PackFault>,
    ) -> Vec<U> {
        let checked = |(name, entry): (String, T)| faults.check(&[section, &name], || convert(name.clone(), entry));
        self.0.into_iter().filter_map(checked).collect()
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct EntriesVisitor<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for EntriesVisitor<T> {
            type Value = Entries<T>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a mapping")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Entries)
            }
        }

        deserializer.deserialize_map(EntriesVisitor(PhantomData))
    }
}

/// A word that stands for a whole mapping. Unlike an untagged enum, it keeps the mapping's own error messages.
pub enum WordOr<T, W = String> {
    Word(W),
    Mapping(T),
}

impl<'de, T: Deserialize<'de>, W: Deserialize<'de>> Deserialize<'de> for WordOr<T, W> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct WordOrVisitor<T, W>(PhantomData<(T, W)>);

        impl<'de, T: Deserialize<'de>, W: Deserialize<'de>> Visitor<'de> for WordOrVisitor<T, W> {
            type Value = WordOr<T, W>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("one value or a mapping")
            }

            fn visit_str<E: Error>(self, word: &str) -> Result<Self::Value, E> {
                W::deserialize(StrDeserializer::<E>::new(word)).map(WordOr::Word)
            }

            fn visit_u64<E: Error>(self, number: u64) -> Result<Self::Value, E> {
                self.visit_str(&number.to_string())
            }

            fn visit_i64<E: Error>(self, number: i64) -> Result<Self::Value, E> {
                self.visit_str(&number.to_string())
            }

            fn visit_f64<E: Error>(self, number: f64) -> Result<Self::Value, E> {
                self.visit_str(&number.to_string())
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
                T::deserialize(MapAccessDeserializer::new(map)).map(WordOr::Mapping)
            }
        }

        deserializer.deserialize_any(WordOrVisitor(PhantomData))
    }
}
