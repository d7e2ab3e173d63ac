//! One parallel pass over a population: the totals of its inputs, and the spreads of its formulas.

use std::ops::Range;

use rayon::prelude::*;
use rpc_model::{InputError, RowsDone, Workload};

use super::columnwise::{CHUNK, Program, Runner};
use super::graph::Input;
use super::population::{OUTSIDE, Population};
use super::reduction::Total;
use super::screening::Screen;
use super::spread::{Detail, SpreadAccumulator};

/// All threads' tallies together stay under this, so that many cores do not multiply memory.
const TALLY_BUDGET: usize = 256 << 20;

/// How many inputs are totalled together: few enough that their values stay in the first cache.
const TILE: usize = 32;

pub struct Scan<'a> {
    pub workload: &'a Workload,
    /// For each row, whether its counters cannot be true. It may be empty.
    pub voided: &'a [bool],
    pub population: &'a Population,
    pub program: &'a Program,
    /// The inputs to total, in every stratum.
    pub inputs: &'a [Input],
    /// What is wanted of each of the program's formulas.
    pub details: &'a [Detail],
    pub group_of_stratum: &'a [u32],
    pub groups: usize,
    /// It is shown each batch that is read.
    pub screen: Option<&'a Screen>,
}

pub struct Tally {
    /// By stratum, then input, so that a dispatch adds to adjacent sums.
    sums: Vec<f64>,
    /// How many dispatches lack the input, in the same order.
    gaps: Vec<u32>,
    /// How many dispatches of each stratum were added.
    launches: Vec<u32>,
    /// By formula, then group.
    pub spreads: Vec<SpreadAccumulator>,
}

impl Scan<'_> {
    pub fn run(&self) -> Result<Tally, InputError> {
        let (batches, done) = (self.workload.counters.batches(), self.workload.counters.progress());
        if batches.len() <= 1 {
            return self.shard(&batches, &done);
        }
        let tally_bytes = self.inputs.len() * self.population.strata() * size_of::<Total>()
            + self.details.len() * self.groups * size_of::<SpreadAccumulator>();
        let shards = rayon::current_num_threads().min(TALLY_BUDGET / tally_bytes.max(1)).max(1);
        let tallies: Vec<_> =
            batches.par_chunks(batches.len().div_ceil(shards)).map(|shard| self.shard(shard, &done)).collect();
        // In order, so that sums and the first error are the same on every run.
        tallies.into_iter().reduce(|whole, part| Ok(whole?.merged(part?))).expect("there are batches")
    }

    fn shard(&self, batches: &[Range<usize>], done: &RowsDone) -> Result<Tally, InputError> {
        let mut tally = Tally {
            sums: vec![0.0; self.population.strata() * self.inputs.len()],
            gaps: vec![0; self.population.strata() * self.inputs.len()],
            launches: vec![0; self.population.strata()],
            spreads: self.empty_spreads(),
        };
        let located: Vec<_> = self.inputs.iter().map(|input| self.program.locate(*input)).collect();
        let mut runner = Runner::new(self.program, self.workload, self.voided);
        let mut screen = self.screen.map(|screen| (screen, screen.runner()));
        let stratum_of = &self.population.stratum_of_row;
        for batch in batches {
            done(batch.len());
            let members: Vec<_> = batch.clone().filter(|&row| stratum_of[row] != OUTSIDE).collect();
            let mut grouped = members.clone();
            grouped
                .retain(|&row| !self.details.is_empty() && self.group_of_stratum[stratum_of[row] as usize] != OUTSIDE);
            if grouped.is_empty() && (members.is_empty() || located.is_empty()) {
                continue;
            }
            runner.load(batch.clone())?;
            if let Some((screen, of_checks)) = &mut screen {
                of_checks.load_from(&runner, batch.clone());
                screen.test(of_checks, batch.clone());
            }
            members.chunks(CHUNK).for_each(|rows| self.add_totals(&runner, &located, rows, &mut tally));
            grouped.chunks(CHUNK).for_each(|rows| self.add_spreads(&mut runner, rows, &mut tally));
        }
        Ok(tally)
    }

    fn empty_spreads(&self) -> Vec<SpreadAccumulator> {
        let mut dispatches = vec![0; self.groups];
        for (&group, launches) in self.group_of_stratum.iter().zip(&self.population.launches) {
            if group != OUTSIDE {
                dispatches[group as usize] += launches;
            }
        }
        let of_groups = |&detail| dispatches.iter().map(move |&count| SpreadAccumulator::expecting(count, detail));
        self.details.iter().flat_map(of_groups).collect()
    }

    fn add_totals(&self, runner: &Runner, located: &[Input], rows: &[usize], tally: &mut Tally) {
        let strata: Vec<_> = rows.iter().map(|&row| self.population.stratum_of_row[row] as usize).collect();
        strata.iter().for_each(|&stratum| tally.launches[stratum] += 1);
        let mut tile = [[0.0; CHUNK]; TILE];
        for (first, inputs) in (0..).step_by(TILE).zip(located.chunks(TILE)) {
            for (position, (input, values)) in (first..).zip(inputs.iter().zip(&mut tile)) {
                runner.gather(*input, rows, values);
                if values.iter().fold(false, |any, value| any | value.is_nan()) {
                    for (stratum, value) in strata.iter().zip(values).filter(|(_, value)| value.is_nan()) {
                        tally.gaps[stratum * located.len() + position] += 1;
                        *value = 0.0;
                    }
                }
            }
            for (row, stratum) in (0..CHUNK).zip(&strata) {
                let sums = &mut tally.sums[stratum * located.len() + first..][..inputs.len()];
                sums.iter_mut().zip(&tile).for_each(|(sum, values)| *sum += values[row]);
            }
        }
    }

    fn add_spreads(&self, runner: &mut Runner, rows: &[usize], tally: &mut Tally) {
        let group_of = |row: &usize| self.group_of_stratum[self.population.stratum_of_row[*row] as usize] as usize;
        let groups: Vec<_> = rows.iter().map(group_of).collect();
        let stretches: Vec<_> = groups.chunk_by(|a, b| a == b).collect();
        runner.run(rows);
        for (formula, (detail, spreads)) in self.details.iter().zip(tally.spreads.chunks_mut(self.groups)).enumerate() {
            let mut values = runner.result(formula).as_slice();
            for stretch in &stretches {
                let own;
                (own, values) = values.split_at(stretch.len());
                spreads[stretch[0]].add_all(own, *detail);
            }
        }
    }
}

impl Tally {
    /// For each input, its total in each stratum.
    pub fn totals(&self) -> impl Iterator<Item = Vec<Total>> {
        let inputs = self.sums.len() / self.launches.len().max(1);
        (0..inputs).map(move |input| {
            let places = self.launches.iter().zip((input..).step_by(inputs));
            places
                .map(|(launches, at)| Total { sum: self.sums[at], count: u64::from(launches - self.gaps[at]) })
                .collect()
        })
    }

    fn merged(mut self, other: Self) -> Self {
        self.sums.iter_mut().zip(other.sums).for_each(|(ours, theirs)| *ours += theirs);
        for (ours, theirs) in [(&mut self.gaps, other.gaps), (&mut self.launches, other.launches)] {
            ours.iter_mut().zip(theirs).filter(|(_, theirs)| *theirs > 0).for_each(|(ours, theirs)| *ours += theirs);
        }
        self.spreads.iter_mut().zip(other.spreads).for_each(|(ours, theirs)| ours.merge(theirs));
        self
    }
}
