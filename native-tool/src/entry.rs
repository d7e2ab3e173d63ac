//! The functions that the SDK and the host call. Each turns C values into plain ones, and lets no panic out.
#![allow(unsafe_code)]

use crate::markers::Call;
use crate::sampling::{LoadedCode, Record};
use crate::sdk::{self, abi};
use crate::tool::recording::{Recording, Ticket};
use crate::tool::{Callbacks, Tool};
use crate::{calls, hsa, problem, survey, system};
use rpc_tool_protocol::calls::{self as rows, Direction, Library, MemoryCopy};
use rpc_tool_protocol::rows::{Kernel, Launch};
use rpc_tool_protocol::sampling::CodeObject;
use rpc_tool_protocol::{ProblemKind, SdkVersion, without_descriptor_suffix};
use std::cell::Cell;
use std::ffi::{c_char, c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;

thread_local! {
    /// Has no destructor, so it still works while the process exits.
    static IN_CALLBACK: Cell<bool> = const { Cell::new(false) };
}

/// What `work` returns, or the message of its panic.
fn catching<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let literal = payload.downcast_ref::<&str>().copied();
        literal.or(payload.downcast_ref::<String>().map(String::as_str)).unwrap_or("a panic").to_owned()
    })
}

fn guarded<T: Default>(work: impl FnOnce() -> T) -> T {
    // A signal handler that calls `exit` may have interrupted a callback, which then holds its locks for ever.
    if IN_CALLBACK.replace(true) {
        return T::default();
    }
    let result = catching(work).unwrap_or_else(|reason| {
        let message = format!("The native tool hit a bug and stopped recording: {reason}. Please report this.");
        let report = || match Tool::get().and_then(Tool::recording) {
            Some(recording) => recording.output.report(problem(ProblemKind::Internal, message)),
            None => system::complain(&message),
        };
        catching(report).ok();
        T::default()
    });
    IN_CALLBACK.set(false);
    result
}

fn with_tool(work: impl FnOnce(&'static Tool)) {
    guarded(|| Tool::get().map(work));
}

fn with_recording<T>(work: impl FnOnce(&'static Tool, &Recording) -> T) -> Option<T> {
    guarded(|| Tool::get().and_then(|tool| Some(work(tool, tool.recording()?))))
}

/// # Safety
/// `client` is null or the SDK's client id.
#[unsafe(no_mangle)]
unsafe extern "C" fn rocprofiler_configure(
    version: u32,
    version_text: *const c_char,
    _priority: u32,
    client: *mut abi::ClientId,
) -> *const abi::ConfigureResult {
    static RESULT: abi::ConfigureResult =
        abi::ConfigureResult { size: size_of::<abi::ConfigureResult>(), initialize, finalize, tool_data: 0 };
    let version = SdkVersion { major: version / 10_000, minor: version / 100 % 100, patch: version % 100 };
    // The text is a constant of the SDK that is calling, so its address tells which copy that is.
    if !guarded(|| Tool::configure(version, system::library_at(version_text.cast()).as_deref())) {
        return ptr::null();
    }
    system::after_fork_in_child(forked);
    system::before_abrupt_end(ending_abruptly);
    // SAFETY: `configure` has declined the older SDKs, whose client id has another layout.
    if let Some(client) = unsafe { client.as_mut() } {
        client.name = c"rpc".as_ptr();
    }
    &RESULT
}

#[unsafe(no_mangle)]
extern "C" fn rocprofiler_configure_attach(
    _version: u32,
    _version_text: *const c_char,
    _priority: u32,
    _client: *mut abi::ClientId,
) -> *const abi::ConfigureAttachResult {
    static RESULT: abi::ConfigureAttachResult = abi::ConfigureAttachResult {
        size: size_of::<abi::ConfigureAttachResult>(),
        tool_attach,
        tool_detach,
        tool_data: 0,
    };
    if Tool::get().is_some() { &RESULT } else { ptr::null() }
}

/// See [`rpc_tool_protocol::SURVEY_FUNCTION`].
#[unsafe(no_mangle)]
extern "C" fn rpc_tool_survey() -> c_int {
    c_int::from(!guarded(|| survey::run().map_err(|reason| system::complain(&reason)).is_ok()))
}

extern "C" fn initialize(_finalize_early: *const c_void, _: *mut c_void) -> c_int {
    with_tool(|tool| {
        tool.initialize(&Callbacks {
            on_symbol,
            on_dispatch,
            on_marker,
            on_call,
            on_copy,
            choose_counters,
            on_counters,
            on_samples,
            on_hsa,
        })
    });
    0
}

extern "C" fn finalize(_: *mut c_void) {
    if IN_CALLBACK.get() {
        return crate::output::wait_for_a_flush();
    }
    with_tool(Tool::finalize);
}

extern "C" fn tool_attach(
    _detach_early: *const c_void,
    _contexts: *const abi::Handle,
    _: u64,
    _: *mut c_void,
) -> c_int {
    c_int::from(!guarded(|| Tool::get().is_some_and(Tool::attach)))
}

extern "C" fn tool_detach(_: *mut c_void) {
    with_tool(Tool::detach);
}

extern "C" fn forked() {
    if let Some(tool) = Tool::get() {
        tool.forked();
    }
}

/// Runs before the SDK's own exit handler. In a child that was forked with the GPU open, that one would wait for
/// ever: for the parent's kernels, and for threads that the child does not have.
extern "C" fn exiting(status: c_int, _: *mut c_void) {
    if Tool::was_forked_after_gpu() {
        system::exit_at_once(status);
    }
}

extern "C" fn ending_abruptly(may_return: bool) {
    if let Some(recording) = Tool::get().and_then(Tool::recording) {
        recording.save_before_abrupt_end(may_return);
    }
}

unsafe extern "C" fn on_hsa(
    _: u32,
    _version: u64,
    _instance: u64,
    tables: *mut *mut c_void,
    count: u64,
    _: *mut c_void,
) {
    let listener = hsa::Listener {
        created: |queue, slots| with_tool(|tool| tool.origins.add_queue(queue, slots)),
        destroyed: |queue| with_tool(|tool| tool.origins.remove_queue(queue)),
        reserved: |queue, slots| with_tool(|tool| tool.slots_reserved(queue, slots)),
    };
    // SAFETY: the SDK gives `count` tables. The tool asks only for HSA's, which has one.
    unsafe { sdk::slice(tables, count as usize).first().and_then(|&table| hsa::hook_queues(table, listener)) };
    // Not earlier: a handler that is registered before `main` would run after the SDK's.
    system::on_exit(exiting);
    with_tool(Tool::gpu_opened);
}

unsafe extern "C" fn on_symbol(record: abi::TracingRecord, _: *mut abi::Handle, _: *mut c_void) {
    if record.operation == abi::CODE_OBJECT_LOAD {
        // SAFETY: the record is of that operation.
        return unsafe { on_code_object(&record) };
    } else if record.operation != abi::CODE_OBJECT_DEVICE_KERNEL_SYMBOL_REGISTER {
        return;
    }
    // SAFETY: this operation's payload is a kernel symbol, which lives until the callback returns.
    let Some(symbol) = (unsafe { record.payload.cast::<abi::KernelSymbol>().as_ref() }) else { return };
    with_tool(|tool| match record.phase {
        abi::CALLBACK_PHASE_LOAD => {
            // SAFETY: the name is a C string, which lives as long as the payload.
            let name = unsafe { sdk::text(symbol.kernel_name) };
            tool.kernel_loaded(Kernel {
                id: symbol.kernel_id,
                code_object_id: symbol.code_object_id,
                symbol: without_descriptor_suffix(&name).to_owned(),
                sgprs: symbol.sgpr_count,
                arch_vgprs: Some(symbol.arch_vgpr_count),
                accum_vgprs: Some(symbol.accum_vgpr_count),
            });
        }
        abi::CALLBACK_PHASE_UNLOAD => tool.kernel_unloaded(symbol.kernel_id),
        _ => {}
    });
}

/// # Safety
/// The record is one that the SDK gave for a code object's load or unload.
unsafe fn on_code_object(record: &abi::TracingRecord) {
    // SAFETY: the caller's promise. The payload lives until the callback returns.
    let Some(load) = (unsafe { record.payload.cast::<abi::CodeObjectLoad>().as_ref() }) else { return };
    with_tool(|tool| match record.phase {
        abi::CALLBACK_PHASE_LOAD => {
            // SAFETY: it is null or a C string, which lives as long as the payload.
            let uri = unsafe { sdk::text(load.uri) };
            let base_address = load.load_base.wrapping_sub(load.load_delta as u64);
            let is_in_memory = load.storage_type == abi::CODE_OBJECT_STORAGE_TYPE_MEMORY;
            let code = LoadedCode {
                row: CodeObject { id: load.code_object_id, uri, file: None, base_address },
                memory: is_in_memory.then_some((load.memory_base, load.memory_size)),
            };
            tool.code_loaded(load.agent_id, code);
        }
        abi::CALLBACK_PHASE_UNLOAD => _ = tool.sampler().inspect(|it| it.code_unloaded(load.code_object_id)),
        _ => {}
    });
}

unsafe extern "C" fn on_samples(
    _context: abi::Handle,
    _buffer: abi::Handle,
    headers: *const *const abi::RecordHeader,
    count: usize,
    gpu: *mut c_void,
    dropped_so_far: u64,
) {
    // SAFETY: the SDK gives `count` headers, which live with their records until the callback returns.
    let records = unsafe { sdk::slice(headers, count).iter().filter_map(|header| Record::of(header.as_ref()?)) };
    with_recording(|tool, recording| {
        let (sampler, selected) = tool.sampler().zip(recording.sampled.as_ref())?;
        sampler.receive(gpu.addr(), records, dropped_so_far, selected, &recording.output);
        Some(())
    });
}

unsafe extern "C" fn on_dispatch(record: abi::TracingRecord, _: *mut abi::Handle, _: *mut c_void) {
    // SAFETY: the payload of both operations is a dispatch, which lives until the callback returns.
    let Some(trace) = (unsafe { record.payload.cast::<abi::DispatchTrace>().as_ref() }) else { return };
    let info = &trace.dispatch_info;
    with_tool(|tool| match (record.operation, record.phase) {
        (abi::KERNEL_DISPATCH_ENQUEUE, abi::CALLBACK_PHASE_ENTER) => {
            let launch = Launch {
                dispatch_id: info.dispatch_id,
                kernel_id: info.kernel_id,
                queue_id: info.queue_id,
                correlation_id: record.correlation_id.internal,
                grid: info.grid_size,
                workgroup: info.workgroup_size,
                lds_bytes: info.group_segment_size,
                scratch_bytes: info.private_segment_size,
                ..Launch::default()
            };
            tool.enqueuing(info.agent_id, launch, hsa::next_intercepted());
        }
        (abi::KERNEL_DISPATCH_ENQUEUE, abi::CALLBACK_PHASE_EXIT) => tool.enqueued(info.dispatch_id),
        (abi::KERNEL_DISPATCH_COMPLETE, _) => {
            tool.completed(info.dispatch_id, trace.start_timestamp, trace.end_timestamp)
        }
        _ => {}
    });
}

unsafe extern "C" fn on_marker(record: abi::TracingRecord, _: *mut abi::Handle, _: *mut c_void) {
    use abi::{CALLBACK_TRACING_MARKER_CONTROL_API as CONTROL, CALLBACK_TRACING_MARKER_CORE_API as CORE};
    // A started range has its handle only on exit, so every call is taken then.
    if record.phase != abi::CALLBACK_PHASE_EXIT {
        return;
    }
    // SAFETY: the payload of every ROCTX operation is a call, which lives until the callback returns.
    let Some(data) = (unsafe { record.payload.cast::<abi::MarkerCall>().as_ref() }) else { return };
    // SAFETY: called only for operations whose argument is null or a C string, which the application still holds.
    let message = || unsafe { sdk::text(ptr::with_exposed_provenance(data.args[0] as usize)) };
    with_tool(|tool| {
        let call = match (record.kind, record.operation) {
            (CORE, abi::MARKER_CORE_API_ID_ROCTXRANGEPUSHA) => Call::Push(message()),
            (CORE, abi::MARKER_CORE_API_ID_ROCTXRANGEPOP) => Call::Pop,
            (CORE, abi::MARKER_CORE_API_ID_ROCTXRANGESTARTA) => Call::Start { handle: data.retval, message: message() },
            (CORE, abi::MARKER_CORE_API_ID_ROCTXRANGESTOP) => Call::Stop { handle: data.args[0] },
            (CONTROL, abi::MARKER_CONTROL_API_ID_ROCTXPROFILERPAUSE) => Call::Pause { thread: data.args[0] },
            (CONTROL, abi::MARKER_CONTROL_API_ID_ROCTXPROFILERRESUME) => Call::Resume { thread: data.args[0] },
            _ => return,
        };
        tool.marker_called(record.thread_id, call);
    });
}

/// The SDK keeps `start_ns` from a call's entry to its exit. It stays 0 for a call that is not recorded.
unsafe extern "C" fn on_call(record: abi::TracingRecord, start_ns: *mut abi::Handle, _: *mut c_void) {
    // SAFETY: it points to the SDK's variable for this call and context.
    let Some(start_ns) = (unsafe { start_ns.as_mut() }) else { return };
    let abi::CorrelationId { internal: correlation_id, ancestor, .. } = record.correlation_id;
    if record.phase == abi::CALLBACK_PHASE_ENTER {
        calls::set_innermost(correlation_id);
        return with_tool(|tool| *start_ns = if tool.admits(record.thread_id) { system::boot_time_ns() } else { 0 });
    }
    // The SDK names an RCCL call as its own ancestor.
    calls::set_innermost(if ancestor == correlation_id { calls::NO_CALL } else { ancestor });
    let library = if record.kind == abi::CALLBACK_TRACING_RCCL_API { Library::Rccl } else { Library::Hip };
    with_tool(|tool| {
        if let Some(recording) = tool.recording_with_gpu().filter(|it| it.traces_calls && *start_ns != 0) {
            let (thread_id, duration_ns) = (record.thread_id, system::boot_time_ns().saturating_sub(*start_ns));
            let call = rows::Call { function_id: 0, thread_id, correlation_id, start_ns: *start_ns, duration_ns };
            recording.call_returned(tool, library, record.operation, call);
        }
    });
}

/// The entry comes on the thread that submits the copy, and the exit on the runtime's when the copy has ended.
unsafe extern "C" fn on_copy(record: abi::TracingRecord, ticket: *mut abi::Handle, _: *mut c_void) {
    // SAFETY: the payload is a copy, and `ticket` the SDK's variable for it. Both live until the callback returns.
    let Some((copy, ticket)) = (unsafe { record.payload.cast::<abi::CopyTrace>().as_ref().zip(ticket.as_mut()) })
    else {
        return;
    };
    let direction = match record.operation {
        abi::MEMORY_COPY_HOST_TO_HOST => Direction::HostToHost,
        abi::MEMORY_COPY_HOST_TO_DEVICE => Direction::HostToDevice,
        abi::MEMORY_COPY_DEVICE_TO_HOST => Direction::DeviceToHost,
        abi::MEMORY_COPY_DEVICE_TO_DEVICE => Direction::DeviceToDevice,
        _ => return,
    };
    with_recording(|tool, recording| {
        if record.phase == abi::CALLBACK_PHASE_ENTER {
            *ticket = if tool.admits(record.thread_id) { recording.copy_began().0 } else { 0 };
            return;
        }
        let duration_ns = copy.end_timestamp.checked_sub(copy.start_timestamp);
        let row = MemoryCopy {
            direction,
            source: tool.node_of_gpu(copy.src_agent_id),
            destination: tool.node_of_gpu(copy.dst_agent_id),
            bytes: Some(copy.bytes),
            stream_id: None,
            correlation_id: record.correlation_id.internal,
            start_ns: duration_ns.map_or(0, |_| copy.start_timestamp),
            duration_ns: duration_ns.unwrap_or(0),
        };
        recording.copy_ended(Ticket(*ticket), &row);
    });
}

unsafe extern "C" fn choose_counters(
    data: abi::CountingData,
    config: *mut abi::Handle,
    user_data: *mut abi::Handle,
    _: *mut c_void,
) {
    if let Some(choice) = with_recording(|_, recording| recording.take_choice(data.dispatch_info.dispatch_id)).flatten()
    {
        // SAFETY: both point to the SDK's live variables.
        unsafe { (*config, *user_data) = (choice.config, choice.ticket.0) };
    }
}

unsafe extern "C" fn on_counters(
    data: abi::CountingData,
    records: *const abi::CounterRecord,
    count: usize,
    user_data: abi::Handle,
    _: *mut c_void,
) {
    // SAFETY: the SDK gives `count` records, which live until the callback returns.
    let records = unsafe { sdk::slice(records, count) };
    with_recording(|tool, recording| {
        recording.counted(&tool.sdk, Ticket(user_data), data.dispatch_info.dispatch_id, records)
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_stops_at_the_callback_which_then_returns_nothing() {
        extern "C" fn callback(index: usize) -> u32 {
            guarded(|| [7, 8][index])
        }
        assert_eq!(callback(1), 8);
        assert_eq!(callback(2), 0);
        assert!(!IN_CALLBACK.get());
    }
}
