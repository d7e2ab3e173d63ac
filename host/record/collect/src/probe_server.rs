//! The probe process's side: does the job that its arguments name.

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use rpc_tool_protocol::{SURVEY_FUNCTION, loader_message};

use crate::probe::{AMD_SMI, ATTACH, DISASSEMBLE, GUARD, SURVEY};

/// The arguments are a job, a library or folder, and what that job needs.
pub fn serve_probe(arguments: &[OsString]) -> ExitCode {
    let number = arguments.get(2).and_then(|text| text.to_str()?.parse::<u64>().ok());
    let done = match (arguments, number) {
        ([job, library], _) if job == SURVEY => survey(Path::new(library)),
        ([job, output], _) if job == GUARD => crate::launch::guard::serve(Path::new(output)),
        ([job, library, _], Some(pci)) if job == AMD_SMI => crate::machine::amd_smi::serve(Path::new(library), pci),
        ([job, library, _], Some(pid)) if job == ATTACH => crate::attach::serve(Path::new(library), pid as i32),
        ([job, library, file, ranges @ ..], _) if job == DISASSEMBLE => {
            crate::sampling::disassembly::comgr::serve(Path::new(library), Path::new(file), ranges)
        }
        _ => Err("rpc runs this command itself".to_owned()),
    };
    done.map_or_else(
        |message| {
            eprintln!("{message}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

#[allow(unsafe_code)]
fn survey(tool: &Path) -> Result<(), String> {
    // SAFETY: the library is our own tool, and the protocol fixes the function's type. It is never unloaded.
    let status = unsafe {
        let tool = Box::leak(Box::new(libloading::Library::new(tool).map_err(loader_message)?));
        tool.get::<unsafe extern "C" fn() -> i32>(SURVEY_FUNCTION).map_err(loader_message)?()
    };
    if status == 0 { Ok(()) } else { Err(format!("the survey ended with status {status}")) }
}
