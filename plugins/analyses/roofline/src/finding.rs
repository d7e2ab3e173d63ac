//! A kernel's verdict, in words and with its evidence.

use rpc_plugin_api::values::{Cell, MissingKind, Unit};
use rpc_plugin_api::views::{Body, Evidence, Finding, FindingKind, Gain, Reading, View};

use crate::SECTION;
use crate::activity::Activity;
use crate::ceilings::Ceilings;
use crate::tables::{headroom_unit, rate_row};
use crate::usage::arithmetic;
use crate::verdict::{Judged, Load, NEAR_ROOF, RoofWork};

/// A type with less of a pipe's time than this is not worth naming.
const MINOR_PART: f64 = 0.1;
const MOST_NAMED_TYPES: usize = 2;
const FAR_FROM_ROOF: f64 = 0.1;
/// A load or a clock that differs by this share from what the roof assumes is worth a sentence.
const NOTABLE_GAP: f64 = 0.15;
/// No cache or cautious ceiling explains so many times a roof.
const IMPOSSIBLE: f64 = 4.0;

pub fn reading(label: impl Into<String>, metric: Option<&str>, cell: Cell, unit: Option<Unit>) -> Reading {
    Reading { label: label.into(), metric: metric.map(str::to_owned), cell, unit, decimals: None }
}

/// `name`, unless the kernel is not bound by its roof, or is too far beyond it to tell.
pub fn bound_by(judged: &Judged, load: &Load, name: &str) -> Cell {
    match load.share() {
        Some(share) if share > IMPOSSIBLE => Cell::missing(MissingKind::Other, "it is far beyond its roof"),
        _ if !judged.is_bound_by(load) => Cell::text("none"),
        _ => Cell::text(name),
    }
}

/// How near the kernel is to its roof.
pub fn standing(judged: &Judged) -> [Reading; 2] {
    [
        reading("Percent of roof", Some("roofline.percent_of_roof"), judged.percent_of_roof(), Some(Unit::percent())),
        reading("Headroom", Some("roofline.headroom"), judged.headroom(), Some(headroom_unit())),
    ]
}

/// What the verdict could not take into account.
pub fn left_out(judged: &Judged) -> Option<String> {
    let roofs = judged.unknown.iter().map(|(ceiling, _)| ceiling.roof);
    let (types, levels): (Vec<_>, Vec<_>) = roofs.partition(|roof| arithmetic(roof).is_some());
    let mut names: Vec<&str> = types.iter().map(|roof| roof.name.as_str()).collect();
    if names.len() > MOST_NAMED_TYPES {
        names = vec![if judged.loads.iter().all(Load::is_memory) { "arithmetic" } else { "other arithmetic" }];
    }
    names.extend(levels.iter().map(|roof| roof.name.as_str()));
    (!names.is_empty()).then(|| format!("not known: {}", names.join(", ")))
}

fn major_parts<'a>(load: &Load<'a>) -> Vec<RoofWork<'a>> {
    let least = (MINOR_PART * load.nanoseconds()).min(load.main().nanoseconds);
    load.parts.iter().copied().filter(|part| part.nanoseconds >= least).collect()
}

fn title(judged: &Judged, load: &Load) -> String {
    let parts = major_parts(load);
    let names = parts.iter().map(|part| part.ceiling.roof.name.as_str()).collect::<Vec<_>>().join(" + ");
    let measured = parts.iter().all(|part| part.ceiling.counted.is_some_and(|limit| limit.measured));
    let source = if measured { "measured" } else { "theoretical" };
    let bound = format!("{}-bound ({names})", if load.is_memory() { "Memory" } else { "Compute" });
    // Rounded down, so that a kernel just short of a threshold is not shown as on it.
    let short_of =
        |share: f64| if share < 0.01 { "under 1%".into() } else { format!("{:.0}%", (100.0 * share).floor()) };
    let verdict = match load.share() {
        None if judged.is_bound_by(load) => bound,
        None => format!("Its nearest roof is the {source} {names} roof"),
        Some(share) if share < FAR_FROM_ROOF => {
            format!("Far below every roof: at {} of the nearest, the {source} {names} roof", short_of(share))
        }
        Some(share) if share > IMPOSSIBLE => {
            format!("No verdict: it counts {share:.0} times the {source} {names} roof")
        }
        Some(share) if !judged.is_bound_by(load) => {
            format!("At {} of its nearest roof, the {source} {names} roof", short_of(share))
        }
        Some(share) => format!("{bound}, at {:.0}% of the {source} roof", 100.0 * share),
    };
    left_out(judged).map_or(verdict.clone(), |text| format!("{verdict}; {text}"))
}

/// Why the kernel's units can be busier than its distance from the roof suggests.
fn gaps(judged: &Judged, load: &Load) -> Vec<String> {
    let Some(share) = load.share().filter(|share| *share < 1.0 - NOTABLE_GAP) else { return Vec::new() };
    let Activity { busiest, clock, .. } = judged.activity;
    // The clock of the memory is not that of the compute units.
    let at_its_clock = share / clock.filter(|clock| !load.is_memory() && *clock > 0.0).unwrap_or(1.0);
    let busy = busiest.filter(|busiest| *busiest >= at_its_clock + NOTABLE_GAP).map(|busiest| {
        format!(
            "Its busiest unit works in {:.0}% of the cycles, because conversions, moves, conflicts and partly used \
             requests take cycles too. A roof counts only arithmetic and bytes.",
            100.0 * busiest
        )
    });
    let slow = clock.filter(|clock| *clock <= 1.0 - NOTABLE_GAP).map(|clock| {
        format!("It ran at {:.0}% of the peak clock, which lowers what its ALUs and caches can do.", 100.0 * clock)
    });
    busy.into_iter().chain(slow).collect()
}

fn detail(judged: &Judged, load: &Load) -> String {
    let (name, parts) = (load.name(), major_parts(load));
    let mut sentences = vec![match load.share() {
        None => "Its duration is unknown, and so is its distance from the roof.".to_owned(),
        Some(share) if share < NEAR_ROOF => "No roof is near. The advisor's verdict says what bounds it.".to_owned(),
        Some(share) if share > IMPOSSIBLE => {
            return "No GPU can do that. Its counters also counted other work, or its duration is wrong.".into();
        }
        Some(share) if share > 1.0 => "It is above its roof, so its headroom is not known.".to_owned(),
        Some(_) if !judged.is_bound_by(load) => {
            "Something else holds it back first. The advisor's verdict says what.".into()
        }
        Some(_) if load.is_memory() => format!("Beyond its headroom, only less {name} traffic makes it faster."),
        Some(_) => "Beyond its headroom, only fewer or cheaper operations make it faster.".to_owned(),
    }];
    sentences.extend(gaps(judged, load));
    if judged.numbers.is_none() && judged.unknown.iter().all(|(ceiling, _)| arithmetic(ceiling.roof).is_none()) {
        sentences.push("It does no arithmetic beyond indexing, so it has no point in the chart.".into());
    }
    if parts.len() > 1 {
        sentences.push("Its roof is the mix of these types' ceilings, weighted by its operations.".into());
    }
    for roof in parts.iter().map(|part| part.ceiling.roof) {
        sentences.extend(roof.counted.iter().map(|counted| counted.why.clone()).chain(roof.caveat.clone()));
    }
    sentences.dedup();
    sentences.join(" ")
}

/// With five significant digits, which is enough to redo the arithmetic.
fn figure(cell: &Cell) -> String {
    let digits = |number: f64| format!("{number:.*}", (4.0 - number.abs().log10().floor()).clamp(0.0, 12.0) as usize);
    cell.as_number().map_or("N/A".into(), digits)
}

fn cite_evidence(finding: &mut Finding, ceilings: &Ceilings, judged: &Judged, load: &Load) {
    let ratio = |part: &RoofWork| {
        let (rate, roof) = (figure(&judged.usage.roofs[part.index].rate), figure(&part.ceiling.counted_cell()));
        format!("{rate} / {roof} {} under the {} roof", part.ceiling.rate_unit().label, part.ceiling.roof.name)
    };
    let ratios = load.parts.iter().map(ratio).collect::<Vec<_>>().join(" + ");
    let [percent, headroom] = standing(judged).map(|reading| Evidence { row: None, reading });
    let inverse = format!("100 / percent of roof = 100 / {}", figure(&percent.reading.cell));
    finding.cite(percent, format!("100 × rate / roof = 100 × ({ratios})"));
    finding.cite(headroom, inverse);
    for RoofWork { index, ceiling, .. } in major_parts(load) {
        let Some(metrics) = &ceiling.roof.metrics else { continue };
        let (rate, unit) = (judged.usage.roofs[index].rate.clone(), Some(ceiling.rate_unit()));
        let [rate, roof] = [
            reading(&metrics.row, Some(&metrics.rate), rate, unit.clone()),
            reading(format!("{} roof", ceiling.roof.name), None, ceiling.counted_cell(), unit),
        ]
        .map(|reading| Evidence { row: Some(rate_row(ceilings, index)), reading });
        finding.evidence.push(rate);
        let origin = match ceiling.counted.is_some_and(|limit| limit.measured) {
            true => "the best rate that the benchmarks measured".to_owned(),
            false => format!("the theoretical peak of {}", metrics.rate),
        };
        let scaled = ceiling.hardware.filter(|_| ceiling.hardware != ceiling.counted).map(|hardware| {
            format!(", as far as the counters can show the hardware's {}", figure(&Cell::number(hardware.rate)))
        });
        finding.cite(roof, origin + &scaled.unwrap_or_default());
    }
}

/// None where there is no verdict. Table 4.4 then says why.
pub fn view(ceilings: &Ceilings, judged: &Judged) -> Option<View> {
    let load = judged.limit().ok()?;
    let gain = judged.kernel.percent.zip(load.share()).filter(|(_, share)| *share <= 1.0);
    let (rule, kind) = match load.share() {
        Some(share) if share > IMPOSSIBLE => ("beyond-the-roof", FindingKind::DataWarning),
        Some(share) if share < FAR_FROM_ROOF => ("far-below-the-roofs", FindingKind::Verdict),
        _ if !judged.is_bound_by(load) => ("below-the-roofs", FindingKind::Verdict),
        _ => (if load.is_memory() { "memory-bound" } else { "compute-bound" }, FindingKind::Verdict),
    };
    let mut finding = Finding {
        rule: rule.into(),
        kind,
        kernel: Some(judged.kernel.link()),
        detail: detail(judged, load),
        evidence: Vec::new(),
        gain: gain.map(|(percent, share)| Gain {
            percent_of_gpu_time: percent * (1.0 - share.max(judged.activity.busiest.unwrap_or(0.0).min(1.0))),
            model: "It would do the same work at the roof, or with its busiest unit full.".into(),
        }),
        advice: None,
        command: None,
        sources: Vec::new(),
    };
    cite_evidence(&mut finding, ceilings, judged, load);
    Some(View::new("4.6", title(judged, load), SECTION, Body::Finding(finding)))
}
