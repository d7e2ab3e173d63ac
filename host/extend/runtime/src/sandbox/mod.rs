//! Runs one call of one plugin in a fresh store: no authority, and capped memory and time.

mod bindings;
mod cache;
mod class_calls;
mod code_calls;
mod compiler;
mod convert;
mod data_calls;
mod engine;
mod explanation_calls;
mod handles;
mod limits;
mod log;
mod query_calls;
mod range_calls;
mod sample_calls;
mod settings;
mod shared_rules;
mod sink_calls;
pub mod sinks;
mod table_calls;
mod timeline_calls;
mod v1_0;
mod v1_1;
mod view_calls;
mod wasi;
mod work;
mod work_calls;

use std::sync::{Arc, Mutex, PoisonError};

use bindings::{analysis, arch_pack, rich_analysis, supplement, writer, writer_needs};
use convert::Convert;
use rpc_model::pack::Pack;
use rpc_os::cpu_time;
use shared_rules::{check_rich_view, check_view};
use wasmtime::component::{Component, HasSelf, InstancePre, Linker, Resource, ResourceTable};
use wasmtime::{Engine, Store, Trap, UpdateDeadline};
use work::Work;

use crate::calls::{Needs, Outcome, Scope};
use crate::sandbox::sinks::Output;
use crate::{Kind, Origin, Plugin, Session};

pub(crate) use bindings::wit;
pub use compiler::{COMPILE_COMMAND, serve_compiler};
pub use limits::{Allowance, Deadline, Limits};

const MOST_HANDLES: usize = 10_000;
/// In characters, of the words in which a plugin fails.
const LONGEST_CAUSE: usize = 2000;

pub struct Sandbox {
    limits: Limits,
    compiled: Mutex<Vec<(Arc<Plugin>, Linked)>>,
    /// Spent on compiling and on calls that failed. A plugin that waits for another is not charged for that.
    lost_time: limits::UnchargedTime,
}

type Compiled = Result<Component, String>;
/// Ready to be instantiated. An analysis is called once for each kernel, and linking costs more than most calls.
type Linked = Result<InstancePre<Guest>, String>;

/// All that one call can reach.
pub struct Guest {
    plugin: Arc<Plugin>,
    handles: ResourceTable,
    memory: limits::MemoryBudget,
    deadline: Deadline,
    printed: wasi::Printed,
    log: log::Log,
    output: Option<Output>,
    open_streams: usize,
}

impl Sandbox {
    pub fn new(limits: Limits) -> Self {
        Self { limits, compiled: Mutex::default(), lost_time: Default::default() }
    }

    /// What a writer may use for its output.
    pub fn allowance(&self, session: &Session) -> Allowance {
        self.limits.allowance(Work::of(session))
    }

    fn compile(&self, engine: &Engine, origin: &Origin) -> Compiled {
        if let Origin::BuiltIn(built_in) = origin
            && let Ok(loaded) = built_in.load(engine).inspect_err(|error| tracing::debug!("embedded code: {error:#}"))
        {
            return Ok(loaded);
        }
        let bytes = origin.component().map_err(|error| error.cause)?;
        cache::load_or(engine, &bytes, || match origin {
            Origin::File(_) => compiler::compile_apart(engine, &bytes, &self.limits),
            // We made these ourselves, and know what they cost.
            _ => compiler::compile_here(engine, &bytes).map_err(|error| format!("it does not compile: {error:#}")),
        })
    }

    /// Loads a built-in plugin ahead of its first call, without holding up the calls of others.
    pub fn load_early(&self, plugin: &Arc<Plugin>) {
        let compiled = || self.compiled.lock().unwrap_or_else(PoisonError::into_inner);
        if let (Origin::BuiltIn(built_in), Ok(engine)) = (&plugin.origin, engine::shared())
            && !compiled().iter().any(|(known, _)| Arc::ptr_eq(known, plugin))
            && let Ok(component) = built_in.load(engine)
        {
            let linked = link(&component);
            compiled().push((plugin.clone(), linked));
        }
    }

    fn linked(&self, plugin: &Arc<Plugin>) -> Linked {
        let engine = engine::shared()?;
        let mut compiled = self.compiled.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, component)) = compiled.iter().find(|(known, _)| Arc::ptr_eq(known, plugin)) {
            return component.clone();
        }
        let started = cpu_time();
        let component = self.compile(engine, &plugin.origin).and_then(|component| link(&component));
        self.lost_time.add(cpu_time().saturating_sub(started));
        compiled.push((plugin.clone(), component.clone()));
        component
    }

    /// Compiles a plugin, and checks that its imports and exports are those of its kind. None of its code runs.
    pub fn check_world(&self, plugin: &Arc<Plugin>) -> Result<(), String> {
        let (linked, kind) = (self.linked(plugin)?, plugin.manifest.kind);
        let exported = match kind {
            Kind::Pack => arch_pack::ArchPackPre::new(linked).map(drop),
            Kind::Analysis => analysis::AnalysisPre::new(linked).map(drop),
            Kind::Writer => writer::WriterPre::new(linked).map(drop),
        };
        exported.map_err(|error| format!("it is not the {kind} that its manifest says: {error:#}"))
    }

    /// Returns the call's result, with what the guest left behind.
    fn call<T>(
        &self,
        plugin: &Arc<Plugin>,
        session: Option<&Session>,
        output: Option<Output>,
        call: impl FnOnce(&mut Store<Guest>, InstancePre<Guest>) -> wasmtime::Result<Result<T, String>>,
    ) -> Result<(Result<T, String>, Option<Output>), String> {
        let (linked, work) = (self.linked(plugin)?, session.map(Work::of).unwrap_or_default());
        let started = cpu_time();
        let mut handles = ResourceTable::new();
        handles.set_max_capacity(MOST_HANDLES);
        let (memory, deadline) = (self.limits.memory_budget(work), self.limits.deadline(work, &self.lost_time));
        let guest = Guest {
            plugin: plugin.clone(),
            handles,
            memory,
            deadline,
            printed: wasi::Printed::default(),
            log: log::Log::default(),
            output,
            open_streams: 0,
        };

        let mut store = Store::new(linked.engine(), guest);
        // The most that a plugin may hand to the host at once, such as a chart with points for every kernel.
        store.set_hostcall_fuel(store.hostcall_fuel() + work.memory_bytes as usize);
        store.limiter(|guest| &mut guest.memory);
        store.set_epoch_deadline(1);
        store.epoch_deadline_callback(|store| store.data().deadline.check().map(|()| UpdateDeadline::Continue(1)));
        let _ticker = engine::ticker();
        let result = call(&mut store, linked).unwrap_or_else(|error| Err(describe_error(&error)));
        let result = result.map_err(|cause| cause.chars().take(LONGEST_CAUSE).collect::<String>());
        if result.is_err() {
            self.lost_time.add(cpu_time().saturating_sub(started));
        }
        let mut guest = store.into_data();
        guest.log.add(&plugin.manifest.name, &guest.printed.text());
        if result.is_err() {
            guest.log.show_last_lines();
        }
        Ok((result, guest.output))
    }

    pub fn describe(&self, plugin: &Arc<Plugin>) -> Result<Pack, String> {
        let describe = |store: &mut Store<Guest>, linked: InstancePre<Guest>| {
            let instance = linked.instantiate(&mut *store)?;
            let pack: Pack = arch_pack::ArchPack::new(&mut *store, &instance)?.call_describe(&mut *store)?.convert();
            if instance.get_func(&mut *store, "describe-supplement").is_none() {
                return Ok(Ok(pack));
            }
            let more = supplement::PackSupplement::new(&mut *store, &instance)?.call_describe_supplement(store)?;
            Ok(Ok(v1_1::supplemented(pack, &more)))
        };
        self.call(plugin, None, None, describe)?.0
    }

    pub fn needs(&self, plugin: &Arc<Plugin>, session: &Arc<Session>) -> Result<Needs, String> {
        let options: Vec<_> = session.host.options_of(plugin)?.convert();
        let needs = |store: &mut Store<Guest>, linked| {
            let handle = store.data_mut().handles.push(session.clone())?;
            if plugin.manifest.kind == Kind::Writer {
                let Ok(writer) = writer_needs::OptionalPre::new(linked) else { return Ok(Ok(Needs::default())) };
                let writer = writer.instantiate(&mut *store)?;
                return Ok(writer.rpc_plugin_writer_needs().call_needs_collected(store, handle, &options)?.convert());
            }
            let analysis = analysis::AnalysisPre::new(linked)?.instantiate(&mut *store)?;
            Ok(analysis.call_needs_collected(store, handle, &options)?.convert())
        };
        self.call(plugin, Some(session), None, needs)?.0
    }

    pub fn analyze(&self, plugin: &Arc<Plugin>, session: &Arc<Session>, scope: Scope) -> Result<Outcome, String> {
        let options: Vec<_> = session.host.options_of(plugin)?.convert();
        let analyze = |store: &mut Store<Guest>, linked: InstancePre<Guest>| {
            let handle = store.data_mut().handles.push(session.clone())?;
            if let Ok(analysis) = rich_analysis::OptionalPre::new(linked.clone()) {
                let analysis = analysis.instantiate(&mut *store)?;
                let outcome =
                    analysis.rpc_plugin_rich_analysis().call_analyze(store, handle, scope.convert(), &options)?;
                return Ok(outcome.and_then(|it| it.views.iter().try_for_each(check_rich_view).map(|()| it.convert())));
            }
            let analysis = analysis::AnalysisPre::new(linked)?.instantiate(&mut *store)?;
            let outcome = analysis.call_analyze(store, handle, scope.convert(), &options)?;
            Ok(outcome.and_then(|it| it.views.iter().try_for_each(check_view).map(|()| it.convert())))
        };
        self.call(plugin, Some(session), None, analyze)?.0
    }

    /// Returns about how many bytes it wrote.
    pub fn write(&self, plugin: &Arc<Plugin>, session: &Arc<Session>, output: Output) -> Result<u64, String> {
        let options: Vec<_> = session.options_of_writer(plugin)?.convert();
        let write = |store: &mut Store<Guest>, linked| {
            let handle = store.data_mut().handles.push(session.clone())?;
            writer::WriterPre::new(linked)?.instantiate(&mut *store)?.call_write_output(
                store,
                handle,
                Resource::new_own(0),
                &options,
            )
        };
        let (result, output) = self.call(plugin, Some(session), Some(output), write)?;
        let output = output.expect("the guest had an output");
        let bytes = output.bytes_written();
        output.finish(result).map(|()| bytes)
    }
}

fn link(component: &Component) -> Linked {
    let linked = linker_for(component).and_then(|linker| linker.instantiate_pre(component));
    linked.map_err(|error| format!("it imports what this rpc does not offer: {error:#}"))
}

fn linker_for(component: &Component) -> wasmtime::Result<Linker<Guest>> {
    let mut linker = Linker::new(component.engine());
    writer::Writer::add_to_linker::<_, HasSelf<_>>(&mut linker, |guest| guest)?;
    sink_calls::replace_write(&mut linker)?;
    wasi::add_to_linker(&mut linker, component)?;
    Ok(linker)
}

fn describe_error(error: &wasmtime::Error) -> String {
    tracing::debug!("{error:?}");
    match (error.downcast_ref::<limits::Exceeded>(), error.downcast_ref::<Trap>()) {
        (Some(exceeded), _) => exceeded.to_string(),
        (_, Some(trap)) => format!("it crashed ({trap})"),
        _ if error.downcast_ref::<rustix::io::Errno>() == Some(&rustix::io::Errno::NOMEM) => {
            "the system refused it memory (see ulimit -v and ulimit -d)".to_owned()
        }
        _ if error.downcast_ref::<wasmtime::WasmBacktrace>().is_some() => error.root_cause().to_string(),
        _ => format!("{error:#}"),
    }
}
