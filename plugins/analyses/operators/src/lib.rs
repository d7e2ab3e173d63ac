//! The `operators` analysis: which marker ranges launched each kernel.
//!
//! `labels` reads the ranges' texts, and `nesting` finds each range's parent. `paths` gives the same number to all
//! calls with the same ancestry, in any pass or process, which is what folds them. `tally` adds the dispatches up
//! along those paths for `views`; `select` instead gives the dispatches under the paths that match a glob.
//! `rates` holds the operators whose shapes are known against the hardware's limit.

mod glob;
mod labels;
mod nesting;
mod paths;
mod placement;
mod rates;
mod select;
mod tally;
#[cfg(test)]
mod tests;
mod views;
mod warnings;

use rpc_plugin_api::analyses::{Needs, Outcome, Scope};
use rpc_plugin_api::{Analysis, Options, Result, Session};

use labels::Kind;
use paths::Paths;
use placement::Placement;
use tally::Tally;
use views::Views;

const NAME: &str = "operators";
const SECTION: &str = "Operators";
const HOW_TO_RECORD: &str =
    "Profile with --torch-trace, --triton-trace or --plugin operators, or give rocprofv3 --marker-trace.";

pub struct Operators;

rpc_plugin_api::export_analysis!(Operators);

impl Analysis for Operators {
    fn needs(_: &Session, _: &Options) -> Result<Needs> {
        Ok(Needs { marker_ranges: true, ..Needs::of_metrics(Vec::new()) })
    }

    fn analyze(session: &Session, scope: Scope, options: &Options) -> Result<Outcome> {
        let Scope::Workload(index) = scope else { return Err("it follows the ranges of one workload".into()) };
        let kind =
            Kind::named(options.text("kind").unwrap_or("all")).ok_or("the kind is torch, triton, user or all")?;
        let rows = options.integer("rows").and_then(|rows| usize::try_from(rows).ok()).unwrap_or(usize::MAX);
        let (workload, wanted) = (&session.workloads()[index as usize], session.wanted_selections());
        if !wanted.is_empty() {
            return Ok(Outcome { views: Vec::new(), selections: select::selections(workload, wanted)? });
        }
        if session.is_summary_only() && !session.is_asked_for(NAME) {
            return Ok(Vec::new().into());
        }
        let mut paths = Paths::new(options.flag("shapes"));
        let Some(placement) = Placement::of_fullest_pass(workload, &mut paths) else {
            return Ok(vec![views::no_ranges()].into());
        };
        let tally = Tally::new(workload, &placement, &mut paths, kind, options.flag("idle"));
        let shown = Views::new(workload, session.settings(), &paths, &tally, kind);
        let mut views = vec![shown.tree(rows), shown.by_name(session.is_summary_only())];
        let mut warnings = Vec::from_iter(warnings::of_nesting(workload, &placement, &paths));
        warnings.extend(warnings::of_other_passes(workload, &placement, &mut paths));
        // The rates can reuse its memory.
        drop(placement);
        if !session.is_summary_only() && matches!(kind, Kind::Any | Kind::Torch) {
            views.extend(rates::views(workload, &session.settings())?);
        }
        views.extend(warnings);
        Ok(views.into())
    }
}
