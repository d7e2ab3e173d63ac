//! Cells as columns of numbers, with each reason for N/A and each flag stored once.

use rpc_model::values::{Cell, Missing, Value};
use rustc_hash::FxHashMap;

/// What a cell holds beside its number.
#[derive(Debug, Clone, PartialEq)]
pub enum Remark {
    None,
    Flag(String),
    Missing(Missing),
    Blank,
}

/// Two columns of one length.
#[derive(Debug, Clone, Default)]
pub struct PackedCells {
    /// NaN where the remark is [`Remark::Missing`] or [`Remark::Blank`].
    pub numbers: Vec<f64>,
    /// Positions in a list of remarks.
    pub remarks: Vec<u32>,
}

const NO_REMARK: u32 = 0;
const BLANK: u32 = 1;

/// Each remark once, in the order in which they first came.
pub(crate) struct Remarks {
    pub list: Vec<Remark>,
    by_text: FxHashMap<String, Vec<u32>>,
}

impl Default for Remarks {
    fn default() -> Self {
        Self { list: vec![Remark::None, Remark::Blank], by_text: FxHashMap::default() }
    }
}

impl Remarks {
    fn position_of(&mut self, cell: &Cell) -> u32 {
        let (text, kind) = match (&cell.value, &cell.flag) {
            (Value::Missing(missing), _) => (&missing.reason, Some(missing.kind)),
            // No metric's value is a text.
            (Value::Blank | Value::Text(_), _) => return BLANK,
            (_, None) => return NO_REMARK,
            (_, Some(flag)) => (flag, None),
        };
        let is_same = |position: &&u32| match &self.list[**position as usize] {
            Remark::Missing(missing) => kind == Some(missing.kind),
            _ => kind.is_none(),
        };
        if let Some(&position) = self.by_text.get(text).into_iter().flatten().find(is_same) {
            return position;
        }
        let position = self.list.len() as u32;
        self.by_text.entry(text.clone()).or_default().push(position);
        self.list.push(match kind {
            Some(kind) => Remark::Missing(Missing { kind, reason: text.clone() }),
            None => Remark::Flag(text.clone()),
        });
        position
    }
}

impl PackedCells {
    pub(crate) fn blank(length: usize) -> Self {
        Self { numbers: vec![f64::NAN; length], remarks: vec![BLANK; length] }
    }

    pub(crate) fn set(&mut self, position: usize, cell: &Cell, remarks: &mut Remarks) {
        self.numbers[position] = cell.as_number().unwrap_or(f64::NAN);
        self.remarks[position] = remarks.position_of(cell);
    }

    pub fn get(&self, position: usize, remarks: &[Remark]) -> Cell {
        let number = Value::Number(self.numbers[position]);
        match &remarks[self.remarks[position] as usize] {
            Remark::None => number.into(),
            Remark::Flag(flag) => Cell { value: number, flag: Some(flag.clone()) },
            Remark::Missing(missing) => Value::Missing(missing.clone()).into(),
            Remark::Blank => Cell::blank(),
        }
    }
}
