//! The pack's tables, split into what all kernels share and the cells that each fills in.

use rpc_metrics::{BlockId, Definitions, Evaluator, Population, SKETCH_ERROR};
use rpc_model::InputError;
use rpc_model::values::{Missing, MissingKind};

use crate::Presentation;
use crate::cells::{self, Cells, Prepared};
use crate::packed::{PackedCells, Remark, Remarks};
use crate::tables::Sheet;
use crate::views::{Body, View};

/// One table's results for one kernel, or for all together.
#[derive(Debug, Clone)]
pub struct FilledTable {
    pub id: BlockId,
    /// A position in [`crate::Report::table_layouts`].
    pub layout: u32,
    pub notes: Vec<String>,
    /// The cells that the layout's rows lack, row by row.
    pub cells: PackedCells,
}

struct Form {
    layout: View,
    /// It is shown only if its counters are there.
    optional: bool,
    /// With the cells that are the same for every kernel.
    table: FilledTable,
    /// Where the cells of each varying metric begin.
    gaps: Vec<usize>,
}

#[derive(Default)]
pub(crate) struct Forms {
    forms: Vec<Form>,
    /// The metrics that must be evaluated for each kernel. Most of a pack's are N/A for all, unless every counter
    /// was collected.
    pub varying: Vec<Prepared>,
    pub remarks: Remarks,
}

impl Forms {
    /// With `has_stored_values`, a metric whose counters are missing may still have a value for some kernel.
    pub fn new(
        sheets: &[Sheet],
        (definitions, presentation): (&Definitions, &Presentation),
        (evaluator, population): (&mut Evaluator, &mut Population),
        has_stored_values: bool,
    ) -> Result<Self, InputError> {
        let mut all = Self::default();
        for (position, sheet) in (0..).zip(sheets) {
            let layout = sheet.layout(definitions, presentation);
            let (mut cells, mut gaps, mut start) = (PackedCells::blank(sheet.cell_count()), Vec::new(), 0);
            let (mut fixed_starts, mut fixed) = (Vec::new(), Vec::new());
            for item in cells::prepare(evaluator, definitions, presentation, sheet.wanted(definitions))? {
                let is_fixed = !has_stored_values && item.is_same_for_all(evaluator);
                let (starts, items) =
                    if is_fixed { (&mut fixed_starts, &mut fixed) } else { (&mut gaps, &mut all.varying) };
                starts.push(start);
                start += item.statistics.len();
                items.push(item);
            }
            let evaluated = cells::evaluate(evaluator, population, &[Vec::new()], fixed.iter())?;
            for (start, of_metric) in fixed_starts.into_iter().zip(evaluated.iter().flatten()) {
                (start..).zip(&of_metric.cells).for_each(|(at, cell)| cells.set(at, cell, &mut all.remarks));
            }
            let table = FilledTable { id: sheet.id().clone(), layout: position, notes: layout.notes.clone(), cells };
            all.forms.push(Form { layout, optional: sheet.is_optional(), table, gaps });
        }
        Ok(all)
    }

    pub fn layouts(&self) -> impl Iterator<Item = &View> {
        self.forms.iter().map(|form| &form.layout)
    }

    /// `evaluated` follows [`Self::varying`].
    pub fn fill(&mut self, evaluated: &[Cells]) -> Vec<FilledTable> {
        let (mut evaluated, remarks) = (evaluated.iter(), &mut self.remarks);
        let fill = |form: &Form| {
            let (mut table, mut estimated) = (form.table.clone(), false);
            for (&start, of_metric) in form.gaps.iter().zip(&mut evaluated) {
                estimated |= of_metric.estimated;
                (start..).zip(&of_metric.cells).for_each(|(at, cell)| table.cells.set(at, cell, remarks));
            }
            table.notes.extend(estimated.then(|| {
                format!("Over so many dispatches, quartiles are estimates within {:.1}%.", 100.0 * SKETCH_ERROR)
            }));
            let is_uncollected = |&remark: &u32| {
                matches!(
                    remarks.list[remark as usize],
                    Remark::Missing(Missing { kind: MissingKind::NotCollected, .. })
                )
            };
            (!(form.optional && table.cells.remarks.iter().any(is_uncollected))).then_some(table)
        };
        self.forms.iter().filter_map(fill).collect()
    }

    pub fn view(&self, filled: FilledTable) -> View {
        let mut view = View { notes: filled.notes, ..self.forms[filled.layout as usize].layout.clone() };
        let mut cells = (0..filled.cells.numbers.len()).map(|position| filled.cells.get(position, &self.remarks.list));
        if let Body::Table(table) = &mut view.body {
            for row in &mut table.rows {
                let lacking = table.columns.len() - row.cells.len();
                row.cells.extend(cells.by_ref().take(lacking));
            }
        }
        view
    }
}
