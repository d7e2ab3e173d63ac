//! The stand-in for a session, and for its streams of views.

use std::cell::RefCell;
use std::collections::VecDeque;

use super::Workload;
use crate::Result;
use crate::data::Settings;
use crate::rich_views::RichView;
use crate::values::{Unit, UnitKind};
use crate::views::View;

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
