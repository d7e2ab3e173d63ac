//! How texts, kernels' names and what was not collected are written, which is all that `--compact` changes.

use std::cell::RefCell;

use rpc_plugin_api::data::Kernel;
use rpc_plugin_api::values::Cell;
use rpc_plugin_api::views::{Column, KernelLink, Row, Table};
use rpc_tidy::compact::{Texts, is_uncollected, is_uncollected_row};
use serde::Serialize;

#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Session,
    Workload,
    Kernel,
}

#[derive(Clone, Copy)]
pub struct Form<'a> {
    pub scope: Scope,
    /// A list for each workload that a link may point into.
    pub kernels: &'a [Vec<Kernel>],
    /// Only the compact form has them.
    pub texts: Option<&'a RefCell<Texts>>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Text<'a> {
    Whole(&'a str),
    /// In the document's `texts`.
    Position(usize),
}

impl<'a> Form<'a> {
    /// A description, a reason or a flag, which many rows share.
    pub fn shared(self, text: &'a str) -> Text<'a> {
        self.texts.map_or(Text::Whole(text), |texts| Text::Position(texts.borrow_mut().position(text)))
    }

    /// A note or a piece of advice, which repeats only from one kernel's results to the next's.
    pub fn shared_by_kernels(self, text: &'a str) -> Text<'a> {
        if self.scope == Scope::Kernel { self.shared(text) } else { Text::Whole(text) }
    }

    /// That only one side of a comparison has a value is a result, so nothing is left out there.
    fn leaves_out(self) -> bool {
        self.texts.is_some() && self.scope != Scope::Session
    }

    pub fn keeps(self, cell: &Cell) -> bool {
        !(self.leaves_out() && is_uncollected(cell))
    }

    pub fn keeps_row(self, columns: &[Column], row: &Row) -> bool {
        !(self.leaves_out() && is_uncollected_row(columns, row))
    }

    pub fn leaves_out_table(self, table: &Table) -> bool {
        !table.rows.is_empty() && !table.rows.iter().any(|row| self.keeps_row(&table.columns, row))
    }

    fn full_name(self, link: &'a KernelLink) -> &'a str {
        let at_rank = self.kernels.iter().filter_map(|list| list.get(list.partition_point(|it| it.rank < link.rank)));
        let mut candidates = at_rank.filter(|kernel| kernel.rank == link.rank && kernel.short_name == link.short_name);
        candidates.next().map_or(&link.short_name, |kernel| &kernel.name)
    }

    /// The compact form has a kernel's full name only in the list of kernels.
    pub fn kernel_name(self, link: &'a KernelLink) -> &'a str {
        if self.texts.is_some() { &link.short_name } else { self.full_name(link) }
    }

    /// A label, which may be the full name of its kernel.
    pub fn label(self, label: &'a str, link: &'a Option<KernelLink>) -> &'a str {
        let link = link.as_ref().filter(|link| self.texts.is_some() && self.full_name(link) == label);
        link.map_or(label, |link| &link.short_name)
    }
}
