//! The new run's roofline, with each kernel's move from the baseline.

use std::collections::BTreeMap;

use rpc_plugin_api::Workload;
use rpc_plugin_api::views::{Body, Point, Scatter, View};

use crate::Comparison;

/// None if the roofline has no chart, or failed; the host reports a failure.
fn roofline(workload: &Workload) -> Option<Scatter> {
    let views = workload.results("roofline", None).ok()?;
    views.into_iter().find_map(|view| if let Body::Scatter(scatter) = view.body { Some(scatter) } else { None })
}

fn rank(point: &Point) -> Option<u32> {
    Some(point.kernel.as_ref()?.rank)
}

pub fn view(comparison: &Comparison) -> Option<View> {
    let (before, mut after) = (roofline(comparison.old.workload)?, roofline(comparison.new.workload)?);
    let places: BTreeMap<_, _> = before.points.iter().map(|point| ((rank(point), &point.tags), point.at)).collect();
    let old_ranks: BTreeMap<_, _> = comparison.pairing.pairs.iter().map(|it| (it.new.rank, it.old.rank)).collect();
    for point in &mut after.points {
        let old_rank = rank(point).and_then(|rank| old_ranks.get(&rank));
        point.came_from = old_rank.and_then(|&old_rank| places.get(&(Some(old_rank), &point.tags))).copied();
    }
    after.points.iter().any(|point| point.came_from.is_some_and(|from| from != point.at)).then(|| View {
        notes: vec![format!("The roofs are those of {}.", comparison.new.info.path)],
        ..comparison.view("roofline", "Moves on the Roofline", Body::Scatter(after))
    })
}
