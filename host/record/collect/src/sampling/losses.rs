//! Finds launches whose samples the runtime lost. ROCr loses all samples once its buffer on the GPU is full, which can
//! last from one flush to the next, and the SDK does not count those as dropped.

use rpc_tool_protocol::rows::Dispatch;
use rpc_tool_protocol::{LaunchRange, Process, ReadError};
use rustc_hash::FxHashMap;

/// A launch that should have had this many has none by chance once in 3,000 times.
const TELLING_SAMPLES: f64 = 8.0;
const NOTABLE_PERCENT: f64 = 1.0;

/// The GPU time of launches of the kernels that have samples.
#[derive(Debug, Default)]
pub(super) struct Coverage {
    sampled_ns: f64,
    lost_ns: f64,
    lost_launches: u64,
}

impl Coverage {
    /// A launch is held to the rate of samples of those with the same kernel and grid.
    pub fn add(
        &mut self,
        process: &Process,
        selected: &[LaunchRange],
        samples_by_dispatch: &FxHashMap<u64, u64>,
    ) -> Result<(), ReadError> {
        let (mut sampled, mut empty) = (FxHashMap::<_, (f64, f64)>::default(), Vec::new());
        for dispatch in process.dispatches()? {
            let Dispatch { launch, timing: Some(timing) } = dispatch? else { continue };
            let (shape, duration_ns) = ((launch.kernel_id, launch.grid), timing.duration_ns as f64);
            if let Some(&count) = samples_by_dispatch.get(&launch.dispatch_id) {
                let (samples, nanoseconds) = sampled.entry(shape).or_default();
                (*samples, *nanoseconds) = (*samples + count as f64, *nanoseconds + duration_ns);
                self.sampled_ns += duration_ns;
            } else if LaunchRange::any_holds(selected, launch.occurrence) {
                empty.push((shape, duration_ns));
            }
        }
        for (shape, duration_ns) in empty {
            if sampled.get(&shape).is_some_and(|(samples, ns)| samples * duration_ns >= TELLING_SAMPLES * ns) {
                (self.lost_ns, self.lost_launches) = (self.lost_ns + duration_ns, self.lost_launches + 1);
            }
        }
        Ok(())
    }

    pub fn warning(&self) -> Option<String> {
        let percent = 100.0 * self.lost_ns / (self.lost_ns + self.sampled_ns);
        (percent >= NOTABLE_PERCENT).then(|| {
            format!(
                "ROCm lost all PC samples of {} launches, which took {percent:.0}% of the sampled kernels' time. Shares \
                 within a kernel still hold, but shares between kernels may not. A longer --pc-sampling-interval loses \
                 fewer.",
                self.lost_launches
            )
        })
    }
}
