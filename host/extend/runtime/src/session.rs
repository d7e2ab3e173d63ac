//! One command's reports, with the analyses that run on them.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rpc_metrics::{BlockId, Blocks, ExtraPanel};
use rpc_model::InputError;
use rpc_query::views::{Body, FindingKind, View};
use rpc_query::{FilledTable, Report};

use crate::calls::PluginOption;
use crate::calls::Settings;
use crate::calls::{KernelScope, Needs, Outcome, Scope};
use crate::host::version_of;
use crate::manifest::Input;
use crate::{Catalog, Failure, Host, Kind, Plugin, ScopeKind, options};

/// Table 21.1 of a second sampling method is 21.11.
const TABLES_FOR_EACH_SAMPLING: u32 = 10;

pub type ViewStream = Box<dyn Iterator<Item = View> + Send>;

/// A workload, and the part of it to show.
pub struct Subject {
    pub report: Arc<Report>,
    pub blocks: Blocks,
}

/// What to show, beside the blocks.
#[derive(Clone)]
pub struct Request {
    pub settings: Settings,
    /// The analyses that were asked for by name.
    pub analyses: Vec<String>,
    /// The analyses that run unasked do so.
    pub default_analyses: bool,
    /// Only the views of the summary, and the findings of the analyses that were asked for by name.
    pub summary_only: bool,
}

pub struct Session {
    pub(crate) host: Arc<Host>,
    pub(crate) subjects: Vec<Subject>,
    request: Request,
    pub(crate) wanted: Option<WantedSelections>,
    /// The analyses whose views may be shown.
    shown: Vec<Arc<Plugin>>,
    /// What the command itself has made, such as the answer to a query.
    own_views: Vec<View>,
    progress: Mutex<Progress>,
    /// For each workload, what [`Self::starved`] found.
    starved: Vec<OnceLock<Vec<Arc<Plugin>>>>,
}

#[derive(Default)]
struct Progress {
    outcomes: Vec<(Arc<Plugin>, Scope, Arc<Outcome>)>,
    failures: Vec<Failure>,
}

impl Catalog {
    /// The panels that the host and the analyses make, for `-b`.
    pub fn extra_panels(&self) -> Vec<ExtraPanel> {
        let of_analyses = self.of_kind(Kind::Analysis).flat_map(|plugin| &plugin.manifest.panels);
        let mut panels = rpc_query::host_panels();
        panels.extend(of_analyses.map(|panel| ExtraPanel { id: panel.id, alias: panel.alias.clone() }));
        panels
    }

    /// The panels of the default analyses whose own input the workload holds.
    pub fn panels_with_input(&self, workload: &rpc_model::Workload) -> Vec<BlockId> {
        let manifests = self.of_kind(Kind::Analysis).map(|plugin| &plugin.manifest);
        let served = manifests.filter(|it| it.default && it.finds_input_in(workload) == Some(true));
        served.flat_map(|manifest| &manifest.panels).map(|panel| BlockId::of_panel(panel.id)).collect()
    }

    /// Refuses an analysis that, through others, reads its own results.
    fn check_reads<'a>(&'a self, plugin: &'a Plugin, path: &mut Vec<&'a str>) -> Result<(), String> {
        let name = plugin.manifest.name.as_str();
        if path.contains(&name) {
            return Err(format!("analyses read each other in a cycle: {} -> {name}", path.join(" -> ")));
        }
        path.push(name);
        for read in plugin.manifest.reads.iter().filter_map(|read| self.find(Kind::Analysis, read)) {
            self.check_reads(read, path)?;
        }
        path.pop();
        Ok(())
    }
}

/// An analysis may share its panel with tables of the pack. Selecting one of those does not ask for it.
fn serves_selected_panel(plugin: &Plugin, subject: &Subject) -> bool {
    let tables = subject.report.definitions().tables();
    let is_of_pack = |id: &BlockId| id.parts().len() > 1 && tables.iter().any(|table| table.id.overlaps(id));
    let is_served = |id: &BlockId| plugin.manifest.panels.iter().any(|panel| panel.id == id.panel());
    subject.blocks.ids.iter().any(|id| is_served(id) && !is_of_pack(id))
}

impl Session {
    pub fn new(host: Arc<Host>, subjects: Vec<Subject>, request: Request) -> Result<Arc<Self>, InputError> {
        Self::wanting(host, subjects, request, None)
    }

    /// A session that also shows `views`, among those that span workloads.
    pub fn showing(
        host: Arc<Host>,
        subject: Subject,
        request: Request,
        views: Vec<View>,
    ) -> Result<Arc<Self>, InputError> {
        let session = Arc::into_inner(Self::new(host, vec![subject], request)?).expect("it was just made");
        Ok(Arc::new(Self { own_views: views, ..session }))
    }

    /// What an analysis says of the first workload, or of one of its kernels.
    pub fn results(self: &Arc<Self>, analysis: &Arc<Plugin>, kernel: Option<u32>) -> Result<Arc<Outcome>, InputError> {
        self.outcome(analysis, scope_of(0, kernel)).map_err(|cause| {
            let cause = self.failures().pop().map_or(cause, |failure| failure.to_string());
            InputError::new(cause, "Leave its values out.")
        })
    }

    pub(crate) fn wanting(
        host: Arc<Host>,
        subjects: Vec<Subject>,
        request: Request,
        wanted: Option<WantedSelections>,
    ) -> Result<Arc<Self>, InputError> {
        for name in &request.analyses {
            host.catalog.require(Kind::Analysis, name, "analysis")?;
        }
        let starved = vec![OnceLock::new(); subjects.len()];
        let mut session = Self {
            host,
            subjects,
            request,
            wanted,
            shown: Vec::new(),
            own_views: Vec::new(),
            progress: Mutex::default(),
            starved,
        };
        let wanted =
            |plugin: &&Arc<Plugin>| session.subjects.iter().any(|subject| session.shows(plugin, Some(subject)));
        session.shown = session.host.catalog.of_kind(Kind::Analysis).filter(wanted).cloned().collect();
        Ok(Arc::new(session))
    }

    fn is_named(&self, plugin: &Plugin) -> bool {
        self.request.analyses.contains(&plugin.manifest.name)
    }

    pub(crate) fn is_summary_only(&self) -> bool {
        self.request.summary_only
    }

    pub(crate) fn is_compact(&self) -> bool {
        self.reports().any(|report| report.is_compact())
    }

    pub(crate) fn wants_compact_form(&self, writer: &Plugin) -> bool {
        self.is_compact() && options::has_compact_form(&writer.manifest)
    }

    pub(crate) fn options_of_writer(&self, writer: &Plugin) -> Result<Vec<PluginOption>, String> {
        let mut values = self.host.options_of(writer)?;
        if self.wants_compact_form(writer) {
            options::make_compact(&mut values);
        }
        Ok(values)
    }

    pub(crate) fn is_asked_for(&self, analysis: &str) -> bool {
        self.host.catalog.find(Kind::Analysis, analysis).is_some_and(|plugin| {
            self.is_named(plugin) || self.subjects.iter().any(|subject| serves_selected_panel(plugin, subject))
        })
    }

    /// What spans workloads does not depend on the blocks.
    fn shows(&self, plugin: &Plugin, subject: Option<&Subject>) -> bool {
        let spans = plugin.manifest.scopes.contains(&ScopeKind::Session)
            && self.subjects.len() > 1
            && self.reports().all(|report| plugin.manifest.finds_input_in(report.workload()) != Some(false));
        let unasked = self.request.default_analyses && plugin.manifest.default && plugin.check_api().is_ok();
        // Like the pack's own tables, an analysis's panels have nothing to show of a plain trace.
        let has_input = |report: &Report| match plugin.manifest.finds_input_in(report.workload()) {
            Some(is_there) => is_there,
            None => plugin.manifest.panels.is_empty() || report.has_counters(),
        };
        let suits = |subject: &Subject| subject.blocks.is_everything() && has_input(&subject.report);
        self.is_named(plugin)
            || subject.is_some_and(|subject| serves_selected_panel(plugin, subject))
            || unasked && (spans || plugin.manifest.scopes != [ScopeKind::Session] && subject.is_some_and(suits))
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn reports(&self) -> impl Iterator<Item = &Arc<Report>> {
        self.subjects.iter().map(|subject| &subject.report)
    }

    /// The plugins that did not finish so far.
    pub fn failures(&self) -> Vec<Failure> {
        self.progress().failures.clone()
    }

    pub(crate) fn fail(&self, plugin: &Arc<Plugin>, cause: String) {
        self.progress().failures.push(Failure { plugin: plugin.clone(), cause });
    }

    pub(crate) fn settings(&self, asker: &Arc<Plugin>) -> Settings {
        let others = self.contributors().into_iter().filter(|plugin| !Arc::ptr_eq(plugin, asker));
        let mut plugins = self.host.pack_versions();
        plugins.extend(others.chain([asker.clone()]).map(|plugin| version_of(&plugin)));
        Settings { plugins, ..self.request.settings.clone() }
    }

    /// The analyses that are shown or chose the dispatches, and those that they read, but for any that failed.
    fn contributors(&self) -> Vec<Arc<Plugin>> {
        let mut waiting: VecDeque<_> = self.shown.iter().chain(self.host.selectors().iter()).cloned().collect();
        let mut found: Vec<Arc<Plugin>> = Vec::new();
        let has_input = |plugin: &&Arc<Plugin>| {
            self.reports().any(|report| plugin.manifest.finds_input_in(report.workload()) != Some(false))
        };
        while let Some(plugin) = waiting.pop_front() {
            if !found.iter().any(|known| Arc::ptr_eq(known, &plugin)) {
                let reads = plugin.manifest.reads.iter();
                let read = reads.filter_map(|name| self.host.catalog.find(Kind::Analysis, name));
                waiting.extend(read.filter(has_input).cloned());
                found.push(plugin);
            }
        }
        let failures = self.failures();
        found.retain(|plugin| !failures.iter().any(|failure| Arc::ptr_eq(&failure.plugin, plugin)));
        found
    }

    /// Runs one call of an analysis. After its first failure it is not run again.
    fn attempt<T>(&self, plugin: &Arc<Plugin>, call: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
        let failed = || format!("{} failed", plugin.manifest.name);
        if self.progress().failures.iter().any(|failure| Arc::ptr_eq(&failure.plugin, plugin)) {
            return Err(failed());
        }
        let checked = plugin.check_api().map_err(|error| error.to_string());
        checked.and_then(|()| self.host.catalog.check_reads(plugin, &mut Vec::new())).and_then(|()| call()).map_err(
            |cause| {
                self.fail(plugin, cause);
                failed()
            },
        )
    }

    /// What the session's analyses need collected. One that fails is left out, and is among [`Self::failures`].
    pub fn needs(self: &Arc<Self>) -> Vec<Needs> {
        let needs_of = |plugin| self.attempt(plugin, || self.host.sandbox.needs(plugin, self)).ok();
        self.shown.iter().filter_map(needs_of).collect()
    }

    /// The same for a writer.
    pub fn needs_of_writer(self: &Arc<Self>, writer: &Arc<Plugin>) -> Option<Needs> {
        self.attempt(writer, || self.host.sandbox.needs(writer, self)).ok()
    }

    /// Evaluates what every writer will ask for, so that bad input is found before any output is written.
    pub fn prepare(self: &Arc<Self>) -> Result<(), InputError> {
        let expected: Vec<_> = self.needs().into_iter().flat_map(|needs| needs.metrics).collect();
        for (workload, Subject { report, blocks }) in self.subjects.iter().enumerate() {
            if (report.has_counters() || !blocks.is_everything()) && !self.request.summary_only {
                report.show(blocks)?;
                report.counter_tables(blocks, None)?;
            }
            if report.has_counters() {
                report.expect(&expected)?;
            }
            report.evaluate_tables(
                report.kernels().next().map(|top| top.place).filter(|_| self.request.settings.per_kernel),
            )?;
            self.analysis_views(Scope::Workload(workload as u32));
            self.check_blocks(workload as u32)?;
        }
        self.analysis_views(Scope::Session);
        Ok(())
    }

    /// Which tables the host and the analyses make is known only once they ran.
    fn check_blocks(self: &Arc<Self>, workload: u32) -> Result<(), InputError> {
        let Subject { report, blocks } = &self.subjects[workload as usize];
        let of_pack = |id: &BlockId| report.definitions().tables().iter().any(|table| table.id.overlaps(id));
        for id in blocks.ids.iter().filter(|id| id.parts().len() > 1 && !of_pack(id)) {
            let made = |view: View| BlockId::parse(&view.id).is_some_and(|made| made.overlaps(id));
            if self.failures().is_empty() && !self.request.summary_only && !self.views(workload, None, false)?.any(made)
            {
                let remedy = format!("Pass -b {} to see that panel's tables.", id.panel());
                return Err(InputError::new(format!("there is no block or metric `{id}`"), remedy)
                    .in_file(&report.workload().path));
            }
        }
        Ok(())
    }

    pub(crate) fn outcome(self: &Arc<Self>, plugin: &Arc<Plugin>, scope: Scope) -> Result<Arc<Outcome>, String> {
        let same = |(known, known_scope, _): &&(_, Scope, _)| Arc::ptr_eq(known, plugin) && *known_scope == scope;
        if let Some((.., outcome)) = self.progress().outcomes.iter().find(same) {
            return Ok(outcome.clone());
        }
        if !plugin.manifest.scopes.contains(&kind_of(scope)) {
            return Err(format!("{} does not serve this scope", plugin.manifest.name));
        }
        let mut outcome = self.attempt(plugin, || self.host.sandbox.analyze(plugin, self, scope))?;
        // Advice that has no panel to stand in, and that nobody asked for by name, would be easy to miss.
        let advises_in_summary =
            matches!(scope, Scope::Workload(_)) && plugin.manifest.panels.is_empty() && !self.is_named(plugin);
        for view in &mut outcome.views {
            view.analysis = Some(plugin.manifest.name.clone());
            view.summary |=
                advises_in_summary && matches!(&view.body, Body::Finding(it) if it.kind == FindingKind::Advice);
        }
        let outcome = Arc::new(outcome);
        let outcomes = &mut self.progress().outcomes;
        // Kernels are visited one after another, so only the latest one's outcomes are kept.
        outcomes
            .retain(|(_, known, _)| !matches!((known, scope), (Scope::Kernel(_), Scope::Kernel(_))) || *known == scope);
        outcomes.push((plugin.clone(), scope, outcome.clone()));
        Ok(outcome)
    }

    /// The analyses' views that the user asked for.
    pub fn analysis_views(self: &Arc<Self>, scope: Scope) -> Vec<View> {
        let mut views = self.analysis_views_without(scope, &[]);
        if scope == Scope::Session {
            // Where several analyses share a section, the conclusions of all come before the details of any.
            let mut sections: Vec<String> = views.iter().map(|view| view.section.clone()).collect();
            sections.dedup();
            views.sort_by_cached_key(|view| (sections.iter().position(|it| *it == view.section), !view.summary));
        }
        views
    }

    /// The analyses that a compact form does not run for each kernel, which would take most of its time: nobody asked
    /// for them, some of their metrics were not collected, and they have no table for the workload.
    fn starved(self: &Arc<Self>, workload: u32) -> &[Arc<Plugin>] {
        let is_starved = |plugin: &&Arc<Plugin>| {
            let report = &self.subjects[workload as usize].report;
            let has_table =
                |outcome: Arc<Outcome>| outcome.views.iter().any(|view| matches!(view.body, Body::Table(_)));
            let needs = || self.attempt(plugin, || self.host.sandbox.needs(plugin, self));
            plugin.manifest.scopes.contains(&ScopeKind::Kernel)
                && !self.is_asked_for(&plugin.manifest.name)
                && self.outcome(plugin, Scope::Workload(workload)).is_ok_and(|outcome| !has_table(outcome))
                && needs().is_ok_and(|needs| report.lacks_any(&needs.metrics))
        };
        self.starved[workload as usize].get_or_init(|| self.shown.iter().filter(is_starved).cloned().collect())
    }

    fn analysis_views_without(self: &Arc<Self>, scope: Scope, skipped: &[Arc<Plugin>]) -> Vec<View> {
        let subject = match scope {
            Scope::Session => None,
            Scope::Workload(workload) | Scope::Kernel(KernelScope { workload, .. }) => {
                self.subjects.get(workload as usize)
            }
        };
        let mut views = if scope == Scope::Session { self.own_views.clone() } else { Vec::new() };
        let is_skipped = |plugin| skipped.iter().any(|skipped| Arc::ptr_eq(skipped, plugin));
        for plugin in self.shown.iter().filter(|plugin| self.shows(plugin, subject) && !is_skipped(plugin)) {
            let Ok(outcome) = self.outcome(plugin, scope) else { continue };
            let selected = |view: &&View| match (BlockId::parse(&view.id), subject) {
                _ if self.request.summary_only => {
                    view.summary || self.is_named(plugin) && matches!(view.body, Body::Finding(_))
                }
                (Some(id), Some(subject)) if serves_selected_panel(plugin, subject) => subject.blocks.touches(&id),
                _ => true,
            };
            let second = subject.map(|subject| self.views_of_second_sampling(plugin, subject, scope));
            views.extend(outcome.views.iter().chain(second.iter().flatten()).filter(selected).cloned());
        }
        views
    }

    /// A plugin knows of one sampling method, so an analysis of PC samples runs again for a workload's second.
    fn views_of_second_sampling(&self, plugin: &Arc<Plugin>, subject: &Subject, scope: Scope) -> Vec<View> {
        let reads_samples = plugin.manifest.input == Some(Input::PcSamples) && !self.request.summary_only;
        let Some(report) = subject.report.second_sampling.clone().filter(|_| reads_samples) else { return Vec::new() };
        let method = report.sampling_method().unwrap_or_default();
        let again = Arc::new(Self {
            host: self.host.clone(),
            subjects: vec![Subject { report, blocks: subject.blocks.clone() }],
            request: self.request.clone(),
            wanted: None,
            shown: vec![plugin.clone()],
            own_views: Vec::new(),
            starved: vec![OnceLock::new()],
            progress: Mutex::default(),
        });
        let kernel = if let Scope::Kernel(scope) = scope { Some(scope.kernel) } else { None };
        let outcome = again.outcome(plugin, scope_of(0, kernel));
        self.progress().failures.extend(again.failures());
        let renumbered = |view: &View| match *BlockId::parse(&view.id)?.parts() {
            [panel, table] => Some(View {
                id: format!("{panel}.{}", table.saturating_add(TABLES_FOR_EACH_SAMPLING)),
                title: format!("{} ({method} samples)", view.title),
                ..view.clone()
            }),
            _ => None,
        };
        outcome.iter().flat_map(|outcome| &outcome.views).filter_map(renumbered).collect()
    }

    /// All that is shown of a workload, or of one of its kernels: numbered views in order, then others, then the
    /// summary.
    pub(crate) fn views(
        self: &Arc<Self>,
        workload: u32,
        kernel: Option<u32>,
        in_compact_form: bool,
    ) -> Result<ViewStream, InputError> {
        let Subject { report, blocks } = &self.subjects[workload as usize];
        let mut views =
            if kernel.is_none() && self.request.settings.per_kernel { Vec::new() } else { report.tables(kernel)? };
        views.extend(self.views_beside_tables(workload, kernel, in_compact_form)?);
        views.sort_by_cached_key(place_of);
        if kernel.is_some() || self.request.summary_only {
            return Ok(Box::new(views.into_iter()));
        }
        Ok(Box::new(report.overview(blocks)?.chain(views)))
    }

    fn views_beside_tables(
        self: &Arc<Self>,
        workload: u32,
        kernel: Option<u32>,
        in_compact_form: bool,
    ) -> Result<Vec<View>, InputError> {
        let Subject { report, blocks } = &self.subjects[workload as usize];
        let mut views = Vec::new();
        if kernel.is_some() && !self.request.summary_only {
            views.extend(report.counter_tables(blocks, kernel)?);
        }
        let skipped = if in_compact_form && kernel.is_some() { self.starved(workload) } else { &[] };
        views.extend(self.analysis_views_without(scope_of(workload, kernel), skipped));
        Ok(views)
    }

    /// [`Self::views`] of a kernel, with the pack's tables apart. Each has the number of other views that precede it.
    pub(crate) fn tables_and_views(
        self: &Arc<Self>,
        workload: u32,
        kernel: u32,
        in_compact_form: bool,
    ) -> Result<(Vec<(FilledTable, usize)>, ViewStream), InputError> {
        let mut tables = self.subjects[workload as usize].report.filled_tables(Some(kernel))?;
        let mut others = self.views_beside_tables(workload, Some(kernel), in_compact_form)?;
        tables.sort_by(|a, b| a.id.cmp(&b.id));
        others.sort_by_cached_key(place_of);
        let numbered: Vec<BlockId> = others.iter().map_while(|view| place_of(view).2).collect();
        let placed = |table: FilledTable| {
            let others_before = numbered.partition_point(|id| *id < table.id);
            (table, others_before)
        };
        Ok((tables.into_iter().map(placed).collect(), Box::new(others.into_iter())))
    }
}

/// A verdict on the whole run opens the summary, and one with evidence comes before one that only says what is lacking.
fn place_of(view: &View) -> (bool, u8, Option<BlockId>) {
    let id = BlockId::parse(&view.id).filter(|_| !view.summary);
    let group = match &view.body {
        _ if !view.summary => u8::from(id.is_none()),
        Body::Finding(it) if it.kind == FindingKind::Verdict && it.kernel.is_none() => u8::from(it.evidence.is_empty()),
        _ => 2,
    };
    (view.summary, group, id)
}

pub(crate) fn scope_of(workload: u32, kernel: Option<u32>) -> Scope {
    kernel.map_or(Scope::Workload(workload), |kernel| Scope::Kernel(KernelScope { workload, kernel }))
}

fn kind_of(scope: Scope) -> ScopeKind {
    match scope {
        Scope::Session => ScopeKind::Session,
        Scope::Workload(_) => ScopeKind::Workload,
        Scope::Kernel(_) => ScopeKind::Kernel,
    }
}

/// The selections that a session asks of an analysis.
pub struct WantedSelections {
    pub analysis: String,
    pub names: Vec<String>,
}
