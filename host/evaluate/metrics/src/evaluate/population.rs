//! A set of dispatches, divided into strata of one kernel each, and the totals of its inputs.

use std::sync::Arc;

use rpc_model::Workload;
use rustc_hash::FxHashMap;

use super::graph::Input;
use super::reduction::{Reduction, StratumKey, Total};

pub(super) const OUTSIDE: u32 = u32::MAX;

pub struct Population {
    pub(super) stratum_of_row: Vec<u32>,
    pub(super) launches: Vec<u64>,
    pub(super) counted: Vec<bool>,
    /// The strata in which no dispatch has counters that can be true. None until the dispatches were checked.
    pub(super) voided: Option<Vec<u32>>,
    /// Where launch sizes, or timed and untimed dispatches, are kept apart: the strata into which each of the caller's
    /// was split.
    pub(super) parts: Option<Vec<Vec<u32>>>,
    /// For a stratum of timed launches, the stratum of the untimed launches that are otherwise alike, and the reverse.
    pub(super) timing_counterparts: FxHashMap<u32, u32>,
    /// Kept between evaluations, so that further averages of the same counters read no file again.
    pub(super) totals: FxHashMap<Input, Vec<Total>>,
    /// For a population without dispatches: the reduction that stands for them, and each stratum's key in it.
    pub(super) reduced: Option<(Arc<Reduction>, Vec<StratumKey>)>,
}

impl Population {
    /// `members` pairs each dispatch row with its stratum. A stratum that has dispatches with counters leaves out those
    /// that were only timed, so that counters are held against the durations of their own dispatches.
    pub fn new(workload: &Workload, strata: usize, members: impl Iterator<Item = (usize, u32)> + Clone) -> Self {
        let dispatches = &workload.dispatches;
        let is_timed = |row: usize| dispatches.duration(row).is_some();
        if !workload.multiplexed_by_shape && members.clone().all(|(row, _)| is_timed(row)) {
            return Self::of_strata(workload, strata, members);
        }
        // One large launch in a single set would otherwise weigh on that set's counters alone, and the counters of an
        // untimed one would be divided by the others' durations.
        let kind = |row| (workload.multiplexed_by_shape.then(|| dispatches.launch(row).shape.size()), is_timed(row));
        let (mut numbers, mut parts) = (FxHashMap::default(), vec![Vec::new(); strata]);
        let part_of = |(row, stratum): (usize, u32)| {
            let next = numbers.len() as u32;
            let part = numbers.entry((stratum, kind(row))).or_insert_with(|| {
                parts[stratum as usize].push(next);
                next
            });
            (row, *part)
        };
        let members: Vec<_> = members.map(part_of).collect();
        let counterpart = |(&(stratum, (size, timed)), &part): (&(u32, (_, bool)), &u32)| {
            Some((part, *numbers.get(&(stratum, (size, !timed)))?))
        };
        let timing_counterparts = numbers.iter().filter_map(counterpart).collect();
        Self {
            parts: Some(parts),
            timing_counterparts,
            ..Self::of_strata(workload, numbers.len(), members.iter().copied())
        }
    }

    fn of_strata(workload: &Workload, strata: usize, members: impl Iterator<Item = (usize, u32)> + Clone) -> Self {
        let dispatches = &workload.dispatches;
        let mut counted = vec![false; strata];
        for (row, stratum) in members.clone() {
            counted[stratum as usize] |= dispatches.counted(row);
        }
        let (mut stratum_of_row, mut launches) = (vec![OUTSIDE; dispatches.len()], vec![0; strata]);
        for (row, stratum) in members.filter(|&(row, stratum)| dispatches.counted(row) == counted[stratum as usize]) {
            stratum_of_row[row] = stratum;
            launches[stratum as usize] += 1;
        }
        let (timing_counterparts, totals) = Default::default();
        Self {
            stratum_of_row,
            launches,
            counted,
            voided: None,
            parts: None,
            timing_counterparts,
            totals,
            reduced: None,
        }
    }

    /// Treats the dispatches whose counters cannot be true like those that were only timed.
    pub(super) fn leave_out(&mut self, voided: &[bool]) {
        if self.voided.is_some() {
            return;
        }
        let mut sound = self.launches.clone();
        let members = self.stratum_of_row.iter().zip(voided);
        members.filter(|(it, voided)| **voided && **it != OUTSIDE).for_each(|(&it, _)| sound[it as usize] -= 1);
        for (stratum, _) in self.stratum_of_row.iter_mut().zip(voided).filter(|(_, voided)| **voided) {
            if sound.get(*stratum as usize).is_some_and(|&sound| sound > 0) {
                *stratum = OUTSIDE;
            }
        }
        let strata = self.voided.insert(Vec::new());
        for (stratum, sound) in sound.into_iter().enumerate() {
            if sound > 0 {
                self.launches[stratum] = sound;
            } else if self.launches[stratum] > 0 {
                self.counted[stratum] = false;
                strata.push(stratum as u32);
            }
        }
    }

    pub(super) fn is_voided(&self, stratum: u32) -> bool {
        self.voided.as_ref().is_some_and(|voided| voided.binary_search(&stratum).is_ok())
    }

    pub(super) fn strata(&self) -> usize {
        self.launches.len()
    }

    /// The strata that stand for a group: those with counters, if it has any.
    pub(super) fn representatives(&self, group: &[u32]) -> Vec<u32> {
        let parts_of =
            |parts: &Vec<Vec<u32>>| group.iter().flat_map(|&whole| &parts[whole as usize]).copied().collect();
        let group: Vec<u32> = self.parts.as_ref().map_or_else(|| group.to_vec(), parts_of);
        let any_counted = group.iter().any(|&stratum| self.counted[stratum as usize]);
        let represents =
            |stratum: &u32| self.launches[*stratum as usize] > 0 && self.counted[*stratum as usize] == any_counted;
        group.into_iter().filter(represents).collect()
    }

    /// Timed and untimed launches count together, unless `of_timed` says that the formula reads the duration.
    fn total(&self, totals: &[Total], stratum: u32, of_timed: bool) -> Total {
        let own = totals[stratum as usize];
        let is_alike =
            |counterpart: &&u32| !of_timed && self.counted[**counterpart as usize] == self.counted[stratum as usize];
        let counterpart =
            self.timing_counterparts.get(&stratum).filter(is_alike).map(|&counterpart| totals[counterpart as usize]);
        counterpart
            .map_or(own, |counterpart| Total { sum: own.sum + counterpart.sum, count: own.count + counterpart.count })
    }

    pub(super) fn keep_holders(&self, strata: &mut Vec<u32>, input: Input, of_timed: bool) {
        let totals = &self.totals[&input];
        strata.retain(|&stratum| self.total(totals, stratum, of_timed).count > 0);
    }

    /// The mean within each stratum, weighted by its launches. Every stratum holds the input.
    pub(super) fn mean(&self, strata: &[u32], input: Input, of_timed: bool) -> f64 {
        let totals = &self.totals[&input];
        let (mut sum, mut weight) = (0.0, 0.0);
        for &stratum in strata {
            let (total, launches) = (self.total(totals, stratum, of_timed), self.launches[stratum as usize] as f64);
            sum += total.sum * (launches / total.count as f64);
            weight += launches;
        }
        sum / weight
    }
}
