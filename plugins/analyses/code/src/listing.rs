//! One kernel's source lines beside its instructions, with the registers that are alive at each.

use std::collections::BTreeMap;
use std::ops::Range;

use rpc_plugin_api::values::Cell;
use rpc_plugin_api::views::{Body, Column, LineLink, Listing, ListingLine, ListingPane, View};
use rpc_sampled_code::{Line, Sources};

use crate::study::Study;
use crate::{NAME, SECTION};

const HEAT_STEEPNESS: i32 = 8;

pub fn view(study: &Study, sources: &Sources, most_instructions: usize) -> View {
    let all = study.program.instructions.len();
    let start = study.liveness.peak.saturating_sub(most_instructions / 2).min(all.saturating_sub(most_instructions));
    let shown = start..all.min(start.saturating_add(most_instructions));
    let (source, positions) = source_pane(study, sources);
    let instructions = instruction_pane(study, shown.clone(), &positions);
    let panes = if positions.is_empty() { vec![instructions] } else { vec![source, instructions] };
    let title = format!("Live Registers of {}", study.resources.kernel.short_name);
    let mut view = View::new(format!("{NAME}.listing"), title, SECTION, Body::Listing(Listing { panes }));
    view.notes.extend(study.doubt().map(|doubt| format!("The counts are {doubt}.")));
    if shown.len() < all {
        let count = shown.len();
        view.notes.push(format!(
            "These are the {count} of {all} instructions around the peak. -O {NAME}.instructions=0 lists all."
        ));
    }
    view
}

/// The pane, and where each line stands in it.
fn source_pane(study: &Study, sources: &Sources) -> (ListingPane, BTreeMap<Line, u32>) {
    let mut most_alive = BTreeMap::<Line, u32>::new();
    for (instruction, count) in study.program.instructions.iter().zip(&study.liveness.counts) {
        if let Some(most) = instruction.line.map(|line| most_alive.entry(line).or_default()) {
            *most = count.total().max(*most);
        }
    }
    let line = |(&line, &most): (&Line, &u32)| {
        let held = study.holders.iter().find(|holder| holder.line == Some(line)).map(|holder| holder.registers);
        ListingLine {
            location: sources.label(line),
            text: sources.text(line).unwrap_or_default().to_owned(),
            heat: held.map(|held| f64::from(held) / f64::from(study.liveness.most())),
            cells: vec![held.map_or_else(Cell::blank, |held| Cell::count(held.into())), Cell::count(most.into())],
            links: Vec::new(),
        }
    };
    let columns = ["Held at the Peak", "Most Alive"].map(Column::value).into();
    let pane = ListingPane { title: "Source".into(), columns, lines: most_alive.iter().map(line).collect() };
    (pane, most_alive.into_keys().zip(0..).collect())
}

fn instruction_pane(study: &Study, shown: Range<usize>, source_positions: &BTreeMap<Line, u32>) -> ListingPane {
    let Study { program, liveness, .. } = study;
    let has_agprs = liveness.counts.iter().any(|count| count.agprs > 0);
    let line = |at: usize| {
        let (instruction, count) = (&program.instructions[at], liveness.counts[at]);
        let counts = [Some(count.vgprs), has_agprs.then_some(count.agprs), Some(program.loops.depth_at(at))];
        let source = instruction.line.and_then(|line| source_positions.get(&line));
        ListingLine {
            location: instruction.offset.map_or("?".into(), |offset| format!("{offset:#x}")),
            text: instruction.text.clone().unwrap_or_else(|| "(not disassembled)".into()),
            // Much of a kernel is near its peak, so only the last stretch is warm.
            heat: Some((f64::from(count.total()) / f64::from(liveness.most().max(1))).powi(HEAT_STEEPNESS)),
            cells: counts.into_iter().flatten().map(|count| Cell::count(count.into())).collect(),
            links: Vec::from_iter(source.map(|&line| LineLink { pane: 0, line })),
        }
    };
    let titles = [Some("Live VGPRs"), has_agprs.then_some("Live AGPRs"), Some("Loop Depth")];
    let columns = titles.into_iter().flatten().map(Column::value).collect();
    ListingPane { title: "Instruction".into(), columns, lines: shown.map(line).collect() }
}
