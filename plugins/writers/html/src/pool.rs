//! Values that are stored once, however often they occur.

use std::collections::HashMap;

use rpc_plugin_api::text::escape_controls;
use serde_json::{Value as Json, json};

/// A text no longer than this is shorter than a reference to it.
const SHORT_TEXT: usize = 10;

/// Users' text, with nothing in it that could reorder the text around it.
pub fn text(text: &str) -> Json {
    escape_controls(text).into()
}

/// Each entry as JSON, with its position.
#[derive(Default)]
pub struct Pool {
    positions: HashMap<String, usize>,
    /// What the entries will take in the page.
    pub bytes: usize,
}

impl Pool {
    /// A reference, `{"$": position}`. Fields that are added to it extend the object that it stands for.
    pub fn share(&mut self, value: Json) -> Json {
        let next = self.positions.len();
        let position = self.positions.entry(value.to_string()).or_insert_with_key(|entry| {
            self.bytes += entry.len() + 2;
            next
        });
        json!({"$": *position})
    }

    pub fn text(&mut self, words: &str) -> Json {
        if words.len() <= SHORT_TEXT { text(words) } else { self.share(text(words)) }
    }

    pub fn texts(&mut self, texts: &[String]) -> Json {
        texts.iter().map(|words| self.text(words)).collect()
    }

    pub fn into_entries(self) -> impl Iterator<Item = String> {
        let mut entries = vec![String::new(); self.positions.len()];
        for (entry, position) in self.positions {
            entries[position] = entry;
        }
        entries.into_iter()
    }
}
