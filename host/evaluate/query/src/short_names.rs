//! Short kernel names that stay distinct.
//!
//! A name loses its return type and parameters, and then its namespaces. If it is still too long, it keeps its
//! function, the words in which it differs from similar names, and as many other telling words as fit.

mod elision;
mod signature;
#[cfg(test)]
mod tests;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use signature::Signature;

/// In characters.
const LONGEST: usize = 60;

/// A name of at most 60 characters for each of `names`. Distinct names get distinct ones.
pub fn short_names(names: &[&str]) -> Vec<String> {
    let mut positions = FxHashMap::default();
    let mut distinct = Vec::new();
    for &name in names {
        positions.entry(name).or_insert_with(|| {
            distinct.push(name);
            distinct.len() - 1
        });
    }
    let signatures: Vec<Signature> = distinct.par_iter().map(|name| Signature::of(name)).collect();
    let mut short = elision::elided(&signatures);
    for overloads in groups(signatures.iter().map(Signature::bare_head)) {
        let forms: [&dyn Fn(usize) -> String; 5] = [
            &|member| signatures[member].qualified_head().to_owned(),
            &|member| signatures[member].bare_head().to_owned(),
            &|member| signatures[member].qualified.clone(),
            &|member| signatures[member].bare.clone(),
            &|member| distinct[member].to_owned(),
        ];
        let whole = forms.iter().find_map(|form| {
            let texts: Option<Vec<String>> =
                overloads.iter().map(|&member| Some(form(member)).filter(|text| fits(text))).collect();
            texts.filter(|texts| texts.iter().collect::<FxHashSet<_>>().len() == texts.len())
        });
        for (&member, text) in overloads.iter().zip(whole.into_iter().flatten()) {
            short[member] = text;
        }
    }
    number_the_alike(&mut short, &distinct);
    names.iter().map(|name| short[positions[name]].clone()).collect()
}

fn fits(text: &str) -> bool {
    !text.is_empty() && text.chars().nth(LONGEST).is_none()
}

/// The positions of equal keys, in the order of their first.
fn groups<'a>(keys: impl Iterator<Item = &'a str>) -> Vec<Vec<usize>> {
    let (mut group_of, mut groups) = (FxHashMap::default(), Vec::<Vec<usize>>::new());
    for (position, key) in keys.enumerate() {
        let group = *group_of.entry(key).or_insert(groups.len());
        if group == groups.len() {
            groups.push(Vec::new());
        }
        groups[group].push(position);
    }
    groups
}

/// The last resort. Numbers follow the order of the full names, which is the same from run to run.
fn number_the_alike(short: &mut [String], full: &[&str]) {
    let mut taken: FxHashSet<String> = short.iter().cloned().collect();
    for mut alike in groups(short.iter().map(String::as_str)).into_iter().filter(|alike| alike.len() > 1) {
        alike.sort_unstable_by_key(|&member| full[member]);
        let stem = short[alike[0]].clone();
        let numbered = (1..).map(|number: u64| {
            let suffix = format!("~{number}");
            stem.chars().take(LONGEST - suffix.len()).chain(suffix.chars()).collect::<String>()
        });
        for (&member, name) in alike.iter().zip(numbered.filter(|name| taken.insert(name.clone()))) {
            short[member] = name;
        }
    }
}
