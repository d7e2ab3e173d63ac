//! Making and reading the views of `wit/rich-views.wit`.

use std::ops::{Deref, DerefMut};

use crate::analyses::Outcome;
use crate::rich_views::{Picture, RichOutcome, RichView, StackedBars, WallGain};
use crate::views::View;
use crate::{Result, Views};

impl From<View> for RichView {
    fn from(view: View) -> Self {
        Self { view, analysis: None, picture: None, wall_gain: None, likely_gain: None }
    }
}

impl Deref for RichView {
    type Target = View;

    fn deref(&self) -> &View {
        &self.view
    }
}

impl DerefMut for RichView {
    fn deref_mut(&mut self) -> &mut View {
        &mut self.view
    }
}

impl View {
    /// Of a table: each row is a bar, whose parts are these columns.
    pub fn with_stacked_bars(self, columns: impl IntoIterator<Item = u32>) -> RichView {
        let bars = StackedBars { columns: columns.into_iter().collect() };
        RichView { picture: Some(Picture::StackedBars(bars)), ..self.into() }
    }

    /// Of a finding: it can save at most this percentage of the run's wall time, for the reason in `model`.
    pub fn with_wall_gain(self, percent_of_wall_time: f64, model: impl Into<String>) -> RichView {
        RichView { wall_gain: Some(WallGain { percent_of_wall_time, model: model.into() }), ..self.into() }
    }

    /// Of a finding with a gain: it is likely to save this percentage of all GPU time, which is at most that gain.
    pub fn with_likely_gain(self, percent_of_gpu_time: f64) -> RichView {
        RichView { likely_gain: Some(percent_of_gpu_time), ..self.into() }
    }
}

impl From<Vec<RichView>> for RichOutcome {
    fn from(views: Vec<RichView>) -> Self {
        Self { views, selections: Vec::new() }
    }
}

impl From<Outcome> for RichOutcome {
    fn from(Outcome { views, selections }: Outcome) -> Self {
        Self { views: views.into_iter().map(RichView::from).collect(), selections }
    }
}

impl Views {
    /// The same views, with their pictures and their gains of wall time.
    pub fn rich(self) -> impl Iterator<Item = Result<RichView>> {
        std::iter::from_fn(move || self.next_rich().transpose())
    }
}

#[cfg(target_arch = "wasm32")]
impl Views {
    pub fn next_rich(&self) -> Result<Option<RichView>> {
        crate::rich_views::next(self)
    }
}

#[cfg(target_arch = "wasm32")]
impl crate::Workload {
    pub fn rich_results(&self, analysis: &str, kernel: Option<u32>) -> Result<Vec<RichView>> {
        crate::rich_views::results(self, analysis, kernel)
    }
}
