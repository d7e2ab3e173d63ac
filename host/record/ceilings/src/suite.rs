//! Runs a pack's benchmarks on one GPU, or takes their results from the cache.

use std::collections::HashMap;
use std::path::Path;

use rpc_model::MeasuredCeiling;
use rpc_model::pack::rooflines::{Benchmark, KernelSource};
use serde::{Deserialize, Serialize};

use crate::cache::Cache;
use crate::measure::measure;
use crate::{Error, Gpu, Measurement, Module, lock};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reuse {
    Cached,
    /// Measure again, and renew the cache.
    Nothing,
}

pub struct Suite<'a> {
    pub benchmarks: &'a [Benchmark],
    pub sources: &'a [KernelSource],
    /// What else changes the GPU's speed, such as its firmware and partitioning. A cached result must match it.
    pub settings: &'a [String],
    pub cache_folder: Option<&'a Path>,
    /// A folder that all users of the machine share.
    pub lock_folder: &'a Path,
    pub reuse: Reuse,
}

/// What came of one benchmark. A failure costs only its own ceiling.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub name: String,
    pub result: Result<Measurement, String>,
    pub cached: bool,
}

impl Outcome {
    pub fn ceiling(&self, device: u32) -> Option<MeasuredCeiling> {
        let Measurement { best, slowest, .. } = *self.result.as_ref().ok()?;
        Some(MeasuredCeiling { device, name: self.name.clone(), best, low: Some(slowest), high: Some(best) })
    }
}

impl Suite<'_> {
    /// Each outcome is measured when it is asked for. `starting` is told of each benchmark that has to be run.
    pub fn run(&self, gpu: &mut dyn Gpu, mut starting: impl FnMut(&Benchmark)) -> impl Iterator<Item = Outcome> {
        let cache = self.cache_folder.map(|folder| Cache::new(folder, gpu.device(), self.settings, self.sources));
        let (mut turn, mut modules) = (None, HashMap::new());
        self.benchmarks.iter().map(move |benchmark| {
            let cached = || cache.as_ref().filter(|_| self.reuse == Reuse::Cached)?.get(benchmark);
            if turn.is_none() && cached().is_none() {
                turn = Some(lock::acquire(self.lock_folder, gpu.device()).inspect_err(|error| {
                    tracing::warn!("Benchmarking without the GPU's lock in {}: {error}.", self.lock_folder.display());
                }));
            }
            // Whoever held the lock may have filled the cache meanwhile.
            if let Some(measurement) = cached() {
                return Outcome { name: benchmark.name.clone(), result: Ok(measurement), cached: true };
            }
            starting(benchmark);
            let module = modules.entry(benchmark.source.clone()).or_insert_with(|| self.compile(gpu, benchmark));
            let result = module.clone().and_then(|module| measure(gpu, module, benchmark));
            if let (Some(cache), Ok(measurement @ Measurement { stable: true, .. })) = (&cache, &result)
                && let Err(error) = cache.put(benchmark, measurement)
            {
                tracing::debug!("{} was not cached: {error}", benchmark.name);
            }
            Outcome { name: benchmark.name.clone(), result: result.map_err(|error| error.to_string()), cached: false }
        })
    }

    fn compile(&self, gpu: &mut dyn Gpu, benchmark: &Benchmark) -> Result<Module, Error> {
        let (source, headers): (Vec<_>, Vec<_>) = self.sources.iter().partition(|file| file.name == benchmark.source);
        gpu.compile(source.first().ok_or_else(|| Error::NoSource(benchmark.source.clone()))?, &headers)
    }
}

#[cfg(test)]
mod tests {
    use rpc_model::pack::rooflines::BenchmarkInput;

    use super::*;
    use crate::model_gpu::{ModelGpu, benchmark};

    struct Bench {
        folder: tempfile::TempDir,
        benchmarks: Vec<Benchmark>,
        sources: Vec<KernelSource>,
        settings: Vec<String>,
        reuse: Reuse,
    }

    impl Bench {
        fn new() -> Self {
            Self {
                folder: tempfile::tempdir().unwrap(),
                benchmarks: vec![benchmark("A", BenchmarkInput::None), benchmark("B", BenchmarkInput::Resident(8192))],
                sources: vec![KernelSource { name: "a.hip".into(), text: String::new() }],
                settings: Vec::new(),
                reuse: Reuse::Cached,
            }
        }

        fn run(&self, gpu: &mut ModelGpu) -> Vec<Outcome> {
            let suite = Suite {
                benchmarks: &self.benchmarks,
                sources: &self.sources,
                settings: &self.settings,
                cache_folder: Some(&self.folder.path().join("cache")),
                lock_folder: self.folder.path(),
                reuse: self.reuse,
            };
            suite.run(gpu, |_| {}).collect()
        }

        fn cached(&self, gpu: &mut ModelGpu) -> Vec<bool> {
            self.run(gpu).iter().map(|outcome| outcome.cached).collect()
        }
    }

    #[test]
    fn a_source_is_compiled_once_and_a_second_run_neither_compiles_nor_launches() {
        let (bench, mut first, mut second) = (Bench::new(), ModelGpu::steady(), ModelGpu::steady());
        let results = |outcomes: Vec<Outcome>| outcomes.into_iter().map(|it| it.result.unwrap()).collect::<Vec<_>>();
        assert_eq!(results(bench.run(&mut first)), results(bench.run(&mut second)));
        assert_eq!((first.compilations, second.compilations, second.launches), (1, 0, 0));
    }

    #[test]
    fn whatever_could_change_a_rate_renews_it() {
        let changes: [fn(&mut Bench, &mut ModelGpu); 7] = [
            |_, gpu| gpu.device.uuid[0] = 1,
            |_, gpu| gpu.device.driver_version = 7,
            |_, gpu| gpu.device.clock_khz = 1,
            |_, gpu| gpu.device.memory_clock_khz = 1,
            |bench, _| bench.settings.push("CPX".into()),
            |bench, _| bench.sources[0].text.push(';'),
            |bench, _| bench.reuse = Reuse::Nothing,
        ];
        for change in changes {
            let (mut bench, mut gpu) = (Bench::new(), ModelGpu::steady());
            bench.run(&mut gpu);
            change(&mut bench, &mut gpu);
            assert_eq!(bench.cached(&mut gpu), [false, false]);
        }
    }

    #[test]
    fn an_unstable_rate_is_not_kept() {
        let bench = Bench::new();
        bench.run(&mut ModelGpu::new(|_, launch| if launch % 4 == 0 { 1.0 } else { 2.0 }));
        assert_eq!(bench.cached(&mut ModelGpu::steady()), [false, false]);
    }

    #[test]
    fn a_damaged_or_unwritable_cache_costs_only_time() {
        let bench = Bench::new();
        let cache = bench.folder.path().join("cache");
        bench.run(&mut ModelGpu::steady());
        std::fs::read_dir(&cache).unwrap().for_each(|entry| std::fs::write(entry.unwrap().path(), "{").unwrap());
        assert_eq!(bench.cached(&mut ModelGpu::steady()), [false, false]);
        std::fs::remove_dir_all(&cache).unwrap();
        std::fs::write(&cache, "not a folder").unwrap();
        assert!(bench.run(&mut ModelGpu::steady()).iter().all(|outcome| outcome.result.is_ok()));
    }

    #[test]
    fn a_source_that_does_not_compile_costs_only_its_own_benchmarks() {
        let mut bench = Bench::new();
        bench.sources.push(KernelSource { name: "b.hip".into(), text: "#error no such builtin".into() });
        bench.benchmarks[0].source = "b.hip".into();
        let outcomes = bench.run(&mut ModelGpu::steady());
        assert_eq!(outcomes[0].result.as_ref().unwrap_err(), "b.hip did not compile: no such builtin");
        assert!(outcomes[1].result.is_ok());
    }
}
