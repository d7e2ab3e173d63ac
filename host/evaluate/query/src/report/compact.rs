//! What `--compact` leaves out of the pack's tables. It is the same for every kernel, so their tables stay alike.

use rpc_metrics::{Blocks, Evaluator};
use rpc_model::text::counted;
use rpc_model::values::MissingKind;
use rpc_model::{InputError, Note, listed};

use crate::Report;
use crate::cells::{self, Prepared};
use crate::tables::Sheet;

const METRICS_NAMED: usize = 3;

impl Report {
    pub fn is_compact(&self) -> bool {
        self.presentation.compact
    }

    /// Thins `sheets` out, and returns a note that says what is gone.
    pub(crate) fn compact(
        &self,
        sheets: &mut Vec<Sheet>,
        blocks: &Blocks,
        evaluator: &mut Evaluator,
    ) -> Result<Option<Note>, InputError> {
        let is_unasked = |sheet: &mut Sheet| blocks.is_everything() && sheet.is_by_index();
        let unasked: Vec<_> = sheets.extract_if(.., is_unasked).collect();
        let mut uncollected = Vec::new();
        for sheet in sheets.iter_mut() {
            let prepared =
                cells::prepare(evaluator, &self.definitions, &self.presentation, sheet.wanted(&self.definitions))?;
            let kept = prepared.chunks(sheet.wanted_for_a_row(&self.definitions)).map(|row| {
                let is_kept = row.iter().any(|item| self.was_collected(evaluator, item));
                uncollected.extend((!is_kept).then(|| row[0].metric.name.clone()));
                is_kept
            });
            sheet.keep_rows(&kept.collect::<Vec<_>>());
        }
        sheets.retain(Sheet::has_rows);

        uncollected.sort_unstable();
        uncollected.dedup();
        let metrics = (!uncollected.is_empty()).then(|| {
            format!(
                "what was not collected: {} ({})",
                counted(uncollected.len(), "metric"),
                listed(&uncollected, METRICS_NAMED)
            )
        });
        let tables = (!unasked.is_empty()).then(|| {
            let ids = listed(unasked.iter().map(Sheet::id), METRICS_NAMED);
            format!("the tables of single channels ({ids}), unless -b asks for them")
        });
        let parts: Vec<_> = metrics.into_iter().chain(tables).collect();
        Ok((!parts.is_empty()).then(|| Note::info(format!("--compact leaves out {}.", parts.join(", and ")))))
    }

    /// Whether any of these metrics was collected for no kernel.
    pub fn lacks_any(&self, metrics: &[String]) -> bool {
        let mut prepared = metrics.iter().filter_map(|name| self.prepared(name, &[]).ok().flatten());
        prepared.any(|item| !self.was_collected(&self.state().evaluator, &item))
    }

    fn was_collected(&self, evaluator: &Evaluator, item: &Prepared) -> bool {
        let missing = item.bound().and_then(|bound| evaluator.always_missing(bound));
        missing.is_none_or(|missing| missing.kind != MissingKind::NotCollected) || self.stored.holds(item)
    }
}
