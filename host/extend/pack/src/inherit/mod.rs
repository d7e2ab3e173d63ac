//! Lays a pack over its parent.

pub mod memory;
pub mod required;
mod roofs;
pub mod rules;

use rpc_model::pack::advice::bound_of_likely;
use rpc_model::pack::drift::Cause;
use rpc_model::pack::{CounterBlock, CounterCatalog, Metric, Pack, RowLayout, RowPosition, TableLayout};
use rpc_model::{PackFault, PackFaults};
use rustc_hash::FxHashMap;

/// `child` with all that it inherits from `parent`, which is itself flattened.
pub fn inherit(parent: Pack, child: Pack, faults: &mut PackFaults) -> Pack {
    let mut pack = Pack { name: child.name, format: child.format, ..parent };
    replace_if_given(&mut pack.caveat, child.caveat);
    replace_if_given(&mut pack.power_levels, child.power_levels);
    required::open(&mut pack, child.required);
    replace_or_put_first(&mut pack.instructions, child.instructions, |a, b| a.name == b.name);
    replace_or_put_first(&mut pack.kernel_names, child.kernel_names, |a, b| a.name == b.name);
    replace_or_add(&mut pack.units, child.units, |a, b| a.name == b.name);
    replace_or_add(&mut pack.facts, child.facts, |a, b| a.name == b.name);
    pack.fact_rules.extend(child.fact_rules);
    replace_or_add(&mut pack.dimensions, child.dimensions, |a, b| a.name == b.name);
    merge_counters(&mut pack.counters, child.counters);
    replace_or_add(&mut pack.lets, child.lets, |a, b| a.name == b.name);
    replace_or_add(&mut pack.normalizers, child.normalizers, |a, b| a.name == b.name);
    replace_or_add(&mut pack.panels, child.panels, |a, b| a.id == b.id);
    replace_or_add(&mut pack.sets, child.sets, |a, b| a.name == b.name);
    replace_or_add(&mut pack.thresholds, child.thresholds, |a, b| a.metric == b.metric);
    replace_or_add(&mut pack.causes, child.causes, |a, b| a.metric == b.metric);
    replace_or_add(&mut pack.benchmarks, child.benchmarks, |a, b| a.name == b.name);
    replace_or_add(&mut pack.kernel_sources, child.kernel_sources, |a, b| a.name == b.name);
    let mut positions: FxHashMap<_, _> = pack.metrics.iter().map(|metric| metric.name.clone()).zip(0..).collect();
    for metric in child.metrics {
        let position = *positions.entry(metric.name.clone()).or_insert(pack.metrics.len());
        match pack.metrics.get_mut(position) {
            Some(known) => amend_metric(known, metric),
            None => pack.metrics.push(metric),
        }
    }
    for table in child.tables {
        amend_table(&mut pack.tables, table, faults);
    }
    for name in &child.without {
        faults.check(&["without"], || drop_definition(&mut pack, name));
    }
    required::close(&mut pack);
    memory::inherit(&mut pack, child.memory_chart, child.stall_tree, faults);
    rules::inherit(&mut pack, child.rules, faults);
    roofs::inherit(&mut pack, child.roofs, faults);
    pack
}

pub(crate) fn require_metric(metrics: &[Metric], name: &str) -> Result<(), PackFault> {
    PackFault::require("metric", name, metrics.iter().map(|metric| metric.name.as_str()), "Define it under `metrics`.")
}

pub(crate) fn replace_or_add<T>(known: &mut Vec<T>, new: Vec<T>, same: impl Fn(&T, &T) -> bool) {
    for item in new {
        match known.iter_mut().find(|known| same(known, &item)) {
            Some(known) => *known = item,
            None => known.push(item),
        }
    }
}

/// For a list in which the first that fits decides, so that a child's new entries win.
fn replace_or_put_first<T>(known: &mut Vec<T>, new: Vec<T>, same: impl Fn(&T, &T) -> bool) {
    let inherited = known.len();
    replace_or_add(known, new, same);
    known.rotate_left(inherited);
}

fn replace_if_given<T>(known: &mut Option<T>, new: Option<T>) {
    if new.is_some() {
        *known = new;
    }
}

pub(crate) fn merge_counters(known: &mut CounterCatalog, new: CounterCatalog) {
    replace_if_given(&mut known.cycle_counter, new.cycle_counter);
    for block in new.blocks {
        known.recorded_only.retain(|counter| !block.counters.contains(counter));
        match known.blocks.iter_mut().find(|known| known.name == block.name) {
            Some(known) => {
                replace_if_given(&mut known.slots, block.slots);
                replace_or_add(&mut known.counters, block.counters, |a, b| a == b);
            }
            None => {
                let mut counters = Vec::new();
                replace_or_add(&mut counters, block.counters, |a, b| a == b);
                known.blocks.push(CounterBlock { counters, ..block });
            }
        }
    }
    replace_or_add(&mut known.accumulators, new.accumulators, |a, b| a.name == b.name);
    replace_or_add(&mut known.events, new.events, |a, b| a.counter == b.counter);
    for block in &mut known.blocks {
        block.counters.retain(|counter| !new.recorded_only.contains(counter));
    }
    replace_or_add(&mut known.recorded_only, new.recorded_only, |a, b| a == b);
}

fn amend_metric(known: &mut Metric, new: Metric) {
    replace_if_given(&mut known.title, new.title);
    replace_if_given(&mut known.about, new.about);
    replace_if_given(&mut known.source, new.source);
    replace_if_given(&mut known.unit, new.unit);
    replace_if_given(&mut known.normalized, new.normalized);
    replace_if_given(&mut known.peak, new.peak);
    replace_if_given(&mut known.better, new.better);
    replace_if_given(&mut known.excess, new.excess);
}

fn amend_table(tables: &mut Vec<TableLayout>, mut new: TableLayout, faults: &mut PackFaults) {
    let (remove, add) = (std::mem::take(&mut new.remove), std::mem::take(&mut new.add));
    let position = tables.iter().position(|known| known.id == new.id).unwrap_or_else(|| {
        tables.push(new.clone());
        tables.len() - 1
    });
    let known = &mut tables[position];
    replace_if_given(&mut known.title, new.title);
    replace_if_given(&mut known.columns, new.columns);
    replace_if_given(&mut known.each, new.each);
    replace_if_given(&mut known.metric, new.metric);
    replace_if_given(&mut known.rows, new.rows);

    let rows = known.rows.get_or_insert_default();
    let find = |rows: &[RowLayout], metric: &str| {
        let shown = rows.iter().map(|row| row.metric.as_str());
        let no_row = || PackFault::unknown("row", metric, shown.clone(), "Name a metric that the table has.");
        shown.clone().position(|shown| shown == metric).ok_or_else(no_row)
    };
    for metric in remove {
        faults.check(&["tables", &new.id, "remove"], || Ok(rows.remove(find(rows, &metric)?)));
    }
    for added in add {
        let position = faults.check(&["tables", &new.id, "add"], || match &added.position {
            RowPosition::AtEnd => Ok(rows.len()),
            RowPosition::Before(metric) => find(rows, metric),
            RowPosition::After(metric) => Ok(find(rows, metric)? + 1),
        });
        rows.insert(position.unwrap_or(rows.len()), added.row);
    }
}

fn drop_definition(pack: &mut Pack, name: &str) -> Result<(), PackFault> {
    let known = pack.metrics.iter().map(|it| it.name.as_str()).chain(pack.tables.iter().map(|it| it.id.as_str()));
    let known = known.chain(pack.required.iter().map(|it| it.name.as_str()));
    PackFault::require("metric or table", name, known, "Remove it.")?;
    pack.required.retain(|requirement| requirement.name != name);
    pack.metrics.retain(|metric| metric.name != name);
    pack.tables.retain(|table| table.id != name);
    pack.tables.retain(|table| table.metric.as_deref() != Some(name));
    for table in &mut pack.tables {
        table.rows.iter_mut().for_each(|rows| rows.retain(|row| row.metric != name));
        table.columns.iter_mut().for_each(|columns| columns.retain(|column| column.metric.as_deref() != Some(name)));
    }
    pack.thresholds.retain(|threshold| threshold.metric.as_deref() != Some(name));
    pack.causes.retain(|cause| cause.metric != name);
    let time_metric = Cause::time_metric(name);
    pack.metrics.retain(|metric| metric.name != time_metric && bound_of_likely(&metric.name) != Some(name));
    pack.sets.iter_mut().for_each(|set| set.metrics.retain(|metric| metric != name));
    Ok(())
}

#[cfg(test)]
mod tests {
    use rpc_model::InputError;

    use super::*;
    use crate::flatten;

    const PARENT: &str = "
name: parent
metrics: {a.x: {title: X, value: 1, unit: u}, a.y: {value: 2}, a.z: {value: 3}}
tables: {1.1: {title: T, rows: [a.x, a.y, a.z]}}
sets: {s: {about: S, metrics: [a.x, a.y]}}";

    fn child(text: &str) -> Result<Pack, InputError> {
        let parse = |text: &str| crate::parse_files(&[("pack.yaml", text)]).unwrap().pack;
        flatten([parse(PARENT), parse(&format!("name: child\n{text}"))])
    }

    fn rows(pack: &Pack) -> Vec<&str> {
        pack.tables[0].rows.iter().flatten().map(|row| row.metric.as_str()).collect()
    }

    #[test]
    fn a_child_replaces_only_the_fields_that_it_gives() {
        let metric = child("metrics: {a.x: {unit: v}}").unwrap().metrics.remove(0);
        assert_eq!((metric.title.as_deref(), metric.unit.as_deref()), (Some("X"), Some("v")));
    }

    #[test]
    fn rows_are_removed_first_and_then_added_in_their_places() {
        let edits = "tables: {1.1: {remove: [a.z], add: [{metric: a.z, before: a.y}, {metric: b.v, after: a.x}, b.w]}}";
        assert_eq!(rows(&child(edits).unwrap()), ["a.x", "b.v", "a.z", "a.y", "b.w"]);
    }

    #[test]
    fn a_dropped_metric_leaves_its_rows_and_sets() {
        let pack = child("without: [a.y]").unwrap();
        assert_eq!(rows(&pack), ["a.x", "a.z"]);
        assert_eq!(pack.sets[0].metrics, ["a.x"]);
    }

    #[test]
    fn a_childs_new_classes_come_first_and_a_replaced_one_keeps_its_place() {
        let parse = |text: &str| crate::parse_files(&[("pack.yaml", text)]).unwrap().pack;
        let parent = parse("name: p\nkernel_names: {a: {match: a}, b: {match: b}}");
        let child = parse("name: c\nkernel_names: {c: {match: c}, b: {match: B}, d: {match: d}}");
        let classes = flatten([parent, child]).unwrap().kernel_names;
        assert_eq!(Vec::from_iter(classes.iter().map(|class| class.pattern.as_str())), ["c", "d", "a", "B"]);
    }

    #[test]
    fn an_edit_that_names_nothing_is_refused() {
        assert!(child("without: [a.q]").unwrap_err().cause.contains("`a.q`"));
        assert_eq!(child("tables: {1.1: {remove: [a.q]}}").unwrap_err().place.unwrap(), "tables.1.1.remove");
    }
}
