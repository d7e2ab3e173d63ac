//! A view of 1.1 for a plugin that reads those of 1.0.

use super::rich_views::RichView;
use super::values::{Cell, Unit, UnitKind, Value};
use super::views::{Body, Evidence, Reading, View};

impl RichView {
    /// A picture leaves its table. A gain of wall time becomes the finding's first evidence, and its model a note.
    pub fn into_plain(self) -> View {
        let mut view = self.view;
        if let (Body::Finding(finding), Some(gain)) = (&mut view.body, self.wall_gain) {
            let reading = Reading {
                label: "Wall time at stake".into(),
                metric: None,
                cell: Cell { value: Value::Number(gain.percent_of_wall_time), flag: None },
                unit: Some(Unit { kind: UnitKind::Percent, label: "Percent".into() }),
                decimals: Some(1),
            };
            finding.evidence.insert(0, Evidence { row: None, reading });
            view.notes.push(gain.model);
        }
        view
    }
}
