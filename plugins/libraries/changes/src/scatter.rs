//! How much a kernel's durations scatter, apart from what its launch sizes and its outliers account for.

use std::collections::BTreeMap;

use rpc_plugin_api::{Workload, dispatch_batches};

/// A longer run is not read dispatch by dispatch.
const MOST_DISPATCHES: u64 = 1 << 20;
const FEWEST_FOR_A_MEDIAN: usize = 5;
/// From the median absolute deviation to a normal deviation, and from a mean's standard error to a median's.
const MEDIAN_FACTOR: f64 = 1.4826 * 1.2533;

#[derive(Clone, Copy)]
pub struct Scatter {
    /// The standard deviation among launches of one size. None: no size was launched twice.
    pub within_sizes: Option<f64>,
    /// The deviation that gives the standard error of the median.
    pub of_median: Option<f64>,
}

/// By rank. Empty where the dispatches are not known, or too many.
pub fn by_kernel(workload: &Workload) -> BTreeMap<u32, Scatter> {
    let mut kernels: BTreeMap<u32, BTreeMap<_, Vec<f64>>> = BTreeMap::new();
    let readable = workload.info().dispatch_count <= MOST_DISPATCHES;
    for (_, batch) in dispatch_batches(workload, 1 << 14).take(if readable { usize::MAX } else { 0 }) {
        for (row, duration) in batch.duration_ns.iter().enumerate() {
            let size = (batch.grid_size[row], batch.workgroup_size[row]);
            kernels.entry(batch.kernel[row]).or_default().entry(size).or_default().extend(duration);
        }
    }
    let scatter = |sizes: Vec<Vec<f64>>| Scatter { within_sizes: pooled(&sizes), of_median: robust(sizes.concat()) };
    kernels.into_iter().map(|(rank, sizes)| (rank, scatter(sizes.into_values().collect()))).collect()
}

fn pooled(groups: &[Vec<f64>]) -> Option<f64> {
    let squares = |group: &Vec<f64>| {
        let mean = group.iter().sum::<f64>() / group.len() as f64;
        group.iter().map(|value| (value - mean).powi(2)).sum::<f64>()
    };
    let freedom: usize = groups.iter().map(|group| group.len().saturating_sub(1)).sum();
    (freedom > 0).then(|| (groups.iter().map(squares).sum::<f64>() / freedom as f64).sqrt())
}

fn robust(mut values: Vec<f64>) -> Option<f64> {
    let middle = |values: &mut [f64]| *values.select_nth_unstable_by(values.len() / 2, f64::total_cmp).1;
    (values.len() >= FEWEST_FOR_A_MEDIAN).then(|| {
        let median = middle(&mut values);
        values.iter_mut().for_each(|value| *value = (*value - median).abs());
        MEDIAN_FACTOR * middle(&mut values)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_size_scatters_about_its_own_mean() {
        assert_eq!(pooled(&[vec![8.0, 12.0], vec![97.0, 100.0, 103.0], vec![5000.0]]), Some((26.0f64 / 3.0).sqrt()));
        assert_eq!(pooled(&[vec![1.0], vec![2.0]]), None);
    }

    #[test]
    fn an_outlier_does_not_widen_the_scatter_of_the_median() {
        assert!((robust(vec![1e6, 10.0, 14.0, 12.0, 9.0]).unwrap() - 2.0 * 1.858).abs() < 0.001);
        assert_eq!(robust(vec![1.0, 2.0, 3.0, 4.0]), None);
    }
}
