//! A view of 1.1 for a plugin that reads those of 1.0.

use super::rich_views::RichView;
use super::values::{Cell, Unit, UnitKind, Value};
use super::views::{Body, Evidence, Reading, View};

impl RichView {
    /// A picture leaves its table. A gain of wall time becomes the finding's first evidence, and its model a note. A
    /// likely gain becomes its last evidence.
    pub fn into_plain(self) -> View {
        let mut view = self.view;
        if let Body::Finding(finding) = &mut view.body {
            if let Some(gain) = self.wall_gain {
                finding.evidence.insert(0, percentage("Wall time at stake", gain.percent_of_wall_time));
                view.notes.push(gain.model);
            }
            finding.evidence.extend(self.likely_gain.map(|percent| percentage("Likely gain in GPU time", percent)));
        }
        view
    }
}

fn percentage(label: &str, percent: f64) -> Evidence {
    let reading = Reading {
        label: label.into(),
        metric: None,
        cell: Cell { value: Value::Number(percent), flag: None },
        unit: Some(Unit { kind: UnitKind::Percent, label: "Percent".into() }),
        decimals: Some(1),
    };
    Evidence { row: None, reading }
}
