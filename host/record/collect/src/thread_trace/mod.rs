//! Captures the thread traces of chosen launches through `rocprofv3 --att`.
//!
//! The hardware traces one compute unit of each chosen shader engine, into a buffer of a fixed size. What the right
//! choice was shows only afterwards. So `aim` makes a first one, `capture` looks at what it caught, and the application
//! runs again with a better aim if that was too little.

mod aim;
mod capture;
pub(crate) mod decoder;
mod faults;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rpc_model::InputError;
use rpc_tool_protocol::rows::Agent;
use rpc_tool_protocol::{Ending, ROCPROFV3_FOLDER, Request, Selection};

use self::aim::Aim;
pub use self::aim::TraceSettings;
use self::capture::Capture;
use crate::folder::{read_error, write_error};
use crate::review::Recorded;
use crate::{Rocprofv3, System};

const MOST_RUNS: usize = 4;
/// `rocprofv3` fills these in. It names a decoded trace by its dispatch id, which is not unique among processes.
const FOLDER_OF_PROCESS: &str = "%hostname%-%pid%";

pub struct ThreadTracer {
    pub(crate) rocprofv3: Rocprofv3,
    decoder_folder: PathBuf,
    gpu: Agent,
    settings: TraceSettings,
}

/// Runs the application under a command. It returns how that ended, and whether the application may run once more.
pub(crate) type Launcher<'a> = dyn FnMut(Command) -> Result<(Ending, bool), InputError> + 'a;

impl ThreadTracer {
    /// `decoder` is the folder that the user named for the decoder's library.
    pub fn new(
        system: &System,
        gpu: &Agent,
        settings: TraceSettings,
        decoder: Option<&Path>,
    ) -> Result<Self, InputError> {
        let rocprofv3 = Rocprofv3::find(system)?;
        rocprofv3.check_thread_traces()?;
        settings.check(gpu)?;
        Ok(Self { rocprofv3, decoder_folder: decoder::find(&system.rocm, decoder)?, gpu: gpu.clone(), settings })
    }

    /// Leaves the last run's tables in the request's output, and `rocprofv3`'s files of the selected launches.
    pub(crate) fn record(
        &self,
        system: &System,
        request: &Request,
        selection: &Selection,
        application: &[OsString],
        launch: &mut Launcher,
    ) -> Result<Recorded, InputError> {
        let raw = request.output.join(ROCPROFV3_FOLDER);
        let mut tried = vec![Aim::first(&self.gpu, self.settings, selection)];
        loop {
            let aim = &tried[tried.len() - 1];
            let mut command = self.rocprofv3.tracing_kernels(request, &raw.join(FOLDER_OF_PROCESS));
            // With this variable, rocprofv3 1.0 searches the whole file system.
            command.env_remove(decoder::VARIABLE).arg("--att").arg("--att-library-path").arg(&self.decoder_folder);
            command.args(aim.options()).arg("--").args(application);
            let (ending, may_repeat) = launch(command)?;
            self.rocprofv3.convert_and_keep(system, request)?;
            let processes = request.processes().map_err(read_error)?;
            let capture = Capture::of(&processes, &raw, selection, aim.bytes_per_engine())?;
            let next = aim.improved(&capture, &self.gpu, self.settings).filter(|(next, _)| !tried.contains(next));
            let Some((next, reason)) = next.filter(|_| may_repeat && tried.len() < MOST_RUNS) else {
                let (faults, failure) = faults::of(&capture, aim, &processes, ending);
                capture.remove_others(&raw);
                return Ok(Recorded { ending, faults, failure });
            };
            tracing::info!("{reason}, so the application runs again, tracing {next}");
            let mut folders = processes.iter().map(|process| &process.folder).chain([&raw]);
            folders.try_for_each(fs::remove_dir_all).map_err(|error| write_error(&request.output, error))?;
            tried.push(next);
        }
    }
}
