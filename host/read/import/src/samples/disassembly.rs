//! `PID_code_obj_info.json`: every instruction of a process's kernels. Only the symbols with a sample are kept.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::BufReader;
use std::path::Path;

use rpc_model::{Code, CodeObjectId, InputError, Instruction, printable};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::{Description, Place, frames, tidy};
use crate::files::json::{Bounded, Whole};
use crate::files::text::Text;

#[derive(Deserialize)]
struct Line {
    name: Option<String>,
    comment: Option<String>,
    /// The offsets beside it are into the file, not into what was loaded.
    virtual_address: Whole,
}

#[derive(Deserialize)]
struct Symbol {
    #[serde(default)]
    name: String,
    #[serde(default)]
    instructions: Vec<Line>,
}

/// The sampled symbols of one code object.
#[derive(Default)]
pub struct Listing {
    id: Option<u64>,
    base: u64,
    symbols: Vec<Symbol>,
    /// The address of its first symbol.
    origin: Option<u64>,
    /// Of all its symbols, with addresses as distances from the origin, since the base may not be known yet.
    digest: DefaultHasher,
}

impl Listing {
    pub fn content(&self) -> String {
        format!("{:x} {:x}", self.digest.finish(), self.origin.unwrap_or(0).wrapping_sub(self.base))
    }

    pub fn add_to(&self, code: &mut Code, object: CodeObjectId) {
        for symbol in &self.symbols {
            let function = Some(code.add_function(object, &rpc_tool_protocol::demangle(&symbol.name)));
            for line in &symbol.instructions {
                let Some(offset) = line.virtual_address.0.checked_sub(self.base) else { continue };
                let text = line.name.as_deref().and_then(tidy);
                let frames = frames(code, line.comment.as_deref().unwrap_or_default());
                code.add_instruction(Instruction { object, offset: Some(offset), function, text, frames });
            }
        }
    }

    /// `sampled` holds addresses, ascending.
    fn add(&mut self, symbol: Symbol, sampled: &[u64]) {
        let addresses = symbol.instructions.iter().map(|line| line.virtual_address.0);
        let (Some(low), Some(high)) = (addresses.clone().min(), addresses.max()) else { return };
        let origin = *self.origin.get_or_insert(low);
        symbol.name.hash(&mut self.digest);
        for line in &symbol.instructions {
            (line.virtual_address.0.wrapping_sub(origin), &line.name, &line.comment).hash(&mut self.digest);
        }
        if sampled.get(sampled.partition_point(|&address| address < low)).is_some_and(|&address| address <= high) {
            self.symbols.push(symbol);
        }
    }
}

/// By code object id. Empty if the process left no such file.
pub fn beside(file: &Path, description: &Description, places: &[Place]) -> Result<FxHashMap<u64, Listing>, InputError> {
    // Listing the folder for each of its processes would take quadratic time.
    let named = |ending| Some(file.with_file_name(format!("{}_code_obj_info.{ending}", description.pid?)));
    let Some(path) = &["json", "json.gz"].into_iter().filter_map(named).find(|path| path.is_file()) else {
        return Ok(FxHashMap::default());
    };
    let base = |code_object: u64| description.loads.get(&code_object)?.base;
    let mut sampled: Vec<_> = places.iter().filter_map(|it| base(it.code_object)?.checked_add(it.offset)).collect();
    sampled.sort_unstable();

    let (mut text, mut listings) = (rpc_text::Repaired::new(Text::open(path)?), Vec::new());
    let stream = BufReader::with_capacity(1 << 16, Bounded::new(&mut text));
    Walk { at: At::Document, sampled: &sampled, listings: &mut listings }
        .deserialize(&mut serde_json::Deserializer::from_reader(stream))
        .map_err(|error| {
            InputError::new(printable(&error.to_string()), "Copy it again from its source.").in_file(path)
        })?;
    if text.was_invalid {
        tracing::warn!("{}", rpc_text::warning(path));
    }
    let placed = |listing: Listing| Some((listing.id?, Listing { base: base(listing.id?)?, ..listing }));
    Ok(listings.into_iter().filter(|listing| !listing.symbols.is_empty()).filter_map(placed).collect())
}

#[derive(Clone, Copy, PartialEq)]
enum At {
    Document,
    Objects,
    Object,
    Symbols,
}

struct Walk<'a> {
    at: At,
    sampled: &'a [u64],
    listings: &'a mut Vec<Listing>,
}

impl<'de> DeserializeSeed<'de> for Walk<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        match self.at {
            At::Document | At::Object => deserializer.deserialize_map(self),
            At::Objects | At::Symbols => deserializer.deserialize_seq(self),
        }
    }
}

impl<'de> Visitor<'de> for Walk<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("code objects and their symbols")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Self { at, sampled, listings } = self;
        listings.extend((at == At::Object).then(Listing::default));
        while let Some(key) = map.next_key::<String>()? {
            match (at, key.as_str(), listings.last_mut()) {
                (At::Document, "code_objects", _) => {
                    map.next_value_seed(Walk { at: At::Objects, sampled, listings })?
                }
                (At::Object, "symbols", _) => map.next_value_seed(Walk { at: At::Symbols, sampled, listings })?,
                (At::Object, "id", Some(listing)) => listing.id = Some(map.next_value::<Whole>()?.0),
                _ => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let Self { at, sampled, listings } = self;
        loop {
            let more = match (at, listings.last_mut()) {
                (At::Symbols, Some(listing)) => items.next_element()?.map(|symbol| listing.add(symbol, sampled)),
                _ => items.next_element_seed(Walk { at: At::Object, sampled, listings: &mut *listings })?,
            };
            if more.is_none() {
                return Ok(());
            }
        }
    }
}
