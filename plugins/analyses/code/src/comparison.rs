//! What changed in the kernels' resources from one build to another.

use std::collections::BTreeMap;

use rpc_plugin_api::values::Cell;
use rpc_plugin_api::views::{Body, Column, Finding, FindingKind, View};
use rpc_plugin_api::{Result, Workload};

use crate::resources::{Resources, shown_metrics};
use crate::tables::{kernel_row, table};
use crate::{NAME, SECTION};

pub fn view(baseline: &Workload, build: &Workload) -> Result<View> {
    let (old, new) = (Resources::of(baseline, baseline.kernels())?, Resources::of(build, build.kernels())?);
    let (metrics, renames) = (shown_metrics(build), build.renames());
    let mut unpaired: BTreeMap<&str, &Resources> = old.iter().map(|it| (it.kernel.name.as_str(), it)).collect();
    let presence =
        |it: &Resources, what: &str| kernel_row(&it.kernel, vec![Cell::text(what), Cell::blank(), Cell::blank()]);
    let mut rows = Vec::new();
    for now in &new {
        let renamed = renames.iter().find(|it| it.kernel == now.kernel.rank);
        let named = renamed.and_then(|rename| old.iter().find(|it| it.kernel.rank == rename.baseline)).unwrap_or(now);
        let Some(was) = unpaired.remove(named.kernel.name.as_str()) else {
            rows.push(presence(now, "the kernel is new"));
            continue;
        };
        for (title, metric) in metrics.iter().filter(|(_, it)| was.count(&it.name) != now.count(&it.name)) {
            rows.push(kernel_row(
                &now.kernel,
                vec![Cell::text(*title), was.cell(&metric.name), now.cell(&metric.name)],
            ));
        }
    }
    rows.extend(unpaired.into_values().map(|was| presence(was, "the kernel is gone")));
    let columns = vec![Column::label("Change"), Column::value("Before"), Column::value("After")];
    let path = build.info().path;
    let view = table("changes", &format!("What Changed in {path}"), columns, rows).unwrap_or_else(|| {
        let detail = "Every kernel has the same registers, LDS, scratch, spills and occupancy as in the baseline.";
        let finding = Finding::new("same-resources", FindingKind::Note, detail);
        View::new(format!("{NAME}.changes"), format!("No resource changed in {path}"), SECTION, Body::Finding(finding))
    });
    Ok(View { summary: true, ..view })
}
