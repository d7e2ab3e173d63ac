//! The short names of ranges. A framework numbers its calls, so that millions of texts have few short names.

use memchr::memmem::Finder;
use rpc_model::timeline::{Dictionary, TextId};

const NUMBERED: &str = "|seqNr=";

#[derive(Default)]
pub(super) struct RangeNames {
    pub short: Dictionary,
    /// For each of the timeline's texts. None if it has no sequence number.
    of_text: Vec<Option<TextId>>,
}

impl RangeNames {
    pub fn of(texts: &Dictionary) -> Self {
        let (finder, mut short, mut joined) = (Finder::new(NUMBERED), Dictionary::default(), String::new());
        let mut shorten = |text: &str| {
            let (head, rest) = text.split_at(finder.find(text.as_bytes())? + NUMBERED.len());
            let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
            (digits > 0).then(|| {
                head.clone_into(&mut joined);
                joined.push_str(&rest[digits..]);
                short.intern(&joined)
            })
        };
        let of_text = (0..texts.text_count()).map(|id| shorten(texts.text(TextId(id)))).collect();
        Self { short, of_text }
    }

    #[inline]
    pub fn short_name(&self, text: TextId) -> Option<TextId> {
        *self.of_text.get(text.0 as usize)?
    }
}
