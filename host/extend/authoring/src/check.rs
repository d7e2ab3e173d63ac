//! Checks a pack in each line of descent that it has a part in.

use rpc_metrics::{Definitions, ExtraPanel};
use rpc_model::pack::{NamedFormula, Pack, Requirement};
use rpc_model::{Focus, PackFault, PackFaults, listed};
use rpc_pack::{Layer, PackSource, locate, locate_in_layers};

use crate::{cases, classes, layout, names, slots, units};

/// The packs that make up the definitions of some architectures, the oldest first.
pub struct Line<'a> {
    /// Empty for a base that no pack extends.
    pub architectures: &'a [String],
    pub layers: Vec<Layer<'a>>,
}

/// A line without faults.
#[derive(Debug)]
pub struct Checked {
    pub architectures: Vec<String>,
    pub metrics: usize,
    pub tables: usize,
    pub tests: usize,
    /// What a base requires, and no pack of the line defines.
    pub undefined: Vec<Requirement>,
    /// The hardware's limits that a pack for a GPU takes from its parent.
    pub inherited_limits: Vec<NamedFormula>,
}

/// `extra_panels` are those of the host and of the analyses. The faults come in the order of their files and lines.
pub fn check(source: &PackSource, lines: &[Line], extra_panels: &[ExtraPanel]) -> Result<Vec<Checked>, Vec<PackFault>> {
    let mut sound = Vec::new();
    let mut found: Vec<(PackFault, Vec<&Line>)> = Vec::new();
    for line in lines {
        match check_line(source, line, extra_panels) {
            Ok(checked) => sound.push(checked),
            Err(faults) => {
                for fault in faults.into_iter().map(|fault| locate_in_layers(fault, &line.layers)) {
                    match found.iter_mut().find(|(known, _)| *known == fault) {
                        Some((_, known_in)) if known_in.iter().any(|known| std::ptr::eq(*known, line)) => {}
                        Some((_, known_in)) => known_in.push(line),
                        None => found.push((fault, vec![line])),
                    }
                }
            }
        }
    }
    let with_architectures = |(mut fault, known_in): (PackFault, Vec<&Line>)| {
        if known_in.len() < lines.len() {
            fault.cause += &format!(" (on {})", listed(known_in.iter().flat_map(|line| line.architectures), 8));
        }
        fault
    };
    let mut faults: Vec<_> = found.into_iter().map(with_architectures).collect();
    faults.extend(source.chart_fault.clone());
    faults.extend(cases_for_no_line(source, lines).into_iter().map(|fault| locate(fault, &source.files)));
    faults.sort_by_key(|fault| {
        (fault.file.clone(), if let Focus::Found(at) = &fault.focus { Some((at.line, at.column)) } else { None })
    });
    if faults.is_empty() { Ok(sound) } else { Err(faults) }
}

fn check_line(source: &PackSource, line: &Line, extra_panels: &[ExtraPanel]) -> Result<Checked, PackFaults> {
    let mut faults = PackFaults::default();
    let pack = rpc_pack::assemble(&line.layers, &mut faults);
    slots::check_catalog(&pack.counters, &mut faults);
    layout::check(&pack, extra_panels, source.chart_fault.is_none(), &mut faults);
    names::check_patterns(&pack, &mut faults);
    classes::check(&pack, &mut faults);
    names::check_power_levels(&pack, &mut faults);
    let (undefined, inherited_limits) = (pack.required.clone(), inherited_limits(source, line, &pack));
    let definitions = match Definitions::checked(pack) {
        Ok(definitions) => definitions,
        Err(more) => {
            faults.extend(more);
            return Err(faults);
        }
    };
    units::check(&definitions, &mut faults);
    slots::check_needs(&definitions, &mut faults);
    names::check_references(&source.pack, &definitions, extra_panels, &mut faults);
    let (metrics, tables) = (definitions.metrics().len(), definitions.tables().len());
    let tests = cases::run(&source.tests, definitions, line.architectures, &mut faults);
    faults.or(Checked {
        architectures: line.architectures.to_vec(),
        metrics,
        tables,
        tests,
        undefined,
        inherited_limits,
    })
}

fn inherited_limits(source: &PackSource, line: &Line, assembled: &Pack) -> Vec<NamedFormula> {
    let limits = line.layers.iter().flat_map(|layer| &layer.pack.required).filter(|it| it.formerly.is_some());
    let is_inherited_limit = |NamedFormula { name, .. }: &&NamedFormula| {
        limits.clone().any(|limit| limit.name == *name)
            && source.pack.lets.iter().all(|own| own.name != *name)
            && assembled.required.iter().all(|open| open.name != *name)
    };
    assembled.lets.iter().filter(is_inherited_limit).filter(|_| !source.architectures.is_empty()).cloned().collect()
}

/// A test that never ran would pass for ever.
fn cases_for_no_line(source: &PackSource, lines: &[Line]) -> PackFaults {
    let known = lines.iter().flat_map(|line| line.architectures).map(String::as_str);
    let otherwise = format!("Use one of {}.", listed(known.clone(), 20));
    let mut faults = PackFaults::default();
    for case in &source.tests {
        if let Some(arch) = &case.arch {
            let keys = ["tests", &case.name, "arch"];
            faults.check(&keys, || PackFault::require("architecture", arch, known.clone(), &otherwise));
        }
    }
    faults
}
