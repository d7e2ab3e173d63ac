//! A GPU of known speed, for the harness's tests.

use rpc_model::pack::rooflines::{Benchmark, BenchmarkInput, KernelSource};

use crate::gpu::WORKGROUP_SIZE;
use crate::{Argument, Buffer, Device, Error, Gpu, Kernel, Module};

const STEPS: u32 = 8;
const LAUNCH_COST_SECONDS: f64 = 8e-6;

pub struct ModelGpu {
    pub device: Device,
    pub free_bytes: u64,
    /// By how much a launch is slowed, given the seconds worked so far and the launch's number.
    slowdown: fn(f64, u32) -> f64,
    busy_seconds: f64,
    tally: u32,
    pub launches: u32,
    pub compilations: u32,
    pub live_buffers: Vec<u64>,
    pub last_input_bytes: u64,
    pub last_iterations: u32,
}

/// A benchmark that the model runs rightly.
pub fn benchmark(name: &str, input: BenchmarkInput) -> Benchmark {
    Benchmark {
        name: name.into(),
        source: "a.hip".into(),
        kernel: "read".into(),
        instruction: "load".into(),
        steps: STEPS,
        work: 16.0,
        max_iterations: None,
        input,
    }
}

impl ModelGpu {
    pub const BILLION_STEPS_A_SECOND: f64 = 100.0;

    pub fn new(slowdown: fn(f64, u32) -> f64) -> Self {
        Self {
            device: Device { compute_units: 4, ..Device::default() },
            free_bytes: 64 << 30,
            slowdown,
            busy_seconds: 0.0,
            tally: 0,
            launches: 0,
            compilations: 0,
            live_buffers: Vec::new(),
            last_input_bytes: 0,
            last_iterations: 0,
        }
    }

    pub fn steady() -> Self {
        Self::new(|_, _| 1.0)
    }
}

impl Gpu for ModelGpu {
    fn device(&self) -> &Device {
        &self.device
    }

    fn free_memory(&self) -> Result<u64, Error> {
        Ok(self.free_bytes)
    }

    fn compile(&mut self, source: &KernelSource, _: &[&KernelSource]) -> Result<Module, Error> {
        self.compilations += 1;
        match source.text.strip_prefix("#error ") {
            Some(log) => Err(Error::Compile { file: source.name.clone(), log: log.into() }),
            None => Ok(Module(0)),
        }
    }

    fn kernel(&self, _: Module, _: &str) -> Result<Kernel, Error> {
        Ok(Kernel(0))
    }

    fn allocate(&mut self, bytes: u64) -> Result<Buffer, Error> {
        self.live_buffers.push(bytes);
        Ok(Buffer(self.live_buffers.len() as u64))
    }

    fn free_all(&mut self) {
        self.live_buffers.clear();
    }

    fn set_words(&mut self, _: Buffer, word: u32, _: usize) -> Result<(), Error> {
        self.tally = word;
        Ok(())
    }

    fn read_words(&self, _: Buffer, count: usize) -> Result<Vec<u32>, Error> {
        Ok(vec![self.tally; count])
    }

    fn launch(&mut self, _: Kernel, workgroups: u32, arguments: &[Argument]) -> Result<f64, Error> {
        let &[_, Argument::U64(quads), Argument::U32(iterations), ..] = arguments else { return Ok(1e-3) };
        (self.last_input_bytes, self.last_iterations, self.tally) = (quads * 16, iterations, iterations * STEPS);
        let steps = f64::from(workgroups * WORKGROUP_SIZE) * f64::from(self.tally);
        let seconds = LAUNCH_COST_SECONDS + steps / 1e9 / Self::BILLION_STEPS_A_SECOND;
        let seconds = seconds * (self.slowdown)(self.busy_seconds, self.launches);
        self.busy_seconds += seconds;
        self.launches += 1;
        Ok(seconds)
    }
}
