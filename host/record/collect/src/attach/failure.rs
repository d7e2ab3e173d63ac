//! Works out why the SDK could not attach to a process. The SDK itself gives only a status.

use std::fs::File;
use std::path::Path;

use object::{Object, ObjectSymbol, ReadCache};

use crate::process_tree;

pub(crate) fn cause(pid: u32) -> String {
    if process_tree::started_with(pid, b"ROCP_TOOL_ATTACH=1") == Some(false) {
        return "the process did not start with ROCP_TOOL_ATTACH=1. Start it again with that variable".to_owned();
    }
    // After an earlier attach, the process holds our own tool.
    let is_ours = |file: &Path| file.to_string_lossy().contains("/librpc-tool-");
    match process_tree::mapped_files(pid).iter().find(|file| !is_ours(file) && is_profiling_tool(file)) {
        Some(library) => format!(
            "{} is a profiling tool itself, since it exports rocprofiler_configure, as PyTorch's libraries do. Some \
             SDKs cannot attach to such a process. Let rpc start the application instead",
            library.display()
        ),
        None => {
            "you may not be allowed to trace the process. That needs kernel.yama.ptrace_scope=0, or SYS_PTRACE in a \
                 container. The process must also have opened the GPU, and have started with ROCP_TOOL_ATTACH=1"
                .to_owned()
        }
    }
}

fn is_profiling_tool(file: &Path) -> bool {
    // A process also maps devices, which must not be opened.
    let Some(file) = file.is_file().then(|| File::open(file).ok()).flatten() else { return false };
    let bytes = ReadCache::new(file);
    object::File::parse(&bytes).is_ok_and(|library| {
        library.dynamic_symbols().any(|symbol| symbol.is_definition() && symbol.name() == Ok("rocprofiler_configure"))
    })
}
