//! The filters that an analysis decides, such as the dispatches of an operator.

use std::sync::Arc;

use rpc_model::text::shell_word;
use rpc_model::{InputError, Note, Workload, printable};
use rpc_query::{Filter, Presentation, Report, Selector};
use rpc_runtime::Host;

use crate::built_ins::{OPERATORS, TIMELINE};
use crate::output::OutputFlags;

/// A flag that stands for `--select operators:KIND=GLOB`.
pub struct OperatorFlag {
    pub name: &'static str,
    pub kind: &'static str,
    pub help: &'static str,
}

pub const OPERATOR_FLAGS: [OperatorFlag; 3] = [
    OperatorFlag {
        name: "torch-operator",
        kind: "torch",
        help: "The dispatches that these PyTorch operators launched. Give names or paths, as in '*addmm' or \
               '*backward/*'. Without GLOB, all operators match",
    },
    OperatorFlag { name: "triton-operator", kind: "triton", help: "The dispatches of these Triton launches" },
    OperatorFlag { name: "range", kind: "user", help: "The dispatches inside these ROCTX ranges of the application" },
];

impl OperatorFlag {
    pub fn selector(&self, globs: &[String]) -> Option<Selector> {
        (!globs.is_empty()).then(|| Selector {
            analysis: OPERATORS.to_owned(),
            names: globs.iter().map(|glob| format!("{}={glob}", self.kind)).collect(),
            words: globs.iter().flat_map(|glob| words(self.name, glob)).collect(),
        })
    }
}

/// The selector of `--operator`. A glob without `KIND:` has the kind of the one before it, and at first any kind.
pub fn selector_of_any_kind(globs: &[String]) -> Option<Selector> {
    // `torch::autograd::…` is a name.
    let is_prefix =
        |(kind, glob): &(&str, &str)| OPERATOR_FLAGS.iter().any(|it| it.kind == *kind) && !glob.starts_with(':');
    let mut last_kind = "all";
    let mut names = Vec::new();
    for text in globs {
        let (kind, glob) = text.split_once(':').filter(is_prefix).unwrap_or((last_kind, text.as_str()));
        last_kind = kind;
        names.push(format!("{kind}={}", if glob.is_empty() { "all" } else { glob }));
    }
    let words = globs.iter().flat_map(|glob| words("operator", glob)).collect();
    (!globs.is_empty()).then(|| Selector { analysis: OPERATORS.to_owned(), names, words })
}

pub fn selector_of_steps(steps: &[String]) -> Option<Selector> {
    (!steps.is_empty()).then(|| Selector {
        analysis: TIMELINE.to_owned(),
        names: steps.iter().map(|step| format!("step={step}")).collect(),
        words: steps.iter().flat_map(|step| words("step", step)).collect(),
    })
}

/// A value that starts with a hyphen would pass for a flag.
fn words(flag: &str, value: &str) -> Vec<String> {
    if value.starts_with('-') { vec![format!("--{flag}={value}")] } else { vec![format!("--{flag}"), value.to_owned()] }
}

pub fn selection(text: &str) -> Result<(String, String), &'static str> {
    let parts = text.split_once(':').filter(|(analysis, name)| !analysis.is_empty() && !name.is_empty());
    parts.map(|(analysis, name)| (analysis.to_owned(), name.to_owned())).ok_or("write ANALYSIS:NAME")
}

/// One for each analysis that `--select` names.
pub fn selectors(selections: Vec<(String, String)>) -> Vec<Selector> {
    let mut selectors: Vec<Selector> = Vec::new();
    for (analysis, name) in selections {
        let words = words("select", &format!("{analysis}:{name}"));
        match selectors.iter_mut().find(|selector| selector.analysis == analysis) {
            Some(selector) => {
                selector.names.push(name);
                selector.words.extend(words);
            }
            None => selectors.push(Selector { analysis, names: vec![name], words }),
        }
    }
    selectors
}

/// Lets the analyses look at the `whole` workload, and narrows the filter to what all its selectors choose.
pub fn resolve(host: &Arc<Host>, whole: Report, filter: &mut Filter) -> Result<Note, InputError> {
    let whole = Arc::new(whole);
    let (workload, settings) = (whole.workload(), OutputFlags::default().settings(&Presentation::default()));
    let mut within = vec![true; workload.dispatches.len()];
    for selector in &filter.selectors {
        let mut chosen = vec![false; within.len()];
        let selections = host.select(whole.clone(), settings.clone(), &selector.analysis, &selector.names);
        for position in selections.map_err(|error| error.in_file(&workload.path))?.into_iter().flatten() {
            chosen[position as usize] = within[position as usize];
        }
        within = chosen;
    }
    let words = filter.selectors.iter().flat_map(|selector| &selector.words);
    let flags = words.map(|word| printable(&shell_word(word))).collect::<Vec<_>>().join(" ");
    if !within.contains(&true) {
        let remedy = "Different flags narrow one another. Leave one out.";
        return Err(InputError::new(format!("no dispatch passes {flags}"), remedy).in_file(&workload.path));
    }
    let note = Note::info(format!(
        "{}: {flags} selects {}. Kernels' numbers and shares are within that.",
        workload.path.display(),
        extent(workload, &within)
    ));
    filter.within = Some(within);
    Ok(note)
}

fn extent(workload: &Workload, within: &[bool]) -> String {
    let time = |row: usize| workload.dispatches.duration(row).map_or(0.0, |duration| duration.0);
    let rows = || (0..within.len()).filter(|&row| within[row]);
    let (all, selected): (f64, f64) = ((0..within.len()).map(time).sum(), rows().map(time).sum());
    let share =
        if all > 0.0 { format!(", with {:.1}% of the GPU time", 100.0 * selected / all) } else { String::new() };
    format!("{} of {} dispatches{share}", rows().count(), within.len())
}
