//! Rewrites `rocprofv3`'s marker trace as range tables, and finds the range of each launch.
//!
//! Its files do not say when a kernel was launched, but their correlation ids tell in which range.

use std::collections::{HashMap, HashSet};
use std::io::{self, BufRead};

use rpc_tool_protocol::markers::{Range, RangeEnd, RangeKind};
use rpc_tool_protocol::rows::Launch;

/// A row of `marker_api_trace.csv`.
struct Marker {
    domain: String,
    message: String,
    thread: u64,
    correlation: u64,
    start_ns: u64,
    end_ns: u64,
}

impl Marker {
    /// `rocprofv3` puts quotes around a message and escapes nothing in it, so a row is read from both ends.
    fn parse(row: &str) -> Option<Self> {
        let (domain, rest) = row.strip_prefix('"')?.split_once("\",\"")?;
        let (message, numbers) = rest.trim_end().rsplit_once("\",")?;
        let numbers: Vec<u64> = numbers.split(',').map(|number| number.parse().ok()).collect::<Option<_>>()?;
        let [_pid, thread, correlation, start_ns, end_ns] = numbers[..] else { return None };
        Some(Self { domain: domain.to_owned(), message: message.to_owned(), thread, correlation, start_ns, end_ns })
    }

    /// The file also lists marks, which take no time, and calls of `roctxGetThreadId`.
    fn is_range(&self) -> bool {
        self.domain.starts_with("MARKER_CORE") && self.end_ns > self.start_ns && self.message != "roctxGetThreadId"
    }
}

#[derive(Default)]
pub(super) struct MarkerTrace {
    /// In the order of their correlation ids, which serve as their ids.
    pub ranges: Vec<Range>,
    pub ends: Vec<RangeEnd>,
    /// Those of marks and other calls.
    other_correlations: Vec<u64>,
    /// From ROCm 7.0, a range lends its correlation id to what is launched in it.
    lends_ids: bool,
}

impl MarkerTrace {
    pub fn read(file: impl BufRead) -> io::Result<Self> {
        let (mut trace, mut markers, mut row) = (Self::default(), Vec::new(), String::new());
        for line in file.split(b'\n').skip(1) {
            row.push_str(&String::from_utf8_lossy(&line?));
            let Some(marker) = Marker::parse(&row) else {
                row.push('\n');
                continue;
            };
            row.clear();
            trace.lends_ids |= marker.domain == "MARKER_CORE_RANGE_API";
            if marker.is_range() { markers.push(marker) } else { trace.other_correlations.push(marker.correlation) }
        }
        if !row.trim().is_empty() {
            return Err(io::Error::other("its marker trace has a row that is not whole"));
        }
        markers.sort_by_key(|marker| marker.correlation);
        let mut open_until: HashMap<u64, Vec<u64>> = HashMap::new();
        for Marker { message, thread, correlation: id, start_ns, end_ns, .. } in markers {
            // A started range has no thread before ROCm 7.0. Later, it shows only by outlasting the one around it.
            let stack = open_until.entry(thread).or_default();
            while stack.pop_if(|until| *until <= start_ns).is_some() {}
            let nests = thread != 0 && stack.last().is_none_or(|&until| end_ns <= until);
            stack.extend(nests.then_some(end_ns));
            let kind = if nests { RangeKind::Pushed } else { RangeKind::Started };
            trace.ranges.push(Range { id, kind, thread_id: thread, start_ns, message });
            trace.ends.push(RangeEnd { id, end_ns });
        }
        Ok(trace)
    }

    /// For a call or a copy in another of the run's files, which took an id too.
    pub fn note_other_call(&mut self, correlation: u64) {
        if !self.lends_ids {
            self.other_correlations.push(correlation);
        }
    }

    /// False if the ids do not add up, in which case no launch is given a range.
    pub fn place(&self, mut launches: Vec<&mut Launch>) -> bool {
        if self.lends_ids || self.ranges.is_empty() {
            let is_range = |id: &u64| self.ranges.binary_search_by_key(id, |range| range.id).is_ok();
            launches.into_iter().for_each(|launch| launch.range = Some(launch.correlation_id).filter(is_range));
            return true;
        }
        let Some(end_ids) = self.ids_of_ends(launches.iter().map(|launch| launch.correlation_id)) else { return false };
        launches.sort_by_key(|launch| launch.correlation_id);
        let (mut begun, mut open) = (self.ranges.iter().zip(end_ids).peekable(), Vec::new());
        for launch in launches {
            open.extend(std::iter::from_fn(|| begun.next_if(|(range, _)| range.id < launch.correlation_id)));
            open.retain(|(_, end_id)| *end_id > launch.correlation_id);
            // ROCm 6.2 does not say which thread it was.
            let is_own = |range: &Range| launch.thread_id == 0 || range.thread_id == launch.thread_id;
            let innermost = open.iter().rfind(|(range, _)| range.kind == RangeKind::Pushed && is_own(range));
            let innermost = innermost.or_else(|| open.iter().rfind(|(range, _)| range.kind == RangeKind::Started));
            launch.range = innermost.map(|(range, _)| range.id);
        }
        true
    }

    /// Before ROCm 7.0 every call and dispatch takes the next id. The ids that no row has are those of the calls that
    /// ended ranges, in the order of their times.
    fn ids_of_ends(&self, of_launches: impl Iterator<Item = u64>) -> Option<Vec<u64>> {
        let of_markers = self.ranges.iter().map(|range| range.id).chain(self.other_correlations.iter().copied());
        let known: HashSet<u64> = of_markers.chain(of_launches).collect();
        let mut unused = (1..).filter(|id| !known.contains(id));
        let mut by_time: Vec<usize> = (0..self.ends.len()).collect();
        by_time.sort_by_key(|&range| self.ends[range].end_ns);
        let mut ids = vec![0; by_time.len()];
        by_time.into_iter().zip(&mut unused).for_each(|(range, id)| ids[range] = id);
        let none_is_spare = unused.next() > known.iter().copied().max();
        (none_is_spare && self.ranges.iter().zip(&ids).all(|(range, &end)| range.id < end)).then_some(ids)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ranges_of(rows: &str, correlations: &[u64]) -> Option<Vec<Option<u64>>> {
        let trace = MarkerTrace::read(format!("header\n{rows}").as_bytes()).unwrap();
        let launch = |&correlation_id: &u64| Launch { correlation_id, thread_id: 7, ..Launch::default() };
        let mut launches: Vec<_> = correlations.iter().map(launch).collect();
        trace.place(launches.iter_mut().collect()).then(|| launches.iter().map(|launch| launch.range).collect())
    }

    #[test]
    fn a_message_may_hold_quotes_commas_and_line_breaks() {
        let file = "header\n\"MARKER_CORE_API\",\"say \"a\",1\nb\",9,7,1,10,20\n";
        assert_eq!(MarkerTrace::read(file.as_bytes()).unwrap().ranges[0].message, "say \"a\",1\nb");
    }

    #[test]
    fn an_old_trace_whose_ids_do_not_add_up_places_no_launch() {
        // push 1, push 2, launch 3, pop 4, launch 5, pop 6, launch 7.
        let rows = "\"MARKER_CORE_API\",\"inner\",9,7,2,20,30\n\"MARKER_CORE_API\",\"outer\",9,7,1,10,40\n";
        assert_eq!(ranges_of(rows, &[3, 5, 7]), Some(vec![Some(2), Some(1), None]));
        assert_eq!(ranges_of(rows, &[3, 5, 8]), None);
    }
}
