//! What stands under a view: why values are flagged, and why others are N/A.

use rpc_plugin_api::values::{Cell, MissingKind, Value};

use crate::line::{Line, Style};
use crate::page::Page;

/// More places than this are counted, not listed.
const PLACES_LISTED: usize = 8;
/// With more distinct absent counters than this, one sentence speaks for all.
const COUNTERS_LISTED: usize = 3;

#[derive(Default)]
pub struct Footnotes {
    flags: Vec<String>,
    reasons: Vec<Reason>,
    uncollected: Places,
}

struct Reason {
    text: String,
    uncollected: bool,
    places: Places,
}

/// Where a reason applies. Rows that follow each other make one run.
#[derive(Default)]
struct Places {
    runs: Vec<Run>,
    /// The last of the places that are only counted, and their number.
    unlisted: (String, usize),
}

struct Run {
    first: String,
    last: String,
}

/// Whether `id` is that of the row after `before`, as `2.1.7` is after `2.1.6`.
fn follows(before: &str, id: &str) -> bool {
    let table = before.trim_end_matches(|character: char| character.is_ascii_digit());
    let position = |id: &str| id.strip_prefix(table)?.parse::<u64>().ok();
    position(before).is_some_and(|before| position(id) == before.checked_add(1))
}

impl Places {
    fn add(&mut self, place: &str) {
        if self.unlisted.0 == place || self.runs.iter().any(|run| run.last == place) {
            return;
        }
        let has_room = self.runs.len() < PLACES_LISTED;
        match self.runs.last_mut() {
            Some(run) if follows(&run.last, place) => place.clone_into(&mut run.last),
            _ if has_room => self.runs.push(Run { first: place.into(), last: place.into() }),
            _ => self.unlisted = (place.into(), self.unlisted.1 + 1),
        }
    }

    fn sentence(&self, reason: &str) -> String {
        let text = |Run { first, last }: &Run| if first == last { first.clone() } else { format!("{first}–{last}") };
        let mut places = self.runs.iter().map(text).collect::<Vec<_>>().join(", ");
        if self.unlisted.1 > 0 {
            places += &format!(" and {} more", self.unlisted.1);
        }
        format!("{places}{}{}.", if places.is_empty() { "" } else { ": " }, reason.trim_end_matches('.'))
    }
}

impl Footnotes {
    /// Notes what there is to say about a cell, and gives the mark to put after it, if any.
    pub fn mark(&mut self, place: &str, cell: &Cell) -> String {
        if let Value::Missing(missing) = &cell.value {
            let uncollected = missing.kind == MissingKind::NotCollected;
            let known = self.reasons.iter().position(|reason| reason.text == missing.reason);
            let index = known.unwrap_or_else(|| {
                self.reasons.push(Reason { text: missing.reason.clone(), uncollected, places: Places::default() });
                self.reasons.len() - 1
            });
            self.reasons[index].places.add(place);
            if uncollected {
                self.uncollected.add(place);
            }
        }
        let Some(flag) = &cell.flag else { return String::new() };
        let index = self.flags.iter().position(|known| known == flag).unwrap_or_else(|| {
            self.flags.push(flag.clone());
            self.flags.len() - 1
        });
        format!("[{}]", index + 1)
    }

    pub fn write(self, page: &mut Page) {
        for (index, flag) in self.flags.iter().enumerate() {
            page.item(Line::of(Style::Warning, &format!("[{}] ", index + 1)), Style::Plain, flag);
        }
        let lead = Line::of(Style::Dim, "N/A ");
        let merged = self.reasons.iter().filter(|reason| reason.uncollected).count() > COUNTERS_LISTED;
        if merged {
            page.item(lead.clone(), Style::Dim, &self.uncollected.sentence("their counters were not collected"));
        }
        for reason in self.reasons.iter().filter(|reason| !(merged && reason.uncollected)) {
            page.item(lead.clone(), Style::Dim, &reason.places.sentence(&reason.text));
        }
    }
}
