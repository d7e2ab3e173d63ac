//! The host's side of `wit/timeline.wit`.

use rpc_model::timeline::Category;
use rpc_query::Report;
use rpc_query::timeline::TimelineQuery;
use wasmtime::Result;
use wasmtime::component::Resource;

use super::Guest;
use super::convert::Convert;
use super::handles::WorkloadHandle;
use super::wit::timeline;

type Workload = Resource<WorkloadHandle>;

impl Guest {
    fn ask_timeline<A: Convert<T> + Default, T>(
        &self,
        of: &Workload,
        number: u32,
        question: impl FnOnce(TimelineQuery) -> A,
    ) -> Result<T> {
        self.ask(of, |report| report.timeline(number).map(question).unwrap_or_default())
    }
}

impl timeline::Host for Guest {
    fn timelines(&mut self, of: Workload) -> Result<Vec<timeline::TimelineInfo>> {
        self.ask(&of, |report| report.timelines().map(TimelineQuery::info).collect::<Vec<_>>())
    }

    fn processes(&mut self, of: Workload) -> Result<Vec<timeline::Process>> {
        self.ask(&of, Report::processes)
    }

    fn tracks(&mut self, of: Workload, number: u32) -> Result<Vec<timeline::Track>> {
        self.ask_timeline(&of, number, |timeline| timeline.tracks())
    }

    fn slices(
        &mut self,
        of: Workload,
        number: u32,
        categories: Vec<timeline::Category>,
        first: u32,
        count: u32,
    ) -> Result<timeline::SliceBatch> {
        let categories: Vec<Category> = categories.convert();
        self.ask_timeline(&of, number, |timeline| timeline.slices(&categories, first, count))
    }

    fn slices_with_ids(&mut self, of: Workload, number: u32, ids: Vec<u32>) -> Result<timeline::SliceBatch> {
        self.ask_timeline(&of, number, |timeline| timeline.slices_with_ids(&ids))
    }

    fn texts(&mut self, of: Workload, number: u32, numbers: Vec<u32>) -> Result<Vec<String>> {
        Ok(self.report(&of)?.timeline(number).map(|timeline| timeline.texts(&numbers)).unwrap_or_default())
    }

    fn arguments(&mut self, of: Workload, number: u32, numbers: Vec<u32>) -> Result<Vec<Vec<timeline::Argument>>> {
        self.ask_timeline(&of, number, |timeline| timeline.arguments(&numbers))
    }

    fn links(&mut self, of: Workload, number: u32, offset: u32, limit: u32) -> Result<Vec<timeline::Link>> {
        self.ask_timeline(&of, number, |timeline| timeline.links(offset, limit))
    }

    fn launchers(&mut self, of: Workload, number: u32, offset: u64, limit: u32) -> Result<Vec<Option<u32>>> {
        self.ask_timeline(&of, number, |timeline| timeline.launchers(offset, limit))
    }

    fn launches(&mut self, of: Workload, offset: u64, limit: u32) -> Result<timeline::LaunchBatch> {
        self.ask(&of, |report| report.launches(offset, limit))
    }
}
