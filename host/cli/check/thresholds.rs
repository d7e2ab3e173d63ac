//! From the pack's defaults and the user's file to thresholds on the baseline's kernels.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use regex::Regex;
use rpc_metrics::Definitions;
use rpc_model::pack::drift::{Limit, Threshold};
use rpc_model::values::{Statistic, Value};
use rpc_model::{InputError, KERNEL_DURATION, closest, printable};
use rpc_pack::{ThresholdEntry, ThresholdsFile};
use rpc_query::answers::Kernel;
use rpc_query::query::{Key, Query, Selection};
use rpc_query::{Filter, Report};
use rpc_runtime::{Host, Input};

use crate::baseline::{is_named, known_kernels};
use crate::built_ins::{GUARDED_IN_BUILDS, KERNEL_LAUNCHES, STEP_DURATION, STEP_TABLE, TOTAL_DURATION, TOTAL_LAUNCHES};

const LARGEST_FILE: usize = 1 << 20;
/// For a trace whose GPU is unknown, and so has no pack.
const TIME_PERCENT_WITHOUT_PACK: f64 = 5.0;
/// A plain trace has these too.
const WITHOUT_PACK: [&str; 5] = [KERNEL_DURATION, KERNEL_LAUNCHES, TOTAL_DURATION, TOTAL_LAUNCHES, STEP_DURATION];

pub fn read(path: &Path) -> Result<ThresholdsFile, InputError> {
    let refuse = |cause: String| InputError::new(cause, "Pass a YAML file of thresholds.").in_file(path);
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(LARGEST_FILE as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| refuse(format!("cannot be read: {error}")))?;
    if bytes.len() > LARGEST_FILE {
        return Err(refuse("it is larger than 1 MiB".to_owned()));
    }
    ThresholdsFile::parse(&rpc_text::decode_file(path, &bytes)).map_err(|error| error.in_file(path))
}

/// In order: a later one replaces an earlier one on the same kernel and metric.
pub fn resolve(
    host: &Host,
    file: &ThresholdsFile,
    baseline: &Report,
    new: &Report,
) -> Result<Vec<Threshold>, InputError> {
    let mut thresholds = if file.defaults { defaults(baseline) } else { Vec::new() };
    let (arch, count_of_defaults) = (new.info().arch.or(baseline.info().arch), thresholds.len());
    for (position, entry) in file.thresholds.iter().enumerate() {
        let resolved = entry.checked().and_then(|threshold| match (&entry.arch, &arch) {
            (Some(_), None) => Err(InputError::new(
                "it names an architecture, and the workloads record none",
                "Remove `arch`, or pass --specs-correction gpu_arch:ARCH.",
            )),
            (Some(other), Some(arch)) if !rpc_model::names_architecture(other, arch) => {
                check_metric(&host.definitions(other)?, &threshold).map(|()| None)
            }
            _ => on_baseline(entry, threshold, baseline).map(Some),
        });
        thresholds.extend(resolved.map_err(|error| error.at(format!("threshold {}", position + 1)))?);
    }
    if thresholds.len() == count_of_defaults && !file.thresholds.is_empty() {
        tracing::warn!("every threshold of the file is for another architecture than {}", arch.unwrap_or_default());
    }
    Ok(thresholds)
}

/// What `--total` stands for.
pub fn on_total(percent: f64, baseline: &Report) -> Result<Threshold, InputError> {
    if lack_of(TOTAL_DURATION, None, baseline)?.is_some() {
        let error = InputError::new("it has no times for --total to guard", "Use a baseline that has them.");
        return Err(error.in_file(&baseline.workload().path));
    }
    let limit = Limit { direction: None, relative: Some(percent), absolute: None, allow_noise: false };
    Ok(Threshold { metric: Some(TOTAL_DURATION.to_owned()), kernels: None, limit: Some(limit) })
}

/// What `--step-time` stands for.
pub fn on_step(percent: f64, baseline: &Report) -> Result<Threshold, InputError> {
    if let Some(reason) = lack_of(STEP_DURATION, None, baseline)? {
        let cause = format!("it has no steps for --step-time to guard ({reason})");
        return Err(InputError::new(
            cause,
            "Use a trace as the baseline, or the JSON result of one that was saved without -b and --summary.",
        )
        .in_file(&baseline.workload().path));
    }
    let limit = Limit { direction: None, relative: Some(percent), absolute: None, allow_noise: false };
    Ok(Threshold { metric: Some(STEP_DURATION.to_owned()), kernels: None, limit: Some(limit) })
}

/// Which of the new run's kernels count in the totals even if the baseline lacks them: all, unless the baseline's
/// `filter` chooses kernels. A name can match a new kernel, and a place in the baseline cannot.
pub fn selection_for_totals(filter: &Filter, new: &Report) -> Threshold {
    let is_chosen = |kernel: &&Kernel| {
        filter.kernel_places.is_empty() && filter.kernel_names.iter().any(|pattern| pattern.matches(kernel))
    };
    let chooses = !(filter.kernel_places.is_empty() && filter.kernel_names.is_empty());
    let kernels = chooses.then(|| new.kernels().filter(is_chosen).map(|kernel| kernel.place).collect());
    Threshold { metric: Some(TOTAL_DURATION.to_owned()), kernels, limit: None }
}

fn defaults(baseline: &Report) -> Vec<Threshold> {
    let definitions = baseline.definitions();
    if baseline.workload().is_build() {
        let limit = Some(Limit { direction: None, relative: None, absolute: Some(0.0), allow_noise: false });
        return GUARDED_IN_BUILDS
            .map(|metric| Threshold { metric: Some(metric.to_owned()), kernels: None, limit })
            .into();
    } else if !definitions.pack().thresholds.is_empty() {
        return definitions.pack().thresholds.clone();
    }
    let limit = Limit { direction: None, relative: Some(TIME_PERCENT_WITHOUT_PACK), absolute: None, allow_noise: true };
    vec![Threshold { metric: Some(KERNEL_DURATION.to_owned()), kernels: None, limit: Some(limit) }]
}

fn check_metric(definitions: &Definitions, threshold: &Threshold) -> Result<(), InputError> {
    let Some(name) = threshold.metric.as_deref().filter(|name| !WITHOUT_PACK.contains(name)) else { return Ok(()) };
    match definitions.metric(name) {
        Some(metric) if metric.dimension.is_none() => Ok(()),
        Some(_) => {
            Err(InputError::new(format!("`{name}` has a value for each index"), "Name a metric with one value."))
        }
        None => {
            let known = definitions.metrics().iter().map(|metric| metric.name.as_str()).chain(WITHOUT_PACK);
            let remedy = match closest(name, known) {
                Some(near) => format!("Did you mean `{near}`?"),
                None if definitions.is_empty() => format!("The baseline has only `{}`.", WITHOUT_PACK.join("`, `")),
                None => "Use a stable name from `rpc --list-metrics ARCH`.".to_owned(),
            };
            Err(InputError::new(format!("there is no metric `{}`", printable(name)), remedy))
        }
    }
}

fn on_baseline(entry: &ThresholdEntry, mut threshold: Threshold, baseline: &Report) -> Result<Threshold, InputError> {
    check_metric(baseline.definitions(), &threshold)?;
    if entry.kernel.is_some()
        && matches!(threshold.metric.as_deref(), Some(TOTAL_DURATION | TOTAL_LAUNCHES | STEP_DURATION))
    {
        let remedy = "Remove `kernel`. To narrow the whole check, pass --kernel-name.";
        return Err(InputError::new("a total is of all kernels, so it takes no `kernel`", remedy));
    }
    threshold.kernels = entry.kernel.as_deref().map(|pattern| matching(baseline, pattern)).transpose()?;
    let Some(metric) = threshold.metric.as_ref().filter(|_| threshold.limit.is_some()) else { return Ok(threshold) };
    match lack_of(metric, threshold.kernels.as_deref(), baseline)? {
        Some(reason) => Err(InputError::new(
            format!("the baseline has no value of `{metric}` to guard ({reason})"),
            "Use a baseline that has it, or remove the threshold.",
        )),
        None => Ok(threshold),
    }
}

/// A kernel's own name wins, since most names are not the regular expressions that would match them.
fn matching(baseline: &Report, pattern: &str) -> Result<Vec<u32>, InputError> {
    let places = |test: &dyn Fn(&Kernel) -> bool| baseline.kernels().filter(|it| test(it)).map(|it| it.place).collect();
    let mut found: Vec<u32> = places(&|kernel| is_named(kernel, pattern));
    if let (true, Ok(regex)) = (found.is_empty(), Regex::new(pattern)) {
        found = places(&|kernel| regex.is_match(&kernel.name) || regex.is_match(&kernel.short_name));
    }
    if found.is_empty() {
        let cause = format!("`{}` matches no kernel of the baseline", printable(pattern));
        return Err(InputError::new(cause, known_kernels(baseline)));
    }
    Ok(found)
}

/// Why none of the kernels has a value, if none has.
fn lack_of(metric: &str, places: Option<&[u32]>, baseline: &Report) -> Result<Option<String>, InputError> {
    if [KERNEL_LAUNCHES, TOTAL_LAUNCHES].contains(&metric) {
        return Ok(None);
    }
    if metric == STEP_DURATION {
        let workload = baseline.workload();
        let has_steps =
            Input::RealTimes.is_in(workload) || workload.kept_tables.iter().flatten().any(|it| it.id == STEP_TABLE);
        return Ok((!has_steps).then(|| "only a trace without counters has steps".to_owned()));
    }
    if [KERNEL_DURATION, TOTAL_DURATION].contains(&metric) {
        let mut kernels =
            baseline.kernels().filter(|kernel| places.is_none_or(|places| places.contains(&kernel.place)));
        return Ok(kernels.all(|kernel| kernel.durations.is_none()).then(|| "the duration is unknown".to_owned()));
    }
    let answer = baseline.query(&Query {
        metrics: vec![metric.to_owned()],
        statistics: vec![Statistic::Avg],
        selection: places.map_or(Selection::All, |places| Selection::Kernels(places.to_vec())),
        group_by: vec![Key::Kernel],
    })?;
    let reasons = (0..answer.group_count()).map(|group| match answer.cell(0, group).value {
        Value::Missing(missing) => Some(missing.reason),
        _ => None,
    });
    Ok(reasons.collect::<Option<Vec<_>>>().and_then(|reasons| reasons.into_iter().next()))
}
