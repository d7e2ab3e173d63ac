//! Reading the views of many kernels through `wit/tables.wit`.

use std::ops::Range;

use crate::queries::{PackedCells, Remark};
use crate::tables::{FilledTable, FilledTables};
use crate::views::{Body, Table, View};
use crate::{Result, Views, Workload};

/// Gives what [`Workload::views`] gives for one kernel after another, many times faster. It keeps the pack's tables,
/// and replaces only the rows that differ from one kernel to the next.
pub struct KernelTables<'a> {
    workload: &'a Workload,
    tables: Vec<PackTable>,
    remarks: Vec<Remark>,
}

/// One of the pack's tables, with the values of the latest kernel.
pub struct PackTable {
    /// Its place among the pack's tables, which is the same for every kernel.
    pub position: usize,
    pub view: View,
    /// How many of the kernel's other views come before it.
    pub others_before: usize,
    /// For each row, whether it differs from the last time that this table was given. At first, all do.
    pub changed: Vec<bool>,
    /// For each row, where its values lie among the packed cells.
    spans: Vec<Range<usize>>,
    packed: Option<PackedCells>,
}

impl<'a> KernelTables<'a> {
    pub fn new(workload: &'a Workload) -> Self {
        let tables = workload.table_layouts().into_iter().enumerate().map(PackTable::new).collect();
        Self { workload, tables, remarks: Vec::new() }
    }

    /// A kernel's tables from the pack, and its other views. Each of the two is in the order in which it is shown.
    pub fn of_kernel(&mut self, kernel: u32) -> Result<(Vec<&PackTable>, Views)> {
        let (FilledTables { tables, new_remarks }, others) =
            self.workload.fill_tables(kernel, self.remarks.len() as u32)?;
        self.remarks.extend(new_remarks);
        let shown: Vec<usize> = tables.iter().map(|filled| filled.layout as usize).collect();
        for filled in tables {
            self.tables[filled.layout as usize].fill(filled, &self.remarks);
        }
        Ok((shown.into_iter().map(|position| &self.tables[position]).collect(), others))
    }
}

impl PackTable {
    fn new((position, view): (usize, View)) -> Self {
        let (mut spans, mut end) = (Vec::new(), 0);
        if let Body::Table(table) = &view.body {
            for row in &table.rows {
                let start = end;
                end += table.columns.len() - row.cells.len();
                spans.push(start..end);
            }
        }
        Self { position, view, others_before: 0, changed: vec![true; spans.len()], spans, packed: None }
    }

    pub fn table(&self) -> &Table {
        let Body::Table(table) = &self.view.body else { unreachable!("layouts are tables") };
        table
    }

    fn fill(&mut self, FilledTable { notes, cells, others_before, .. }: FilledTable, remarks: &[Remark]) {
        (self.view.notes, self.others_before) = (notes, others_before as usize);
        let Body::Table(table) = &mut self.view.body else { return };
        let differs = |span: &Range<usize>| {
            self.packed.as_ref().is_none_or(|earlier| {
                let numbers = earlier.numbers[span.clone()].iter().zip(&cells.numbers[span.clone()]);
                let remarks = earlier.remarks[span.clone()].iter().zip(&cells.remarks[span.clone()]);
                numbers.zip(remarks).any(|((old, new), (was, is))| old.to_bits() != new.to_bits() || was != is)
            })
        };
        for ((row, span), changed) in table.rows.iter_mut().zip(&self.spans).zip(&mut self.changed) {
            *changed = differs(span);
            if *changed {
                row.cells.truncate(table.columns.len() - span.len());
                row.cells.extend(span.clone().map(|at| cells.get(at, remarks)));
            }
        }
        self.packed = Some(cells);
    }
}

#[cfg(target_arch = "wasm32")]
impl Workload {
    fn table_layouts(&self) -> Vec<View> {
        crate::tables::layouts(self)
    }

    fn fill_tables(&self, kernel: u32, known_remarks: u32) -> Result<(FilledTables, Views)> {
        crate::tables::fill(self, kernel, known_remarks)
    }
}

/// The stand-in has no pack, so all of a kernel's views are other views.
#[cfg(not(target_arch = "wasm32"))]
impl Workload {
    fn table_layouts(&self) -> Vec<View> {
        Vec::new()
    }

    fn fill_tables(&self, kernel: u32, _known_remarks: u32) -> Result<(FilledTables, Views)> {
        Ok((FilledTables { tables: Vec::new(), new_remarks: Vec::new() }, self.views(Some(kernel))))
    }
}
