//! The rules that need only durations. They hold for any GPU, and so also for a trace that has no pack.

use rpc_plugin_api::Workload;
use rpc_plugin_api::classes::KernelTraits;
use rpc_plugin_api::data::Kernel;
use rpc_plugin_api::surveys::{PassRange, SlowestLaunch, Survey};
use rpc_plugin_api::values::{Cell, Unit, UnitKind};
use rpc_plugin_api::views::{Evidence, Finding, FindingKind, Gain, View};

use crate::findings::{Author, view};
use crate::placeholders::brief;

/// A launch is wild if it takes this many times the median of its kind, and its excess is this share of its kernel's time.
const WILD_RATIO: f64 = 5.0;
const WILD_SHARE: f64 = 0.25;
const UNEVEN_RATIO: f64 = 2.0;
/// Smaller differences between two durations are the noise of launching.
const NOISE_NS: f64 = 20_000.0;

const TINY_NS: f64 = 10_000.0;
const MANY_LAUNCHES: u64 = 100;
const LEAST_TINY_PERCENT: f64 = 5.0;
/// The most of a launch's duration that is taken to be spent on starting and draining the GPU.
const FIXED_COST_NS: f64 = 5_000.0;

pub fn wild_launch<'a>(kernel: &Kernel, survey: &'a Survey) -> Option<&'a SlowestLaunch> {
    let least_excess = NOISE_NS.max(WILD_SHARE * kernel.durations?.sum);
    let is_wild = |it: &&SlowestLaunch| {
        it.duration_ns >= WILD_RATIO * it.median_ns && it.duration_ns - it.median_ns >= least_excess
    };
    survey.slowest.as_ref().filter(is_wild)
}

pub fn uneven_passes(survey: &Survey) -> Option<&PassRange> {
    let is_uneven = |it: &&PassRange| it.high.mean >= (UNEVEN_RATIO * it.low.mean).max(it.low.mean + NOISE_NS);
    survey.durations_ns.as_ref().filter(is_uneven)
}

fn time(label: String, nanoseconds: f64) -> Evidence {
    Evidence::new(label, Cell::number(nanoseconds / 1000.0), Some(Unit::new(UnitKind::Ratio, "µs")))
}

/// A title, and the rest of the warning.
pub fn wild_warning(wild: &SlowestLaunch, author: &Author) -> (String, Finding) {
    let SlowestLaunch { id, duration_ns, median_id, median_ns, alike } = wild;
    let title =
        format!("Dispatch {id} took {} times as long as is usual for its shape", brief(duration_ns / median_ns));
    let detail = format!(
        "It is one of {alike} launches of that shape. Unless it had other arguments, it paid for something once, such \
         as page faults on first touch, or shared the GPU."
    );
    let mut finding = Finding {
        advice: Some(
            "Analyze a usual launch alone. If the slow one is the first to touch managed or host-allocated memory, \
             prefetch that memory or allocate it on the GPU."
                .into(),
        ),
        command: Some(author.command(false, &["--dispatch", median_id])),
        ..Finding::new("wild-dispatch", FindingKind::DataWarning, detail)
    };
    finding
        .cite(time(format!("Dispatch {id}"), *duration_ns), format!("the longest duration of {alike} such launches"));
    finding.cite(time(format!("Dispatch {median_id}"), *median_ns), "their median duration");
    (title, finding)
}

pub fn uneven_warning(PassRange { low, high }: &PassRange) -> (String, Finding) {
    let detail = "Rates divide the counters of one pass by a duration that they may not have had.";
    let mut finding = Finding {
        advice: Some("Profile again with nothing else on the GPU, and with the same inputs in every run.".into()),
        ..Finding::new("durations-differ-between-passes", FindingKind::DataWarning, detail)
    };
    for it in [low, high] {
        finding.cite(time(format!("In {}", it.pass), it.mean), "the mean duration of its dispatches in that pass");
    }
    (format!("It took {} times as long in one pass as in another", brief(high.mean / low.mean)), finding)
}

/// Looks at all kernels, since each of many tiny ones may be far from the top.
pub fn tiny_launches(workload: &Workload, kernels: &[Kernel], author: &Author) -> Option<View> {
    let (mut launches, mut percent, mut gain, mut count, mut first) = (0, 0.0, 0.0, 0, None);
    let mut tiny_ns = 0.0;
    for kernel in kernels {
        if let Some((durations, share)) = kernel.durations.zip(kernel.percent).filter(|(it, _)| it.mean < TINY_NS) {
            launches += kernel.count;
            tiny_ns += durations.sum;
            percent += share;
            gain += share * (FIXED_COST_NS / durations.mean).min(1.0);
            count += 1;
            first = first.or(Some(kernel));
        }
    }
    let first = first.filter(|_| launches >= MANY_LAUNCHES && percent >= LEAST_TINY_PERCENT)?;
    let advice = if workload.traits_of_kernel(&first.name).is_of(KernelTraits::RUNTIME) {
        "The runtime launches it for a small copy or fill. Make fewer and larger ones, or keep that data on the GPU."
    } else {
        "Fuse neighbouring kernels (in PyTorch, with torch.compile), or batch their work. Replay a fixed sequence \
         as a HIP graph to close the gaps."
    };
    let detail = format!("Of these kernels, {} (-k {}) takes the most time.", first.short_name, first.rank);
    let mut finding = Finding {
        kernel: (count == 1).then(|| first.link()),
        gain: Some(Gain {
            percent_of_gpu_time: gain,
            model: format!(
                "Fused, each launch saves its fixed cost, taken as at most {} µs. The gaps between launches are not \
                 GPU time, and come on top.",
                brief(FIXED_COST_NS / 1000.0)
            ),
        }),
        advice: Some(advice.into()),
        command: Some(author.command(true, &["--list-stats"])),
        ..Finding::new("tiny-launches", FindingKind::Advice, detail)
    };
    let tiny = format!("those of {} whose mean duration is under {} µs", kernels.len(), brief(TINY_NS / 1000.0));
    let share = format!(
        "100 × {} µs of those kernels / {} µs of all",
        brief(tiny_ns / 1000.0),
        brief(tiny_ns / percent / 10.0)
    );
    finding.cite(Evidence::new("Launches", Cell::count(launches), None), "all dispatches of those kernels");
    finding.cite(Evidence::new("Kernels", Cell::count(count), None), tiny);
    finding.cite(Evidence::new("Share of GPU Time", Cell::number(percent), Some(Unit::percent())), share);
    Some(view(format!("{launches} launches are of kernels that run for under {} µs", brief(TINY_NS / 1000.0)), finding))
}
