//! The dispatches that were launched in the ranges that a glob matches.

use std::collections::BTreeMap;

use rpc_plugin_api::analyses::NamedSelection;
use rpc_plugin_api::{Result, Workload};

use crate::HOW_TO_RECORD;
use crate::glob::matches;
use crate::labels::{Kind, Label};
use crate::paths::Paths;
use crate::placement::Placement;
use crate::tally::Tally;

const EACH: &str = "operator=*";
const MOST_SUGGESTED: usize = 8;

/// Each name is `GLOB` or `KIND=GLOB`. `operator=*` gives a selection for each operator.
pub fn selections(workload: &Workload, names: Vec<String>) -> Result<Vec<NamedSelection>> {
    let mut paths = Paths::new(false);
    let placement = Placement::of_fullest_pass(workload, &mut paths)
        .ok_or_else(|| format!("it has no marker ranges to select by. {HOW_TO_RECORD}"))?;
    if names == [EACH] {
        return Ok(each_operator(&placement, &paths));
    }
    let select = |name: String| {
        let of_kind = name.split_once('=').and_then(|(kind, glob)| Some((Kind::named(kind)?, glob)));
        let (kind, glob) = of_kind.unwrap_or((Kind::Any, name.as_str()));
        let dispatches = launched_in(&placement, &paths, kind, glob);
        if dispatches.is_empty() {
            return Err(nothing_matches(workload, &placement, &mut paths, kind, glob));
        }
        Ok(NamedSelection { name, dispatches })
    };
    names.into_iter().map(select).collect()
}

/// A dispatch belongs to the innermost operator or range that launched it.
fn each_operator(placement: &Placement, paths: &Paths) -> Vec<NamedSelection> {
    let innermost = paths.innermost(Kind::Any, |_, _| true);
    let mut by_name = BTreeMap::<&str, Vec<u64>>::new();
    for (position, path) in (0..).zip(placement.dispatch_paths()) {
        if let Some(label) = innermost[path].and_then(|path| paths.label(path)) {
            by_name.entry(&label.name).or_default().push(position);
        }
    }
    by_name
        .into_iter()
        .map(|(name, dispatches)| NamedSelection { name: format!("operator={name}"), dispatches })
        .collect()
}

/// A glob with `/` also matches a path's last levels, or the whole path if it starts with one.
fn launched_in(placement: &Placement, paths: &Paths, kind: Kind, glob: &str) -> Vec<u64> {
    let of_path = glob.contains('/').then(|| if glob.starts_with('/') { glob.to_owned() } else { format!("*/{glob}") });
    let is_match = |path, label: &Label| {
        let by_path = |glob: &String| matches(glob, &format!("/{}", paths.text(path)));
        glob == "all" || matches(glob, &label.name) || of_path.as_ref().is_some_and(by_path)
    };
    let matched = paths.innermost(kind, is_match);
    (0..).zip(placement.dispatch_paths()).filter(|(_, path)| matched[*path].is_some()).map(|(at, _)| at).collect()
}

fn nothing_matches(workload: &Workload, placement: &Placement, paths: &mut Paths, kind: Kind, glob: &str) -> String {
    let tally = Tally::new(workload, placement, paths, kind, false);
    let (all, noun) = (tally.by_name(paths, kind), kind.noun());
    if all.is_empty() {
        return format!("no kernel was launched in a {noun}. --plugin operators shows the ranges that it has.");
    }
    let word = glob.trim_matches('*').to_lowercase();
    let mut names: Vec<&str> = all.iter().map(|named| named.label.name.as_str()).collect();
    names.sort_by_cached_key(|name| !name.to_lowercase().contains(&word));
    let shortened = |name: &&str| name.chars().take(80).collect::<String>();
    let names: Vec<_> = names.iter().take(MOST_SUGGESTED).map(shortened).collect();
    format!(
        "no {noun} that launched a kernel matches `{glob}`. A glob covers the whole name, such as {}; --plugin operators \
         shows the tree.",
        names.join(", ")
    )
}
