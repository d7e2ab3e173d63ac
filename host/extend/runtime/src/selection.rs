//! Asks an analysis which dispatches the user's names stand for.

use std::sync::Arc;

use rpc_metrics::Blocks;
use rpc_model::text::escape_controls;
use rpc_model::{InputError, listed, printable};
use rpc_query::Report;
use rpc_query::query::NamedGroup;

use crate::calls::{NamedSelection, Outcome, Scope, Settings};
use crate::session::WantedSelections;
use crate::{Host, Kind, Request, Session, Subject};

impl Host {
    /// A session that shows nothing, in which analyses can be asked about `report`.
    pub fn session_on(self: &Arc<Self>, report: Arc<Report>, settings: Settings) -> Result<Arc<Session>, InputError> {
        self.session_wanting(report, settings, None)
    }

    fn session_wanting(
        self: &Arc<Self>,
        report: Arc<Report>,
        settings: Settings,
        wanted: Option<WantedSelections>,
    ) -> Result<Arc<Session>, InputError> {
        let request = Request { settings, analyses: Vec::new(), default_analyses: false, summary_only: false };
        Session::wanting(self.clone(), vec![Subject { report, blocks: Blocks::default() }], request, wanted)
    }

    fn selections(
        self: &Arc<Self>,
        report: Arc<Report>,
        settings: Settings,
        analysis: &str,
        names: &[String],
    ) -> Result<Arc<Outcome>, InputError> {
        let plugin = self.catalog.require(Kind::Analysis, analysis, "analysis")?;
        let wanted = WantedSelections { analysis: analysis.to_owned(), names: names.to_vec() };
        let session = self.session_wanting(report, settings, Some(wanted))?;
        let outcome = session.outcome(plugin, Scope::Workload(0)).map_err(|cause| {
            let cause = session.failures().pop().map_or(cause, |failure| failure.cause);
            let cause = format!("{analysis} selected nothing: {}", escape_controls(cause.trim_end_matches('.')));
            InputError::new(cause, "Change the selection, or leave it out.")
        })?;
        self.selectors().push(plugin.clone());
        Ok(outcome)
    }

    /// The selections that an analysis gives for `KEY=*`. It names each `KEY=NAME`.
    pub fn groups(
        self: &Arc<Self>,
        report: Arc<Report>,
        settings: Settings,
        analysis: &str,
        key: &str,
    ) -> Result<Vec<NamedGroup>, InputError> {
        let outcome = self.selections(report, settings, analysis, &[format!("{key}=*")])?;
        let group = |selection: &NamedSelection| {
            let name = selection.name.strip_prefix(key)?.strip_prefix('=')?;
            Some(NamedGroup { name: name.to_owned(), dispatches: selection.dispatches.clone() })
        };
        Ok(outcome.selections.iter().filter_map(group).collect())
    }

    /// For each of `names`, the positions in `report` of the dispatches in the analysis's selection of that name.
    pub fn select(
        self: &Arc<Self>,
        report: Arc<Report>,
        settings: Settings,
        analysis: &str,
        names: &[String],
    ) -> Result<Vec<Vec<u64>>, InputError> {
        let count = report.workload().dispatches.len() as u64;
        let outcome = self.selections(report, settings, analysis, names)?;
        let positions = |name: &String| {
            let mut named = outcome.selections.iter().filter(|selection| selection.name == *name).peekable();
            if named.peek().is_none() {
                let known = listed(outcome.selections.iter().map(|selection| printable(&selection.name)), 20);
                let cause = format!("{analysis} has no selection `{}`", printable(name));
                return Err(InputError::new(cause, format!("Its selections: {known}.")));
            }
            let positions: Vec<u64> = named.flat_map(|selection| selection.dispatches.iter().copied()).collect();
            if positions.iter().any(|&position| position >= count) {
                let cause = format!("{analysis} selected a dispatch that does not exist");
                return Err(InputError::new(cause, "Mend the plugin, or leave the selection out."));
            }
            Ok(positions)
        };
        names.iter().map(positions).collect()
    }
}
