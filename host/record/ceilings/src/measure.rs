//! Runs one benchmark: sizes it, warms it up, times it until it is stable, and checks its result.

use rpc_model::pack::rooflines::{Benchmark, BenchmarkInput};

use crate::gpu::WORKGROUP_SIZE;
use crate::{Argument, Buffer, Error, Gpu, Kernel, Module};

/// Several times what a compute unit holds at once, so that none runs dry before the end.
const WORKGROUPS_PER_CU: u32 = 32;
/// The few microseconds of a launch vanish in this.
const LAUNCH_SECONDS: f64 = 5e-3;
/// Clocks take tens of milliseconds to leave their idle state.
const WARM_UP_SECONDS: f64 = 0.1;
const MOST_WARM_UP_LAUNCHES: usize = 1000;
const ROUND: usize = 10;
const MOST_ROUNDS: usize = 10;
/// Stable: a round's median is within this share of the best launch of the rounds before it.
const TOLERANCE: f64 = 0.02;
/// Less than this might be served by a cache.
const LEAST_STREAMED_BYTES: u64 = 1 << 30;
/// The kernels index their input in units of this many bytes.
const QUAD_BYTES: u64 = 16;
/// The kernel that prepares an input. Every source whose benchmarks have one defines it.
const FILL_KERNEL: &str = "fill";
/// No count of steps is this.
const UNWRITTEN: u32 = u32::MAX;

/// Rates in GB/s, or in billions of operations a second.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Measurement {
    pub best: f64,
    /// The slowest launch of the last round.
    pub slowest: f64,
    pub launches: usize,
    /// False if the rate never settled, as when another program uses the GPU.
    pub stable: bool,
}

pub fn measure(gpu: &mut dyn Gpu, module: Module, benchmark: &Benchmark) -> Result<Measurement, Error> {
    let measurement = Run::prepare(gpu, module, benchmark).and_then(Run::measure);
    gpu.free_all();
    measurement
}

struct Run<'a> {
    gpu: &'a mut dyn Gpu,
    benchmark: &'a Benchmark,
    kernel: Kernel,
    workgroups: u32,
    input: Option<Buffer>,
    input_bytes: u64,
    tallies: Buffer,
    iterations: u32,
}

impl<'a> Run<'a> {
    fn prepare(gpu: &'a mut dyn Gpu, module: Module, benchmark: &'a Benchmark) -> Result<Self, Error> {
        let kernel = gpu.kernel(module, &benchmark.kernel)?;
        let workgroups = gpu.device().compute_units * WORKGROUPS_PER_CU;
        let tallies = gpu.allocate(u64::from(workgroups * WORKGROUP_SIZE) * 4)?;
        let mut run = Self { gpu, benchmark, kernel, workgroups, input: None, input_bytes: 0, tallies, iterations: 1 };
        run.input_bytes = run.input_size()?;
        if run.input_bytes > 0 {
            run.input = Some(run.gpu.allocate(run.input_bytes)?);
            let arguments = [Argument::Pointer(run.input), Argument::U64(run.input_bytes / QUAD_BYTES)];
            run.gpu.launch(run.gpu.kernel(module, FILL_KERNEL)?, workgroups, &arguments)?;
        }
        Ok(run)
    }

    fn items(&self) -> usize {
        (self.workgroups * WORKGROUP_SIZE) as usize
    }

    fn work_per_iteration(&self) -> f64 {
        self.items() as f64 * f64::from(self.benchmark.steps) * self.benchmark.work
    }

    fn input_size(&self) -> Result<u64, Error> {
        match self.benchmark.input {
            BenchmarkInput::None => Ok(0),
            BenchmarkInput::Resident(bytes) => Ok(bytes),
            BenchmarkInput::ShareOfL2(share) => {
                let bytes = (self.gpu.device().l2_bytes as f64 * share) as u64;
                let holds_a_row = bytes >= u64::from(WORKGROUP_SIZE) * QUAD_BYTES;
                if holds_a_row { Ok(1 << bytes.ilog2()) } else { Err(Error::UnknownL2) }
            }
            BenchmarkInput::Streamed(wanted) => {
                let (free, iteration) = (self.gpu.free_memory()?, self.work_per_iteration().ceil() as u64);
                let least = LEAST_STREAMED_BYTES.min(wanted).max(iteration);
                if free / 2 < least {
                    return Err(Error::Memory { needed: 2 * least, free });
                }
                Ok(wanted.clamp(least, free / 2) / iteration * iteration)
            }
        }
    }

    fn launch(&mut self) -> Result<f64, Error> {
        let arguments = [
            Argument::Pointer(self.input),
            Argument::U64(self.input_bytes / QUAD_BYTES),
            Argument::U32(self.iterations),
            Argument::U32(1),
            Argument::Pointer(Some(self.tallies)),
        ];
        let seconds = self.gpu.launch(self.kernel, self.workgroups, &arguments)?;
        if seconds.is_finite() && seconds > 0.0 { Ok(seconds) } else { Err(Error::Timer(seconds)) }
    }

    /// Lengthens the launch until it is long enough to time.
    fn calibrate(&mut self) -> Result<(), Error> {
        if let BenchmarkInput::Streamed(_) = self.benchmark.input {
            self.iterations = (self.input_bytes as f64 / self.work_per_iteration()) as u32;
            return Ok(());
        }
        // A float counts exactly up to 2^24.
        let most = self.benchmark.max_iterations.unwrap_or((1 << 24) / self.benchmark.steps).max(1);
        // A kernel's first launch also pays for loading it.
        self.launch()?;
        while self.iterations < most {
            let growth = LAUNCH_SECONDS / self.launch()?;
            if growth <= 1.25 {
                break;
            }
            self.iterations = (f64::from(self.iterations) * growth.min(16.0)).ceil().min(f64::from(most)) as u32;
        }
        Ok(())
    }

    fn warm_up(&mut self) -> Result<(), Error> {
        let mut seconds = 0.0;
        for _ in 0..MOST_WARM_UP_LAUNCHES {
            seconds += self.launch()?;
            if seconds >= WARM_UP_SECONDS {
                break;
            }
        }
        Ok(())
    }

    /// The seconds of some launches, the fastest first.
    fn round(&mut self) -> Result<Vec<f64>, Error> {
        let mut seconds = (0..ROUND).map(|_| self.launch()).collect::<Result<Vec<_>, _>>()?;
        seconds.sort_by(f64::total_cmp);
        Ok(seconds)
    }

    fn check(&self) -> Result<(), Error> {
        let expected = self.iterations.wrapping_mul(self.benchmark.steps);
        let tallies = self.gpu.read_words(self.tallies, self.items())?;
        match tallies.iter().position(|&tally| tally != expected) {
            Some(item) => Err(Error::WrongResult { item, counted: tallies[item], expected }),
            None => Ok(()),
        }
    }

    fn measure(mut self) -> Result<Measurement, Error> {
        self.calibrate()?;
        self.warm_up()?;
        self.gpu.set_words(self.tallies, UNWRITTEN, self.items())?;
        let mut last = self.round()?;
        let (mut fastest, mut rounds, mut stable) = (last[0], 1, false);
        while !stable && rounds < MOST_ROUNDS {
            last = self.round()?;
            stable = (last[ROUND / 2] / fastest - 1.0).abs() <= TOLERANCE;
            fastest = fastest.min(last[0]);
            rounds += 1;
        }
        self.check()?;
        let billions = self.work_per_iteration() * f64::from(self.iterations) / 1e9;
        Ok(Measurement {
            best: billions / fastest,
            slowest: billions / last[ROUND - 1],
            launches: rounds * ROUND,
            stable,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model_gpu::{ModelGpu, benchmark};

    fn measured(gpu: &mut ModelGpu, benchmark: &Benchmark) -> Result<Measurement, Error> {
        measure(gpu, Module(0), benchmark)
    }

    fn assert_near(actual: f64, expected: f64, share: f64) {
        assert!((actual / expected - 1.0).abs() <= share, "{actual} is not within {share} of {expected}");
    }

    #[test]
    fn the_rate_is_the_gpus_despite_its_launch_cost_and_cold_clocks() {
        let mut gpu = ModelGpu::new(|busy_seconds, _| if busy_seconds < 0.05 { 3.0 } else { 1.0 });
        let measurement = measured(&mut gpu, &benchmark("A", BenchmarkInput::None)).unwrap();
        assert_near(measurement.best, ModelGpu::BILLION_STEPS_A_SECOND * 16.0, 0.01);
        assert_eq!((measurement.stable, measurement.launches), (true, 20));
    }

    #[test]
    fn timing_goes_on_while_the_rate_still_rises() {
        let mut gpu = ModelGpu::new(|busy_seconds, _| (2.0 - 4.0 * busy_seconds).max(1.0));
        let measurement = measured(&mut gpu, &benchmark("A", BenchmarkInput::None)).unwrap();
        assert!(measurement.stable && measurement.launches > 20, "{measurement:?}");
        assert_near(measurement.best, ModelGpu::BILLION_STEPS_A_SECOND * 16.0, 0.01);
    }

    #[test]
    fn a_shared_gpu_gives_its_best_launch_and_is_called_unstable() {
        let mut gpu = ModelGpu::new(|_, launch| if launch % 4 == 0 { 1.0 } else { 2.0 });
        let measurement = measured(&mut gpu, &benchmark("A", BenchmarkInput::None)).unwrap();
        assert_eq!((measurement.stable, measurement.launches), (false, 100));
        assert_near(measurement.best, ModelGpu::BILLION_STEPS_A_SECOND * 16.0, 0.01);
        assert_near(measurement.slowest, measurement.best / 2.0, 0.01);
    }

    #[test]
    fn a_kernel_that_makes_fewer_steps_than_its_pack_says_gives_no_rate() {
        let claimed = Benchmark { steps: 16, max_iterations: Some(3), ..benchmark("A", BenchmarkInput::None) };
        let mut gpu = ModelGpu::steady();
        assert_eq!(measured(&mut gpu, &claimed), Err(Error::WrongResult { item: 0, counted: 24, expected: 48 }));
        assert!(gpu.live_buffers.is_empty());
    }

    #[test]
    fn a_stream_is_read_once_and_takes_at_most_half_the_free_memory() {
        let mut gpu = ModelGpu::steady();
        gpu.free_bytes = 3 << 30;
        measured(&mut gpu, &benchmark("A", BenchmarkInput::Streamed(8 << 30))).unwrap();
        // 4 CUs of 32 workgroups of 256 read 8 times 16 bytes in an iteration: 4 MiB.
        assert_eq!((gpu.last_input_bytes, gpu.last_iterations), (1536 << 20, 1536 / 4));
    }

    #[test]
    fn a_stream_that_a_cache_might_hold_is_refused() {
        let mut gpu = ModelGpu::steady();
        gpu.free_bytes = 1 << 29;
        let refusal = measured(&mut gpu, &benchmark("A", BenchmarkInput::Streamed(8 << 30)));
        assert_eq!(refusal, Err(Error::Memory { needed: 2 << 30, free: 1 << 29 }));
    }

    #[test]
    fn an_l2_input_is_a_power_of_two_within_its_share() {
        let mut gpu = ModelGpu::steady();
        gpu.device.l2_bytes = 50 << 20;
        measured(&mut gpu, &benchmark("A", BenchmarkInput::ShareOfL2(0.5))).unwrap();
        assert_eq!(gpu.last_input_bytes, 16 << 20);
        gpu.device.l2_bytes = 0;
        assert_eq!(measured(&mut gpu, &benchmark("A", BenchmarkInput::ShareOfL2(0.5))), Err(Error::UnknownL2));
    }

    #[test]
    fn a_timer_that_stands_still_gives_no_rate() {
        let mut gpu = ModelGpu::new(|_, _| 0.0);
        assert_eq!(measured(&mut gpu, &benchmark("A", BenchmarkInput::None)), Err(Error::Timer(0.0)));
    }
}
