//! Adds to advice the source lines that the analysis of the kernel's code found.

use rpc_plugin_api::Workload;
use rpc_plugin_api::rich_views::RichView;
use rpc_plugin_api::values::Value;
use rpc_plugin_api::views::Body;

const CODE: &str = "code";
/// A rule of the packs, and the finding of `code` that has its lines.
const LINES_OF_RULES: [(&str, &str); 3] =
    [("occupancy-vgpr", "register-lines"), ("scratch-spill", "scratch-lines"), ("narrow-access", "narrow-load-lines")];

/// None if there are no lines for it. The host reports a failure of that analysis.
pub fn add_to(advice: &mut RichView, workload: &Workload) -> Option<()> {
    let Body::Finding(finding) = &mut advice.view.body else { return None };
    let (_, wanted) = LINES_OF_RULES.iter().find(|(rule, _)| *rule == finding.rule)?;
    let rank = finding.kernel.as_ref().filter(|_| workload.code_counts().functions > 0)?.rank;
    let lines = workload.results(CODE, Some(rank)).ok()?.into_iter().find_map(|view| match view.body {
        Body::Finding(found) if found.rule == *wanted => Some(found),
        _ => None,
    })?;
    let line = &lines.evidence.first()?.reading;
    let Value::Text(place) = &line.cell.value else { return None };
    advice.view.title += &format!(" ({} {place})", line.label.to_lowercase());
    finding.detail += &format!(" {}", lines.detail);
    Some(())
}
