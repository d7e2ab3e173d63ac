//! What some shards made of their ranks.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use rpc_import::RankSubset;
use rpc_metrics::{Reduction, SKETCH_ERROR};
use rpc_model::{
    CounterColumn, CounterName, CounterTable, Dispatches, InputError, KeptTable, KernelNames, MeasuredCeiling, Note,
    NoteLevel, Pass, PassId, Workload, listed,
};
use rpc_query::{Reduced, ReducedKernels};
use serde::{Deserialize, Serialize};

use crate::Shard;

const MOST_WARNINGS: usize = 20;
const START_OVER: &str = "Remove the folder of parts, and run all shards again.";

#[derive(Serialize, Deserialize)]
pub struct Part {
    /// The job, the number of shards and their flags. Only parts that agree on it merge.
    origin: String,
    shard_count: u32,
    shards: BTreeSet<u32>,
    job_size: Option<u32>,
    ranks: BTreeSet<u32>,
    recording: Recording,
    reduced: Reduced,
}

/// What a workload holds beside its dispatches and counters.
#[derive(Default, Serialize, Deserialize)]
struct Recording {
    simulated: bool,
    facts: Vec<(String, String)>,
    ceilings: Vec<MeasuredCeiling>,
    blocks: Vec<String>,
    named_counters: Vec<String>,
    /// Each pass's name and counters.
    passes: Vec<(String, BTreeSet<String>)>,
    warnings: Vec<String>,
    /// Those of each shard that has any.
    kept_tables: Vec<Vec<KeptTable>>,
}

/// What a report needs beside the workload that came with it.
pub struct Merged {
    pub metrics: Arc<Reduction>,
    pub kernels: ReducedKernels,
}

impl Recording {
    fn of(workload: &Workload) -> Self {
        let mut passes: Vec<_> = workload.passes.iter().map(|pass| (pass.name.clone(), BTreeSet::new())).collect();
        for column in workload.counters.columns() {
            passes[column.pass.0 as usize].1.insert(column.counter.to_string());
        }
        let warnings = workload.notes.iter().filter(|note| note.level == NoteLevel::Warning);
        Self {
            simulated: workload.simulated,
            facts: workload.machine.iter().map(|(name, text)| (name.into(), text.unwrap_or_default().into())).collect(),
            ceilings: workload.ceilings.clone(),
            blocks: workload.profiled_blocks.clone(),
            named_counters: workload.named_counters.clone(),
            passes,
            warnings: warnings.map(|note| note.text.clone()).collect(),
            kept_tables: Vec::new(),
        }
    }

    fn merge(&mut self, other: Self) {
        self.simulated |= other.simulated;
        if self.facts.is_empty() {
            (self.facts, self.blocks, self.named_counters) = (other.facts, other.blocks, other.named_counters);
        }
        if self.ceilings.is_empty() {
            self.ceilings = other.ceilings;
        }
        for (name, counters) in other.passes {
            match self.passes.iter_mut().find(|(known, _)| *known == name) {
                Some((_, known)) => known.extend(counters),
                None => self.passes.push((name, counters)),
            }
        }
        self.kept_tables.extend(other.kept_tables);
        for warning in other.warnings {
            if self.warnings.len() < MOST_WARNINGS && !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
    }

    fn workload(self, path: &Path) -> Workload {
        let mut workload = Workload::new(path, "merged parts", KernelNames::default(), Dispatches::default());
        let mut counters = CounterTable::new(0);
        for (pass, (name, recorded)) in (0..).map(PassId).zip(self.passes) {
            workload.passes.push(Pass { name, durations_ns: Vec::new() });
            let columns = recorded.iter().map(|counter| CounterColumn { counter: CounterName::parse(counter), pass });
            columns.for_each(|column| counters.push(column, Vec::new()));
        }
        self.facts.into_iter().for_each(|(name, text)| workload.machine.set(&name, text));
        Workload {
            simulated: self.simulated,
            ceilings: self.ceilings,
            profiled_blocks: self.blocks,
            named_counters: self.named_counters,
            kept_tables: self.kept_tables,
            counters: Box::new(counters),
            notes: self.warnings.into_iter().map(Note::warning).collect(),
            ..workload
        }
    }
}

impl Part {
    /// `flags` describes all that changes what `reduce` gives: the reduction, the analyses' tables, and the warnings.
    pub fn new(
        shard: Shard,
        subset: RankSubset,
        flags: &str,
        reduce: impl FnOnce(Workload) -> Result<(Reduced, Vec<KeptTable>, Vec<Note>), InputError>,
    ) -> Result<Self, InputError> {
        let mut recording = subset.workload.as_ref().map(Recording::of).unwrap_or_default();
        if subset.workload.as_ref().is_some_and(|workload| workload.timelines.iter().any(|it| !it.is_empty())) {
            recording.warnings.push(
                "Parts hold no marker ranges, calls or copies. For those, pass the job's folder, or one rank's, without --shard."
                    .into(),
            );
        }
        if subset.workload.is_none() && !subset.ranks.is_empty() {
            recording.warnings.push(format!("No dispatch was recorded on rank {}.", listed(&subset.ranks, 8)));
        }
        let (reduced, tables, warnings) = subset.workload.map(reduce).transpose()?.unwrap_or_default();
        recording.kept_tables.extend((!tables.is_empty()).then_some(tables));
        recording.warnings.extend(warnings.into_iter().map(|note| note.text));
        Ok(Self {
            origin: format!("{}; {}; {flags}", subset.job, shard.count),
            shard_count: shard.count,
            shards: [shard.index].into(),
            job_size: subset.job_size,
            ranks: subset.ranks.into_iter().collect(),
            recording,
            reduced,
        })
    }

    pub(crate) fn merged(mut self, other: Self) -> Result<Self, InputError> {
        if self.origin != other.origin {
            let cause = "it differs from the parts before it in its profile, its number of shards or its flags";
            return Err(InputError::new(cause, START_OVER));
        }
        if let Some(shard) = other.shards.intersection(&self.shards).next() {
            return Err(InputError::new(format!("shard {shard} is in an earlier part too"), START_OVER));
        }
        if let Some(rank) = other.ranks.intersection(&self.ranks).next() {
            let remedy = "Remove its folder from an earlier job, and run all shards again.";
            return Err(InputError::new(format!("rank {rank} is in an earlier part too"), remedy));
        }
        self.shards.extend(other.shards);
        self.ranks.extend(other.ranks);
        self.job_size = self.job_size.or(other.job_size);
        self.recording.merge(other.recording);
        self.reduced.merge(other.reduced);
        Ok(self)
    }

    /// Refuses a part that lacks a shard, since its numbers would pass for the whole job's.
    pub fn into_workload(self, path: &Path) -> Result<(Workload, Merged), InputError> {
        let count = self.shard_count;
        if let Some(first) = (0..count).find(|shard| !self.shards.contains(shard)) {
            let absent = listed((first..count).filter(|shard| !self.shards.contains(shard)), 8);
            let remedy =
                format!("Wait for the shards, or run each that failed again, as with --shard {first}/{count}.");
            return Err(
                InputError::new(format!("of {count} shards, these have no part: {absent}"), remedy).in_file(path)
            );
        }
        let (mut workload, Reduced { metrics, kernels }) = (self.recording.workload(path), self.reduced);
        let estimated;
        (workload.kernel_totals, estimated) = kernels.totals(&mut workload.kernels);
        if workload.kernel_totals.is_empty() {
            return Err(InputError::new("no rank recorded a dispatch", "Profile again.").in_file(path));
        }
        if let Some(size) = self.job_size.filter(|&size| size as usize > self.ranks.len()) {
            workload
                .notes
                .push(Note::warning(format!("Only {} of the job's {size} ranks are here.", self.ranks.len())));
        }
        let error = 100.0 * SKETCH_ERROR;
        workload
            .notes
            .extend(estimated.then(|| Note::info(format!("Median durations are estimates within {error:.1}%."))));
        Ok((workload, Merged { metrics: metrics.into(), kernels }))
    }
}
