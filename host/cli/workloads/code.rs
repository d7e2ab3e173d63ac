//! The flags about compiled code, and which kernels are disassembled.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use clap::Args;
use rpc_model::{InputError, KernelId, Machine, Workload, base_architecture};
use rpc_query::Report;
use rpc_runtime::Host;

#[derive(Args)]
pub struct CodeFlags {
    /// Of compiled code for several architectures, read this one's, as in gfx942 [default: the first
    /// that has a pack]
    #[arg(long, value_name = "ARCH")]
    offload_arch: Option<String>,

    /// The program, library or Triton cache that the recording ran. Its register counts replace the recorded ones, and
    /// advice names source lines. Give it once for each recording
    #[arg(long, value_name = "PATH")]
    code: Vec<PathBuf>,

    /// How many kernels are disassembled. The command sets it.
    #[arg(skip)]
    pub listed: usize,
}

impl CodeFlags {
    pub fn paths(&self) -> &[PathBuf] {
        &self.code
    }

    pub fn names_architecture(&self) -> bool {
        self.offload_arch.is_some()
    }

    /// None unless the flags say how to read the build at `path`.
    pub fn open_build(&self, path: &Path) -> Option<Result<Workload, InputError>> {
        let architecture = self.offload_arch.as_deref().filter(|_| self.code.is_empty())?;
        Some(rpc_import::open_build(path, architecture))
    }

    /// Libraries often start with an old GPU. Unless the user chose that one, the first that has a pack is read instead.
    pub fn prefer_known_architecture(&self, host: &Host, workload: Workload) -> Result<Workload, InputError> {
        let has_pack = |arch: &&str| host.catalog.pack_for(arch).is_ok();
        let others = workload.machine.get(Machine::ALSO_COMPILED_FOR).filter(|_| !self.names_architecture());
        match others.and_then(|others| others.split(' ').find(has_pack)) {
            Some(known) if workload.machine.arch().filter(has_pack).is_none() => {
                rpc_import::open_build(&workload.path, known)
            }
            _ => Ok(workload),
        }
    }

    /// Gives the workload at one of `count` positions the code that `--code` names for it.
    pub fn add_to(&self, workload: &mut Workload, position: usize, count: usize) -> Result<(), InputError> {
        let Some(path) = self.code.get(position) else { return Ok(()) };
        if self.code.len() != count {
            return Err(InputError::new(
                "--code does not pair up with the workloads",
                "Give it once for each, in order.",
            ));
        } else if workload.is_build() {
            let error =
                InputError::new("it is compiled code itself, and --code is for a recording", "Leave --code out.");
            return Err(error.in_file(&workload.path));
        }
        let recorded = workload.machine.arch().map(|arch| base_architecture(arch).to_owned());
        rpc_import::add_code(workload, path, self.offload_arch.as_deref().or(recorded.as_deref()))
    }

    /// A recording's saved code was listed when it was recorded.
    pub fn wants_listing(&self, workload: &Workload) -> bool {
        self.listed > 0 && (workload.is_build() || !self.code.is_empty())
    }

    /// Of a recording, its top kernels. Of a build, those with the most scratch, and then with the most registers.
    pub fn kernels_to_list(&self, report: &Report) -> Vec<KernelId> {
        let workload = report.workload();
        let selected = report.kernels().filter_map(|kernel| workload.kernels.find(&kernel.name));
        let mut kernels: Vec<_> = selected.filter(|kernel| workload.compiled.contains_key(kernel)).collect();
        if workload.is_build() {
            let resources = |kernel: &KernelId| workload.compiled[kernel].resources;
            kernels.sort_by_key(|it| Reverse((resources(it).scratch_bytes, resources(it).vgpr_blocks)));
        }
        kernels.truncate(self.listed);
        kernels
    }

    /// The words that give another command the same code.
    pub fn arguments(&self, position: usize) -> impl Iterator<Item = String> {
        let code = self.code.get(position).map(|path| ["--code".to_owned(), path.display().to_string()]);
        let architecture = self.offload_arch.clone().map(|arch| ["--offload-arch".to_owned(), arch]);
        code.into_iter().chain(architecture).flatten()
    }
}
