//! Safe calls into rocprofiler-sdk.
#![allow(unsafe_code)]

pub mod abi;
mod agents;
mod counters;
mod library;
mod sampling;

pub use agents::Gpu;
pub use counters::{CounterId, KnownCounter};
pub use sampling::Buffer;

use abi::{Handle, ListCallback, Status};
use libloading::os::unix::Library;
use rpc_tool_protocol::{Problem, ProblemKind, SdkVersion};
use std::ffi::{CStr, c_char, c_int, c_void};
use std::path::Path;
use std::{fmt, ptr};

macro_rules! functions {
    ($($name:ident($($argument:ty),*) -> $result:ty;)*) => {
        /// Each may be missing: older SDKs lack some, and are still asked for their version and agents.
        struct Functions {
            $($name: Option<unsafe extern "C" fn($($argument),*) -> $result>,)*
        }

        impl Functions {
            fn of(library: &Library) -> Self {
                // SAFETY: the types are those of the SDK's headers, and the library is never closed.
                unsafe {
                    Self { $($name: library.get(concat!("rocprofiler_", stringify!($name))).ok().map(|it| *it),)* }
                }
            }
        }
    };
}

functions! {
    get_version(*mut u32, *mut u32, *mut u32) -> Status;
    get_status_string(Status) -> *const c_char;
    create_context(*mut Handle) -> Status;
    start_context(Handle) -> Status;
    stop_context(Handle) -> Status;
    at_intercept_table_registration(abi::TableCallback, c_int, *mut c_void) -> Status;
    configure_callback_tracing_service(Handle, u32, *const i32, usize, abi::TracingCallback, *mut c_void) -> Status;
    iterate_callback_tracing_kind_operations(u32, abi::OperationCallback, *mut c_void) -> Status;
    query_callback_tracing_kind_operation_name(u32, i32, *mut *const c_char, *mut u64) -> Status;
    configure_callback_dispatch_counting_service(
        Handle, abi::DispatchCallback, *mut c_void, abi::RecordsCallback, *mut c_void
    ) -> Status;
    create_buffer(Handle, usize, usize, u32, abi::BufferCallback, *mut c_void, *mut Handle) -> Status;
    flush_buffer(Handle) -> Status;
    query_pc_sampling_agent_configurations(Handle, abi::SamplingConfigurationsCallback, *mut c_void) -> Status;
    configure_pc_sampling_service(Handle, Handle, u32, u32, u64, Handle, c_int) -> Status;
    query_available_agents(u32, ListCallback<u32, *const abi::Agent>, usize, *mut c_void) -> Status;
    load_counter_definition(*const c_char, usize, u32) -> Status;
    iterate_agent_supported_counters(Handle, ListCallback<Handle, Handle>, *mut c_void) -> Status;
    query_counter_info(Handle, u32, *mut abi::CounterInfo) -> Status;
    iterate_counter_dimensions(Handle, ListCallback<Handle, abi::DimensionInfo>, *mut c_void) -> Status;
    query_record_counter_id(u64, *mut Handle) -> Status;
    query_record_dimension_position(u64, u64, *mut usize) -> Status;
    create_counter_config(Handle, *mut Handle, usize, *mut Handle) -> Status;
}

/// Calls an SDK function, and makes an [`Error`] of its status or its absence.
macro_rules! call {
    ($sdk:expr, $name:ident($($argument:expr),*)) => {
        $sdk.check(stringify!($name), $sdk.functions.$name.map(|function| function($($argument),*)))
    };
}
use call;

#[derive(Debug, Clone)]
pub struct Error {
    function: &'static str,
    /// Absent if the SDK lacks the function.
    pub status: Option<Status>,
    meaning: String,
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.status {
            Some(status) => {
                write!(formatter, "rocprofiler_{} failed with status {status}{}", self.function, self.meaning)
            }
            None => write!(formatter, "this rocprofiler-sdk has no rocprofiler_{}", self.function),
        }
    }
}

impl Error {
    /// `consequence` is what the user loses by it.
    pub fn problem(&self, kind: ProblemKind, consequence: &str) -> Problem {
        crate::problem(kind, format!("{consequence}: {self}."))
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Context(Handle);

pub struct Sdk {
    functions: Functions,
}

impl Sdk {
    /// A process can hold two copies, and only the one that has called the tool will do.
    pub fn that_called(caller: Option<&Path>) -> Option<Self> {
        caller.and_then(library::loaded_from).or_else(library::loaded).map(Self::keep)
    }

    pub fn open(named: Option<&Path>) -> Result<Self, String> {
        library::loaded().map_or_else(|| library::search(named), Ok).map(Self::keep)
    }

    fn keep(library: Library) -> Self {
        let functions = Functions::of(&library);
        library.into_raw();
        Self { functions }
    }

    fn check(&self, function: &'static str, status: Option<Status>) -> Result<(), Error> {
        if status == Some(abi::STATUS_SUCCESS) {
            return Ok(());
        }
        // SAFETY: the function takes any status, and returns null or a static string.
        let meaning = self.functions.get_status_string.zip(status).map(|(name, status)| unsafe { text(name(status)) });
        let meaning = meaning.filter(|it| !it.is_empty()).map(|it| format!(" ({it})")).unwrap_or_default();
        Err(Error { function, status, meaning })
    }

    pub fn version(&self) -> Result<SdkVersion, Error> {
        let mut it = SdkVersion::default();
        // SAFETY: all three pointers are to live integers.
        unsafe { call!(self, get_version(&mut it.major, &mut it.minor, &mut it.patch)) }?;
        Ok(it)
    }

    pub fn create_context(&self) -> Result<Context, Error> {
        let mut handle = 0;
        // SAFETY: the pointer is to a live handle, which holds 0 as the SDK demands.
        unsafe { call!(self, create_context(&mut handle)) }?;
        Ok(Context(handle))
    }

    /// The numbers and names of the functions that a kind of tracing covers.
    pub fn operations(&self, kind: u32) -> Result<Vec<(u16, String)>, Error> {
        unsafe extern "C" fn receive(_: u32, operation: i32, all: *mut c_void) -> c_int {
            // SAFETY: `all` is the pointer made below.
            unsafe { &mut *all.cast::<Vec<u16>>() }.extend(u16::try_from(operation));
            0
        }
        let mut all: Vec<u16> = Vec::new();
        // SAFETY: the callback and its data belong together, and the SDK keeps neither.
        unsafe {
            call!(self, iterate_callback_tracing_kind_operations(kind, receive, ptr::from_mut(&mut all).cast()))
        }?;
        let named = |operation: u16| {
            let (mut name, no_length) = (ptr::null(), ptr::null_mut());
            // SAFETY: the SDK sets `name` to null or to a static C string, and takes a null length.
            unsafe {
                call!(self, query_callback_tracing_kind_operation_name(kind, operation.into(), &mut name, no_length))?;
                Ok((operation, text(name)))
            }
        };
        all.into_iter().map(named).collect()
    }

    /// Possible only during `initialize`. No `operations` stand for all.
    pub fn tracing_context(
        &self,
        kind: u32,
        operations: &[i32],
        callback: abi::TracingCallback,
    ) -> Result<Context, Error> {
        let context = self.create_context()?;
        let (list, count) = (operations.as_ptr(), operations.len());
        // SAFETY: the SDK copies the list, and the callback has the signature that it expects.
        unsafe {
            call!(self, configure_callback_tracing_service(context.0, kind, list, count, callback, ptr::null_mut()))
        }?;
        Ok(context)
    }

    /// Possible only during `initialize`.
    pub fn marker_contexts(&self, callback: abi::TracingCallback) -> Result<[Context; 2], Error> {
        let ranges = [
            abi::MARKER_CORE_API_ID_ROCTXRANGEPUSHA,
            abi::MARKER_CORE_API_ID_ROCTXRANGEPOP,
            abi::MARKER_CORE_API_ID_ROCTXRANGESTARTA,
            abi::MARKER_CORE_API_ID_ROCTXRANGESTOP,
        ];
        let pauses = [abi::MARKER_CONTROL_API_ID_ROCTXPROFILERPAUSE, abi::MARKER_CONTROL_API_ID_ROCTXPROFILERRESUME];
        Ok([
            self.tracing_context(abi::CALLBACK_TRACING_MARKER_CORE_API, &ranges, callback)?,
            self.tracing_context(abi::CALLBACK_TRACING_MARKER_CONTROL_API, &pauses, callback)?,
        ])
    }

    /// Possible only during `initialize`.
    pub fn counting_context(
        &self,
        choose: abi::DispatchCallback,
        receive: abi::RecordsCallback,
    ) -> Result<Context, Error> {
        let (context, none) = (self.create_context()?, ptr::null_mut());
        // SAFETY: the callbacks have the signatures that the SDK expects.
        unsafe { call!(self, configure_callback_dispatch_counting_service(context.0, choose, none, receive, none)) }?;
        Ok(context)
    }

    pub fn when_hsa_loads(&self, callback: abi::TableCallback) -> Result<(), Error> {
        // SAFETY: the callback has the signature that the SDK expects.
        unsafe { call!(self, at_intercept_table_registration(callback, abi::HSA_TABLE, ptr::null_mut())) }
    }

    /// The SDK stops contexts by itself at exit and on detach, so stopping a stopped one is no error.
    pub fn stop(&self, context: Context) -> Result<(), Error> {
        // SAFETY: the SDK checks the handle.
        allowing(abi::STATUS_ERROR_CONTEXT_NOT_FOUND, unsafe { call!(self, stop_context(context.0)) })
    }

    /// Does nothing, without an error, once the SDK has begun to shut down.
    pub fn start(&self, context: Context) -> Result<(), Error> {
        // SAFETY: the SDK checks the handle.
        allowing(abi::STATUS_ERROR_CONFIGURATION_LOCKED, unsafe { call!(self, start_context(context.0)) })
    }
}

fn allowing(status: Status, result: Result<(), Error>) -> Result<(), Error> {
    result.or_else(|error| if error.status == Some(status) { Ok(()) } else { Err(error) })
}

/// # Safety
/// `pointer` is null or a C string.
pub unsafe fn text(pointer: *const c_char) -> String {
    // SAFETY: the caller's promise.
    if pointer.is_null() { String::new() } else { unsafe { CStr::from_ptr(pointer) }.to_string_lossy().into_owned() }
}

/// # Safety
/// `first` is null, or starts `count` items that outlive the result.
pub unsafe fn slice<'a, Item>(first: *const Item, count: usize) -> &'a [Item] {
    // SAFETY: the caller's promise.
    if first.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(first, count) } }
}

/// Runs one of the SDK's listing functions, whose items live only during its callback, and converts each item.
fn list<Owner, Item, Converted>(
    convert: impl Fn(&Item) -> Converted,
    function: impl FnOnce(ListCallback<Owner, Item>, *mut c_void) -> Result<(), Error>,
) -> Result<Vec<Converted>, Error> {
    unsafe extern "C" fn receive<Owner, Item>(_: Owner, first: *const Item, count: usize, take: *mut c_void) -> Status {
        // SAFETY: `take` is the pointer made below, and the SDK gives `count` items.
        let (take, items) = unsafe { (&mut *take.cast::<&mut dyn FnMut(&[Item])>(), slice(first, count)) };
        Status::from(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| take(items))).is_err())
    }
    let mut converted = Vec::new();
    let mut take: &mut dyn FnMut(&[Item]) = &mut |items| converted.extend(items.iter().map(&convert));
    function(receive::<Owner, Item>, ptr::from_mut(&mut take).cast())?;
    Ok(converted)
}
