//! A stretch of a run's time, as a filter.

use std::fmt::{self, Display};
use std::ops::Range;
use std::str::FromStr;

use rpc_model::{InputError, Workload};

use crate::presentation::TimeUnit;

const FORM: &str = "write FROM-TO with units, such as 1.5s-2s. Either end may be left out, as in 200ms-";

/// Counted from the start of each process's first dispatch, since processes may have different clocks.
#[derive(Debug, Clone, PartialEq)]
pub struct TimeWindow {
    written: String,
    nanoseconds: Range<u64>,
}

fn nanoseconds(text: &str, open_end: u64) -> Result<u64, &'static str> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    match (number.trim().parse::<f64>(), unit.trim().parse::<TimeUnit>()) {
        _ if text.trim().is_empty() => Ok(open_end),
        (Ok(0.0), _) if unit.is_empty() => Ok(0),
        (Ok(number), Ok(unit)) if number >= 0.0 => Ok((number * unit.nanoseconds).round() as u64),
        _ => Err(FORM),
    }
}

impl FromStr for TimeWindow {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (from, to) = text.split_once('-').ok_or(FORM)?;
        let nanoseconds = nanoseconds(from, 0)?..nanoseconds(to, u64::MAX)?;
        if nanoseconds.is_empty() {
            return Err("the window must end after it begins");
        }
        Ok(Self { written: text.to_owned(), nanoseconds })
    }
}

impl Display for TimeWindow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written)
    }
}

impl TimeWindow {
    /// Keeps the rows that start in the window.
    pub(crate) fn narrow(&self, workload: &Workload, rows: &mut Vec<u32>) -> Result<(), InputError> {
        let dispatches = &workload.dispatches;
        let start = |row: usize| Some((dispatches.launch(row).process.0 as usize, dispatches.timing(row).start_ns?));
        let mut origins = vec![u64::MAX; workload.processes.len()];
        (0..dispatches.len()).filter_map(start).for_each(|(process, at)| origins[process] = origins[process].min(at));
        let offset = |row: &u32| start(*row as usize).map(|(process, at)| at - origins[process]);
        let Some(last) = rows.iter().filter_map(offset).max() else {
            return Err(InputError::new("its dispatches have no start times", "Leave --time-window out."));
        };
        rows.retain(|row| offset(row).is_some_and(|offset| self.nanoseconds.contains(&offset)));
        if rows.is_empty() {
            let remedy = format!("The last one starts at {}ms.", last as f64 / 1e6);
            return Err(InputError::new(format!("no dispatch starts in --time-window {self}"), remedy));
        }
        Ok(())
    }
}
