//! The host's side of `wit/data.wit`.

use rpc_model::InputError;
use rpc_query::Report;
use wasmtime::Result;
use wasmtime::component::Resource;

use super::convert::Convert;
use super::handles::{SessionHandle, ViewsHandle, WorkloadHandle};
use super::limits::check_length;
use super::wit::rich_views::{self, RichView};
use super::wit::{advice, analyses, data, drift, memory, packs, rooflines, surveys, values, views};
use super::{Guest, query_calls};
use crate::calls::Scope;
use crate::session::ViewStream;
use crate::{Kind, Subject};

/// Each holds its views in the host's memory.
const MOST_OPEN_STREAMS: usize = 64;

type Workload = Resource<WorkloadHandle>;
type Columns = Result<Vec<Vec<Option<f64>>>, String>;

impl analyses::Host for Guest {}
impl values::Host for Guest {}
impl views::Host for Guest {}
impl memory::Host for Guest {}
impl drift::Host for Guest {}
impl packs::Host for Guest {}
impl rooflines::Host for Guest {}
impl advice::Host for Guest {}
impl surveys::Host for Guest {}
impl data::Host for Guest {}

pub(super) fn in_words<T>(result: Result<T, InputError>) -> Result<T, String> {
    result.map_err(|error| error.to_string())
}

impl Guest {
    pub(super) fn report(&self, workload: &Workload) -> Result<&Report> {
        let handle = self.handles.get(workload)?;
        Ok(&handle.session.subjects[handle.position as usize].report)
    }

    pub(super) fn ask<A: Convert<T>, T>(&self, workload: &Workload, question: impl FnOnce(&Report) -> A) -> Result<T> {
        Ok(question(self.report(workload)?).convert())
    }

    /// Only a writer may see what is shown: an analysis would be asking for its own results.
    pub(super) fn open_views(
        &mut self,
        open: impl FnOnce() -> Result<ViewStream, String>,
    ) -> Result<Resource<ViewsHandle>> {
        self.open_streams += 1;
        wasmtime::ensure!(
            self.open_streams <= MOST_OPEN_STREAMS,
            "it kept more than {MOST_OPEN_STREAMS} streams of views open"
        );
        let is_writer = self.plugin.manifest.kind == Kind::Writer;
        let stream =
            if is_writer { open() } else { Err("an analysis reads other analyses through `results`".to_owned()) };
        Ok(self.handles.push(ViewsHandle(stream))?)
    }
}

impl data::HostSession for Guest {
    fn settings(&mut self, session: Resource<SessionHandle>) -> Result<data::Settings> {
        Ok(self.handles.get(&session)?.settings(&self.plugin).convert())
    }

    fn is_summary_only(&mut self, session: Resource<SessionHandle>) -> Result<bool> {
        Ok(self.handles.get(&session)?.is_summary_only())
    }

    fn wanted_selections(&mut self, session: Resource<SessionHandle>) -> Result<Vec<String>> {
        let wanted = self.handles.get(&session)?.wanted.as_ref();
        let own = wanted.filter(|wanted| wanted.analysis == self.plugin.manifest.name);
        Ok(own.map(|wanted| wanted.names.clone()).unwrap_or_default())
    }

    fn is_asked_for(&mut self, session: Resource<SessionHandle>, analysis: String) -> Result<bool> {
        Ok(self.handles.get(&session)?.is_asked_for(&analysis))
    }

    fn workloads(&mut self, session: Resource<SessionHandle>) -> Result<Vec<Workload>> {
        let session = self.handles.get(&session)?.clone();
        let handle = |position| Ok(self.handles.push(WorkloadHandle { session: session.clone(), position })?);
        (0..session.subjects.len() as u32).map(handle).collect()
    }

    fn views(&mut self, session: Resource<SessionHandle>) -> Result<Resource<ViewsHandle>> {
        let session = self.handles.get(&session)?.clone();
        self.open_views(|| Ok(Box::new(session.analysis_views(Scope::Session).into_iter())))
    }

    fn drop(&mut self, session: Resource<SessionHandle>) -> Result<()> {
        Ok(self.handles.delete(session).map(drop)?)
    }
}

impl data::HostViews for Guest {
    fn next(&mut self, views: Resource<ViewsHandle>) -> Result<Result<Option<views::View>, String>> {
        Ok(rich_views::Host::next(self, views)?.map(|view| view.map(RichView::into_plain)))
    }

    fn drop(&mut self, views: Resource<ViewsHandle>) -> Result<()> {
        self.open_streams -= 1;
        Ok(self.handles.delete(views).map(drop)?)
    }
}

impl data::HostWorkload for Guest {
    fn info(&mut self, workload: Workload) -> Result<data::WorkloadInfo> {
        self.ask(&workload, Report::info)
    }

    fn facts(&mut self, workload: Workload) -> Result<Vec<data::Fact>> {
        self.ask(&workload, Report::machine_facts)
    }

    fn kernels(&mut self, workload: Workload) -> Result<Vec<data::Kernel>> {
        Ok(self.report(&workload)?.kernels().collect::<Vec<_>>().convert())
    }

    fn kernel(&mut self, workload: Workload, place: u32) -> Result<Option<data::Kernel>> {
        Ok(self.report(&workload)?.kernel(place).convert())
    }

    fn dispatches(&mut self, workload: Workload, offset: u64, limit: u32) -> Result<data::DispatchBatch> {
        self.ask(&workload, |report| report.dispatches(offset, limit))
    }

    fn gpu_loads(&mut self, workload: Workload) -> Result<Vec<data::GpuLoad>> {
        self.ask(&workload, Report::gpu_loads)
    }

    fn counter_columns(&mut self, workload: Workload) -> Result<Vec<data::CounterColumn>> {
        self.ask(&workload, Report::counter_columns)
    }

    fn counters(&mut self, workload: Workload, columns: Vec<u32>, offset: u64, limit: u32) -> Result<Columns> {
        check_length(columns.len())?;
        Ok(in_words(self.report(&workload)?.counters(&columns, offset, limit)))
    }

    fn metrics(&mut self, workload: Workload) -> Result<Vec<data::MetricInfo>> {
        Ok(self.report(&workload)?.metrics().convert())
    }

    fn metric_sets(&mut self, workload: Workload) -> Result<Vec<packs::MetricSet>> {
        Ok(self.report(&workload)?.definitions().pack().sets.convert())
    }

    fn evaluate(&mut self, workload: Workload, query: data::Query) -> Result<Result<Vec<data::Group>, String>> {
        check_length(query.metrics.len() * query.statistics.len().max(1))?;
        Ok(in_words(query_calls::evaluate(self.report(&workload)?, query)))
    }

    fn evaluate_dispatches(
        &mut self,
        workload: Workload,
        metrics: Vec<String>,
        offset: u64,
        limit: u32,
    ) -> Result<Columns> {
        check_length(metrics.len())?;
        Ok(in_words(self.report(&workload)?.evaluate_dispatches(&metrics, offset, limit)))
    }

    fn selected_metrics(&mut self, workload: Workload) -> Result<Option<Vec<String>>> {
        let handle = self.handles.get(&workload)?;
        let Subject { report, blocks } = &handle.session.subjects[handle.position as usize];
        let names = || report.definitions().selected_metrics(blocks).iter().map(|it| it.name.clone()).collect();
        Ok((!blocks.is_everything()).then(names))
    }

    fn causes(&mut self, workload: Workload) -> Result<Vec<drift::Cause>> {
        Ok(self.report(&workload)?.definitions().pack().causes.convert())
    }

    fn renames(&mut self, workload: Workload) -> Result<Vec<drift::Rename>> {
        self.ask(&workload, |report| report.renames.get().cloned().unwrap_or_default())
    }

    fn thresholds(&mut self, workload: Workload) -> Result<Vec<drift::Threshold>> {
        self.ask(&workload, |report| report.thresholds.get().cloned().unwrap_or_default())
    }

    fn measured_ceilings(&mut self, workload: Workload) -> Result<Vec<data::MeasuredCeiling>> {
        self.ask(&workload, |report| report.workload().ceilings.clone())
    }

    fn metrics_named(&mut self, workload: Workload, names: Vec<String>) -> Result<Vec<Option<data::MetricInfo>>> {
        check_length(names.len())?;
        let report = self.report(&workload)?;
        Ok(names.iter().map(|name| report.metric_named(name)).collect::<Vec<_>>().convert())
    }

    fn memory_chart(&mut self, workload: Workload) -> Result<Option<memory::ChartLayout>> {
        let chart = self.report(&workload)?.definitions().pack().memory_chart.as_ref();
        Ok(chart.filter(|chart| chart.fault.is_none()).convert())
    }

    fn stall_tree(&mut self, workload: Workload) -> Result<Vec<memory::StallNode>> {
        Ok(self.report(&workload)?.definitions().pack().stall_tree.convert())
    }

    fn rules(&mut self, workload: Workload) -> Result<Vec<advice::Rule>> {
        let definitions = self.report(&workload)?.definitions();
        let extra_panels = self.handles.get(&workload)?.session.host.catalog.extra_panels();
        // An inherited rule may name tables that this pack lacks, and a finding's command must work.
        let exists = |block: &String| definitions.select(std::slice::from_ref(block), &extra_panels).is_ok();
        let mut rules: Vec<advice::Rule> = definitions.pack().rules.convert();
        rules.iter_mut().for_each(|rule| rule.blocks.retain(exists));
        Ok(rules)
    }

    fn survey(
        &mut self,
        workload: Workload,
        kernels: Vec<u32>,
        counters: Vec<String>,
    ) -> Result<Result<Vec<surveys::Survey>, String>> {
        check_length(counters.len())?;
        self.ask(&workload, |report| in_words(report.survey(&kernels, &counters)))
    }

    fn arguments(&mut self, workload: Workload, with_filters: bool) -> Result<Vec<String>> {
        let arguments = &self.report(&workload)?.arguments;
        Ok(arguments.opening.iter().chain(arguments.filters.iter().filter(|_| with_filters)).cloned().collect())
    }

    fn roofs(&mut self, workload: Workload) -> Result<Vec<rooflines::Roof>> {
        Ok(self.report(&workload)?.definitions().pack().roofs.convert())
    }

    fn views(&mut self, workload: Workload, kernel: Option<u32>) -> Result<Resource<ViewsHandle>> {
        let WorkloadHandle { session, position } = self.handles.get(&workload)?.clone();
        let in_compact_form = session.wants_compact_form(&self.plugin);
        self.open_views(|| in_words(session.views(position, kernel, in_compact_form)))
    }

    fn results(
        &mut self,
        workload: Workload,
        analysis: String,
        kernel: Option<u32>,
    ) -> Result<Result<Vec<views::View>, String>> {
        let views = rich_views::Host::results(self, workload, analysis, kernel)?;
        Ok(views.map(|views| views.into_iter().map(RichView::into_plain).collect()))
    }

    fn drop(&mut self, workload: Workload) -> Result<()> {
        Ok(self.handles.delete(workload).map(drop)?)
    }
}
