//! Operators against the hardware's limit, from the shapes of their tensors and with no counters.
//!
//! `inputs` reads a call's shapes, and `work` turns them into operations and bytes. This module adds up the time of
//! the calls with the same work, and `views` holds that against the pack's peaks.

mod inputs;
#[cfg(test)]
mod tests;
mod views;
mod work;

use rpc_ancestry::{Ancestry, texts_of};
use rpc_plugin_api::data::Settings;
use rpc_plugin_api::timeline::Category;
use rpc_plugin_api::views::View;
use rpc_plugin_api::{Slice, Workload};
use rustc_hash::{FxHashMap, FxHashSet};

use inputs::Inputs;
use work::{Model, Work};

/// The only one that has kernels.
const TIMELINE: u32 = 0;

/// All calls of one operator with the same work.
struct Rate {
    operator: String,
    model: Model,
    work: Work,
    count: u64,
    nanoseconds: f64,
}

/// The GPU's work for one call.
struct Call {
    rate: usize,
    sum: u64,
    start: u64,
    end: u64,
    /// Its time would not be that of its work: a filter took one of its kernels, or it copied over the host's link.
    is_void: bool,
}

#[derive(Default)]
struct Rates {
    all: Vec<Rate>,
    by_work: FxHashMap<(String, String, [u64; 2], &'static str), usize>,
    /// By the numbers of an operator's name and arguments.
    by_arguments: FxHashMap<(u32, Option<u32>), Option<usize>>,
}

impl Rates {
    fn position(&mut self, operator: &str, model: Model, inputs: &Inputs) -> Option<usize> {
        let work = model.work(inputs)?;
        let key =
            (operator.to_owned(), work.shape.clone(), [work.flops, work.bytes].map(f64::to_bits), work.data_type.name);
        Some(*self.by_work.entry(key).or_insert_with(|| {
            self.all.push(Rate { operator: operator.to_owned(), model, work, count: 0, nanoseconds: 0.0 });
            self.all.len() - 1
        }))
    }

    fn of_call(&mut self, workload: &Workload, call: &Slice, text: &str, model: Model) -> Option<usize> {
        let key = (call.short_name, call.arguments);
        if let Some(&known) = self.by_arguments.get(&key) {
            return known;
        }
        let marker = rpc_markers::parse(text);
        let of_list =
            |list| Inputs::of_arguments(&workload.slice_arguments(TIMELINE, &[list]).next().unwrap_or_default());
        let inputs = call.arguments.map(of_list).or_else(|| Some(Inputs::of_marker(&marker.arguments()?)));
        let position = inputs.and_then(|inputs| self.position(&marker.name, model, &inputs));
        self.by_arguments.insert(key, position);
        position
    }
}

fn measure(workload: &Workload) -> Vec<Rate> {
    let is_marked = |category: &Category| matches!(category, Category::Operator | Category::Range);
    let Some(info) = workload.timelines().into_iter().next().filter(|it| it.categories.iter().any(is_marked)) else {
        return Vec::new();
    };
    let kernels = workload.kernels();
    let of_runtime: FxHashSet<u32> = kernels.iter().filter(|it| it.is_of_runtime()).map(|it| it.rank).collect();
    let (mut rates, mut calls) = (Rates::default(), FxHashMap::<u32, Call>::default());
    for batch in workload.slice_batches(&info, &[Category::Kernel, Category::Copy, Category::Memset]) {
        let ancestry = Ancestry::of(workload, TIMELINE, &batch, |_| true);
        let texts = texts_of(
            workload,
            TIMELINE,
            ancestry.slices().filter(|it| is_marked(&it.category)).map(|it| it.short_name),
        );
        let model = |(&name, text): (&u32, &String)| Some((name, Model::of(&rpc_markers::parse(text).name)?));
        let models: FxHashMap<u32, Model> = texts.iter().filter_map(model).collect();
        for slice in batch.into_rows() {
            let operators = || ancestry.above(&slice).filter(|it| is_marked(&it.category));
            let modelled = |operator: &Slice| Some((*operator, *models.get(&operator.short_name)?));
            let of_matrices = operators().filter_map(modelled).find(|(_, model)| model.is_of_matrices());
            let Some((operator, model)) = of_matrices.or_else(|| modelled(operators().next()?)) else { continue };
            let Some(rate) = rates.of_call(workload, &operator, &texts[&operator.short_name], model) else { continue };
            let (start, end) = (slice.start, slice.end.unwrap_or(slice.start).max(slice.start));
            let call = calls.entry(operator.id).or_insert(Call { rate, sum: 0, start, end, is_void: false });
            (call.sum, call.start, call.end) = (call.sum + (end - start), call.start.min(start), call.end.max(end));
            let is_copy = slice.category == Category::Copy || slice.kernel.is_some_and(|it| of_runtime.contains(&it));
            call.is_void |= slice.category == Category::Kernel && slice.dispatch.is_none();
            call.is_void |= is_copy && !model.is_of_matrices();
        }
    }
    for call in calls.values().filter(|call| !call.is_void) {
        let rate = &mut rates.all[call.rate];
        rate.count += 1;
        // Kernels on several streams may overlap.
        rate.nanoseconds += call.sum.min(call.end - call.start) as f64;
    }
    rates.all.retain(|rate| rate.nanoseconds > 0.0);
    rates.all
}

/// Nothing if no operator that has a model recorded its shapes.
pub fn views(workload: &Workload, settings: &Settings) -> rpc_plugin_api::Result<Vec<View>> {
    let rates = measure(workload);
    if rates.is_empty() { Ok(Vec::new()) } else { views::of(workload, settings, &rates) }
}
