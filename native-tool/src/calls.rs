//! Follows the application's calls into HIP and RCCL, and its copies.

use crate::output::Output;
use crate::sdk::{self, Context, Sdk, abi};
use rpc_tool_protocol::calls::{Function, Library};
use rpc_tool_protocol::{Problem, ProblemKind};
use std::cell::Cell;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// The correlation id of no call.
pub const NO_CALL: u64 = 0;
/// Stands for no recording.
const NEVER: u32 = u32::MAX;

thread_local! {
    static INNERMOST: Cell<u64> = const { Cell::new(NO_CALL) };
}

/// The correlation id of the call that this thread is in.
pub fn innermost() -> u64 {
    INNERMOST.get()
}

pub fn set_innermost(correlation_id: u64) {
    INNERMOST.set(correlation_id);
}

struct KnownFunction {
    row: Function,
    /// The number of the latest recording that has its row.
    written_in: AtomicU32,
}

/// The SDK's three services. Each has a context of its own, so that one that it refuses does not cost the others.
pub struct CallTracer {
    /// With what each records, as the start of a sentence.
    contexts: Vec<(String, Result<Context, sdk::Error>)>,
    /// For each library, by the SDK's number for the operation.
    functions: [Vec<Option<KnownFunction>>; 2],
}

impl CallTracer {
    /// Possible only during `initialize`.
    pub fn new(sdk: &Sdk, on_call: abi::TracingCallback, on_copy: abi::TracingCallback) -> Self {
        let copies = sdk.tracing_context(abi::CALLBACK_TRACING_MEMORY_COPY, &[], on_copy);
        let mut tracer = Self { contexts: vec![("Copies".to_owned(), copies)], functions: Default::default() };
        for (library, kind) in
            [(Library::Hip, abi::CALLBACK_TRACING_HIP_RUNTIME_API), (Library::Rccl, abi::CALLBACK_TRACING_RCCL_API)]
        {
            let context = sdk.operations(kind).and_then(|operations| {
                let recorded = operations.into_iter().filter(|(_, name)| Function::is_recorded(name));
                sdk.tracing_context(kind, &tracer.learn(library, recorded), on_call)
            });
            tracer.contexts.push((format!("{} calls", library.name()), context));
        }
        tracer
    }

    /// Returns the operations' numbers.
    fn learn(&mut self, library: Library, operations: impl Iterator<Item = (u16, String)>) -> Vec<i32> {
        let functions = &mut self.functions[library as usize];
        let learn_one = |(operation, name): (u16, String)| {
            let row = Function { id: 2 * u32::from(operation) + library as u32, library, name };
            functions.resize_with(functions.len().max(usize::from(operation) + 1), || None);
            functions[usize::from(operation)] = Some(KnownFunction { row, written_in: AtomicU32::new(NEVER) });
            i32::from(operation)
        };
        operations.map(learn_one).collect()
    }

    /// Returns a problem for each service that does not run.
    pub fn start(&self, sdk: &Sdk) -> Vec<Problem> {
        let failure = |(what, context): &(String, Result<Context, sdk::Error>)| {
            let error = context.clone().and_then(|context| sdk.start(context)).err()?;
            Some(error.problem(ProblemKind::Sdk, &format!("{what} were not recorded")))
        };
        self.contexts.iter().filter_map(failure).collect()
    }

    /// The function's id. Its row is written at its first call in each recording.
    pub fn function_id(&self, library: Library, operation: i32, recording: u32, output: &Output) -> Option<u32> {
        let function = self.functions[library as usize].get(usize::try_from(operation).ok()?)?.as_ref()?;
        let written_in = &function.written_in;
        if written_in.load(Relaxed) != recording && written_in.swap(recording, Relaxed) != recording {
            output.write(&function.row);
        }
        Some(function.row.id)
    }
}
