//! The stand-in for a session, and for its streams of views.

use std::cell::RefCell;
use std::collections::VecDeque;

use super::Workload;
use crate::analyses::{Outcome, Scope};
use crate::data::Settings;
use crate::rich_views::{RichOutcome, RichView};
use crate::values::{OptionValue, PluginOption, Unit, UnitKind};
use crate::views::View;
use crate::{Analysis, Options, Result, RichAnalysis, check_rich_view, check_view};

/// Calls an analysis as the host does, which refuses a view that is not well formed.
pub fn analyze<A: Analysis>(session: &Session, scope: Scope, options: &Options) -> Result<Outcome> {
    let outcome = A::analyze(session, scope, options)?;
    outcome.views.iter().try_for_each(check_view).map(|()| outcome)
}

/// [`analyze`], for an analysis with pictures or gains of wall time.
pub fn analyze_rich<A: RichAnalysis>(session: &Session, scope: Scope, options: &Options) -> Result<RichOutcome> {
    let outcome = A::rich_outcome(session, scope, options)?;
    outcome.views.iter().try_for_each(check_rich_view).map(|()| outcome)
}

/// The manifest is not read, so a test also gives the options that have defaults.
pub fn options<'a>(values: impl IntoIterator<Item = (&'a str, OptionValue)>) -> Options {
    values.into_iter().map(|(name, value)| PluginOption { name: name.into(), value }).collect::<Vec<_>>().into()
}

#[derive(Clone)]
pub struct Session {
    pub settings: Settings,
    pub workloads: Vec<Workload>,
    /// The names of the analyses that the user asked for.
    pub asked_for: Vec<String>,
    pub summary_only: bool,
    pub wanted_selections: Vec<String>,
    pub views: Vec<View>,
}

impl Session {
    /// A session with the command line's default settings.
    pub fn of(workloads: Vec<Workload>) -> Self {
        let settings = Settings {
            host_version: "0.0.0".into(),
            plugins: Vec::new(),
            decimals: 2,
            time_unit: Unit::new(UnitKind::Time, "ns"),
            nanoseconds_per_time_unit: 1.0,
            normalization: "per_kernel".into(),
            top_count: 10,
            per_kernel: false,
            columns: None,
            show_descriptions: false,
        };
        let (asked_for, wanted_selections, views) = Default::default();
        Self { settings, workloads, asked_for, summary_only: false, wanted_selections, views }
    }

    pub fn settings(&self) -> Settings {
        self.settings.clone()
    }

    pub fn is_summary_only(&self) -> bool {
        self.summary_only
    }

    pub fn wanted_selections(&self) -> Vec<String> {
        self.wanted_selections.clone()
    }

    pub fn is_asked_for(&self, analysis: &str) -> bool {
        self.asked_for.iter().any(|name| name == analysis)
    }

    pub fn workloads(&self) -> Vec<Workload> {
        self.workloads.clone()
    }

    pub fn views(&self) -> Views {
        Views(RefCell::new(self.views.iter().cloned().map(RichView::from).collect()))
    }
}

pub struct Views(pub(super) RefCell<VecDeque<RichView>>);

impl Views {
    #[allow(clippy::should_implement_trait, reason = "it mirrors the host's resource")]
    pub fn next(&self) -> Result<Option<View>> {
        Ok(self.next_rich()?.map(RichView::into_plain))
    }

    pub fn next_rich(&self) -> Result<Option<RichView>> {
        Ok(self.0.borrow_mut().pop_front())
    }
}
