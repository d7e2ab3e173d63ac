//! The records of one process, and the trace that they make.

use std::collections::BTreeMap;
use std::path::Path;

use rpc_model::{CounterName, Dimensions, DispatchId, InputError, Shape, Timing};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;

use super::events::{Correlation, EventRecords};
use super::samples::Sampled;
use crate::files::json::{Handle, Number, Whole};
use crate::limits;
use crate::passes::{
    NumberedDispatches, NumberedLaunch, ProcessKey, Repeats, RowValues, StoredValues, Symbol, counter_name,
};
use crate::traces::{Agents, Traced};

fn narrow(whole: Option<Whole>) -> Option<u32> {
    whole?.0.try_into().ok()
}

#[derive(Deserialize)]
struct Size {
    x: Whole,
    y: Whole,
    z: Whole,
}

impl Size {
    fn extents(&self) -> [u64; 3] {
        [self.x.0, self.y.0, self.z.0]
    }

    fn total(&self) -> Option<u64> {
        self.x.0.checked_mul(self.y.0)?.checked_mul(self.z.0)
    }
}

/// The command and the settings beside the pid may hold secrets, and are not read.
#[derive(Default, Deserialize)]
pub struct Metadata {
    pid: Option<Whole>,
}

#[derive(Deserialize)]
pub struct Counter {
    id: Handle,
    name: String,
}

#[derive(Deserialize)]
pub struct KernelSymbol {
    kernel_id: Whole,
    code_object_id: Option<Whole>,
    /// Releases differ in what they call its one field.
    kernel_address: Option<Value>,
    #[serde(default)]
    kernel_name: String,
    #[serde(default)]
    formatted_kernel_name: String,
    arch_vgpr_count: Option<Whole>,
    accum_vgpr_count: Option<Whole>,
    sgpr_count: Option<Whole>,
}

#[derive(Deserialize)]
struct DispatchInfo {
    agent_id: Handle,
    queue_id: Option<Handle>,
    kernel_id: Whole,
    dispatch_id: Whole,
    private_segment_size: Option<Whole>,
    group_segment_size: Option<Whole>,
    workgroup_size: Option<Size>,
    grid_size: Option<Size>,
}

#[derive(Deserialize)]
pub struct Dispatch {
    start_timestamp: Option<Whole>,
    end_timestamp: Option<Whole>,
    dispatch_info: DispatchInfo,
    stream_id: Option<Handle>,
    correlation_id: Option<Correlation>,
}

impl Dispatch {
    fn push_to(&self, dispatches: &mut NumberedDispatches, counted: Option<&CountedDispatch>) -> u32 {
        let info = &self.dispatch_info;
        let shape = Shape {
            grid_size: info.grid_size.as_ref().and_then(Size::total),
            workgroup_size: narrow(info.workgroup_size.as_ref().and_then(Size::total).map(Whole)),
            lds_bytes: narrow(info.group_segment_size),
            scratch_bytes: narrow(info.private_segment_size),
            arch_vgprs: counted.and_then(|counted| narrow(counted.arch_vgpr_count)),
            accum_vgprs: None,
            sgprs: counted.and_then(|counted| narrow(counted.sgpr_count)),
        };
        let queue = info.queue_id.as_ref().map(|queue| queue.handle.0);
        let stream = self.stream_id.as_ref().or(counted.and_then(|it| it.stream_id.as_ref())).map(|it| it.handle.0);
        let dimensions =
            Dimensions::of(info.grid_size.as_ref().map(Size::extents), info.workgroup_size.as_ref().map(Size::extents));
        let (agent, kernel) = (info.agent_id.handle.0, info.kernel_id.0);
        let launch = NumberedLaunch { process: 0, agent, kernel, queue, stream, shape, dimensions };
        let timing = self.start_timestamp.zip(self.end_timestamp).map(|(start, end)| Timing::between(start.0, end.0));
        dispatches.push(DispatchId(info.dispatch_id.0), launch, timing.unwrap_or_default(), false)
    }
}

#[derive(Deserialize)]
struct CounterValue {
    counter_id: Handle,
    value: Option<Number>,
}

#[derive(Deserialize)]
pub struct CountedDispatch {
    dispatch_data: Dispatch,
    records: Vec<CounterValue>,
    stream_id: Option<Handle>,
    /// Under kernel replay, a dispatch has a record for each group of counters.
    replay_pass: Option<Whole>,
    /// Before ROCm 7, the symbols lack these.
    arch_vgpr_count: Option<Whole>,
    sgpr_count: Option<Whole>,
}

struct Pass {
    dispatches: NumberedDispatches,
    values: StoredValues,
}

#[derive(Default)]
pub struct Process {
    pub metadata: Metadata,
    pub agents: Vec<Value>,
    pub events: EventRecords,
    pub sampled: Sampled,
    counter_names: FxHashMap<u64, CounterName>,
    symbols: FxHashMap<u64, Symbol>,
    traced: NumberedDispatches,
    passes: BTreeMap<u64, Pass>,
    counter_keys: FxHashMap<u64, u32>,
    row: RowValues,
}

impl Process {
    pub fn add_counter(&mut self, counter: Counter) {
        self.counter_names.insert(counter.id.handle.0, counter_name(&counter.name));
    }

    pub fn add_symbol(&mut self, symbol: KernelSymbol) {
        let name =
            if symbol.formatted_kernel_name.is_empty() { symbol.kernel_name } else { symbol.formatted_kernel_name };
        let address = symbol.kernel_address.and_then(|address| address.as_object()?.values().find_map(Value::as_u64));
        if let Some((code_object, address)) = symbol.code_object_id.zip(address) {
            self.sampled.add_kernel(code_object.0, address, &name);
        }
        let [arch_vgprs, accum_vgprs, sgprs] =
            [symbol.arch_vgpr_count, symbol.accum_vgpr_count, symbol.sgpr_count].map(narrow);
        self.symbols.insert(symbol.kernel_id.0, Symbol { name, arch_vgprs, accum_vgprs, sgprs });
    }

    pub fn add_dispatch(&mut self, dispatch: &Dispatch) {
        if !self.traced.ends_in(DispatchId(dispatch.dispatch_info.dispatch_id.0)) {
            dispatch.push_to(&mut self.traced, None);
            self.events.add_dispatch(dispatch.dispatch_info.dispatch_id.0, dispatch.correlation_id);
        }
    }

    pub fn add_counted(&mut self, counted: &CountedDispatch) -> Result<(), InputError> {
        let number = counted.replay_pass.map_or(0, |number| number.0);
        if number >= limits::PASSES as u64 {
            let cause = format!("replay_pass is {number}, and the limit is {} passes", limits::PASSES);
            return Err(InputError::new(cause, "Pass the file as rocprofv3 wrote it."));
        }
        let dispatch = &counted.dispatch_data;
        self.events.add_dispatch(dispatch.dispatch_info.dispatch_id.0, dispatch.correlation_id);
        let empty = || Pass { dispatches: NumberedDispatches::default(), values: StoredValues::new(Repeats::Add) };
        let pass = self.passes.entry(number).or_insert_with(empty);
        let row = dispatch.push_to(&mut pass.dispatches, Some(counted));
        for record in &counted.records {
            let next = self.counter_keys.len() as u32;
            let key = *self.counter_keys.entry(record.counter_id.handle.0).or_insert(next);
            self.row.add(key, record.value.map_or(f64::NAN, |value| value.real), Repeats::Add);
        }
        let any_known = self.row.store(row, &mut pass.values)?;
        pass.dispatches.dispatches.set_counted(row as usize, any_known);
        Ok(())
    }

    /// One for each pass, or one without counters.
    pub fn into_traces(self, path: &Path) -> Result<Vec<Traced>, InputError> {
        let agents = Agents::from_json(path, &self.agents);
        let whole = |value: &Value| Some(Whole::deserialize(value).ok()?.0);
        let gpu = |handle| {
            let agent = self.agents.iter().find(|agent| whole(&agent["id"]["handle"]) == Some(handle))?;
            agents.index_of_node(whole(&agent["node_id"])?)
        };
        let process = |_| ProcessKey { pid: self.metadata.pid.map(|pid| pid.0), ..ProcessKey::default() };
        let trace = self.traced.into_run(path, &self.symbols, gpu, process);
        let handles: FxHashMap<u32, u64> = self.counter_keys.iter().map(|(handle, key)| (*key, *handle)).collect();
        let (mut runs, several) = (Vec::new(), self.passes.len() > 1);
        for (number, Pass { dispatches, mut values }) in self.passes {
            let mut run = dispatches.into_run(path, &self.symbols, gpu, process);
            values.finish()?;
            let name = |key| {
                let unnamed = || CounterName::parse(&format!("(unnamed counter {})", handles[&key]));
                self.counter_names.get(&handles[&key]).cloned().unwrap_or_else(unnamed)
            };
            run.check_instances(&mut values, name)?;
            run.set_counters(values, name);
            if several {
                run.name = format!("replay {number} of {}", run.name);
            }
            runs.push(run);
        }
        match runs.first_mut() {
            Some(first) => first.complete_from(trace),
            None => runs.push(trace),
        }
        self.events.attach(&mut runs[0], gpu);
        self.sampled.finish(path, self.metadata.pid.map(|pid| pid.0), &mut runs[0]);
        Ok(runs.into_iter().map(|run| Traced { run, agents: agents.clone() }).collect())
    }
}
