//! What the harness needs of a GPU.

use rpc_model::pack::rooflines::KernelSource;

use crate::Error;

/// The work-items of a workgroup, in every launch.
pub const WORKGROUP_SIZE: u32 = 256;

/// What sizes the benchmarks, and what tells this GPU from others.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Device {
    pub name: String,
    /// What the compiler is asked to compile for, such as `gfx90a:sramecc+:xnack-`.
    pub target: String,
    pub pci_address: String,
    pub uuid: [u8; 16],
    pub compute_units: u32,
    pub l2_bytes: u64,
    pub clock_khz: u32,
    pub memory_clock_khz: u32,
    pub driver_version: i32,
}

impl Device {
    /// The target without its features.
    pub fn architecture(&self) -> &str {
        self.target.split(':').next().unwrap_or_default()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Module(pub(crate) usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Kernel(pub(crate) usize);

/// An address in the GPU's memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Buffer(pub(crate) u64);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Argument {
    /// None is a null pointer.
    Pointer(Option<Buffer>),
    U64(u64),
    U32(u32),
}

pub trait Gpu {
    fn device(&self) -> &Device;

    fn free_memory(&self) -> Result<u64, Error>;

    /// Compiles and loads `source`, which may include any of `headers`.
    fn compile(&mut self, source: &KernelSource, headers: &[&KernelSource]) -> Result<Module, Error>;

    fn kernel(&self, module: Module, name: &str) -> Result<Kernel, Error>;

    fn allocate(&mut self, bytes: u64) -> Result<Buffer, Error>;

    /// Frees every buffer.
    fn free_all(&mut self);

    fn set_words(&mut self, buffer: Buffer, word: u32, count: usize) -> Result<(), Error>;

    fn read_words(&self, buffer: Buffer, count: usize) -> Result<Vec<u32>, Error>;

    /// Runs a kernel to its end, and returns its seconds by the GPU's own timer.
    fn launch(&mut self, kernel: Kernel, workgroups: u32, arguments: &[Argument]) -> Result<f64, Error>;
}
