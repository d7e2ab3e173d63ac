//! One event in Chrome's trace format, with those of its arguments that are read.

use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::Value;

use crate::files::json::{Number, Whole};

#[derive(Deserialize)]
pub struct Event {
    /// The phase, which is the kind of event.
    #[serde(default)]
    pub ph: String,
    #[serde(default)]
    pub cat: String,
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub pid: Value,
    #[serde(default)]
    pub tid: Value,
    /// Of a flow.
    #[serde(default)]
    pub id: Value,
    ts: Option<Number>,
    dur: Option<Number>,
    #[serde(default)]
    pub args: Arguments,
}

/// A double cannot hold today's date in nanoseconds, so the whole microseconds are scaled apart from the rest.
fn nanoseconds(microseconds: Option<Number>) -> Option<u64> {
    let real = microseconds.map(|number| number.real).filter(|real| (0.0..1e16).contains(real))?;
    Some(real as u64 * 1000 + (real.fract() * 1000.0).round() as u64)
}

impl Event {
    pub fn start_ns(&self) -> Option<u64> {
        nanoseconds(self.ts)
    }

    /// Its start and its end.
    pub fn times(&self) -> Option<(u64, u64)> {
        let start = self.start_ns()?;
        Some((start, start.checked_add(nanoseconds(self.dur)?)?))
    }
}

/// An id or a count. Releases differ in whether they write `7`, `7.0`, `"7"` or `"stream 7"`, and some ids are negative.
pub fn whole(value: &Value) -> Option<u64> {
    match value {
        Value::String(text) => {
            let word = text.rsplit(' ').next()?;
            word.parse().ok().or_else(|| Some(word.parse::<i64>().ok()?.cast_unsigned()))
        }
        Value::Number(number) if number.is_f64() => Some(Whole::deserialize(value).ok()?.0),
        number => number.as_u64().or_else(|| Some(number.as_i64()?.cast_unsigned())),
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(field_identifier)]
pub enum Key {
    #[serde(rename = "External id", alias = "external id")]
    ExternalId,
    #[serde(rename = "Python id")]
    PythonId,
    #[serde(rename = "correlation")]
    Correlation,
    #[serde(rename = "device")]
    Device,
    #[serde(rename = "stream")]
    Stream,
    #[serde(rename = "hsa_queue")]
    Queue,
    #[serde(rename = "grid")]
    Grid,
    #[serde(rename = "block")]
    Block,
    #[serde(rename = "bytes")]
    Bytes,
    #[serde(rename = "Input Dims", alias = "Input dims")]
    InputDims,
    #[serde(rename = "Input type")]
    InputTypes,
    #[serde(rename = "Input Strides")]
    InputStrides,
    #[serde(rename = "Concrete Inputs")]
    InputValues,
    #[serde(rename = "Collective name")]
    Collective,
    #[serde(rename = "In msg nelems")]
    InputElements,
    #[serde(rename = "Out msg nelems")]
    OutputElements,
    #[serde(rename = "dtype")]
    DataType,
    #[serde(rename = "Process Group Name")]
    Group,
    #[serde(rename = "Group size")]
    GroupSize,
    #[serde(rename = "Process Group Ranks")]
    GroupRanks,
    #[serde(other)]
    Unread,
}

/// The arguments that a slice keeps, under the names that `wit/timeline.wit` gives them.
pub const KEPT: [(Key, &str); 12] = [
    (Key::InputDims, "input_dims"),
    (Key::InputTypes, "input_types"),
    (Key::InputStrides, "input_strides"),
    (Key::InputValues, "input_values"),
    (Key::Collective, "collective"),
    (Key::InputElements, "input_elements"),
    (Key::OutputElements, "output_elements"),
    (Key::DataType, "data_type"),
    (Key::Group, "group"),
    (Key::GroupSize, "group_size"),
    (Key::GroupRanks, "group_ranks"),
    (Key::Bytes, "bytes"),
];

/// A key may stand twice, and then the first counts.
#[derive(Default)]
pub struct Arguments(Vec<(Key, Value)>);

impl Arguments {
    pub fn get(&self, wanted: Key) -> Option<&Value> {
        self.0.iter().find(|(key, value)| *key == wanted && !value.is_null()).map(|(_, value)| value)
    }

    pub fn whole(&self, key: Key) -> Option<u64> {
        whole(self.get(key)?)
    }

    pub fn extents(&self, key: Key) -> Option<[u64; 3]> {
        let [x, y, z] = self.get(key)?.as_array()?.as_slice() else { return None };
        let extent = |value: &Value| Some(Whole::deserialize(value).ok()?.0);
        Some([extent(x)?, extent(y)?, extent(z)?])
    }
}

impl<'de> Deserialize<'de> for Arguments {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Entries;
        impl<'de> Visitor<'de> for Entries {
            type Value = Arguments;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("an object of arguments")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Arguments, A::Error> {
                let mut read = Vec::new();
                while let Some(key) = map.next_key()? {
                    match key {
                        Key::Unread => _ = map.next_value::<IgnoredAny>()?,
                        key => read.push((key, map.next_value()?)),
                    }
                }
                Ok(Arguments(read))
            }

            fn visit_unit<E>(self) -> Result<Arguments, E> {
                Ok(Arguments::default())
            }
        }
        deserializer.deserialize_any(Entries)
    }
}
