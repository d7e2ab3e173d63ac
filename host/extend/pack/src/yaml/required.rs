//! The YAML form of what a base leaves to the packs that extend it.

use rpc_model::PackFault;
use rpc_model::pack::Requirement;
use serde::Deserialize;

use super::entries::WordOr;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RequirementEntry {
    about: String,
    formerly: Option<f64>,
}

pub fn requirement(name: String, entry: WordOr<RequirementEntry>) -> Result<Requirement, PackFault> {
    let (about, formerly) = match entry {
        WordOr::Word(about) => (about, None),
        WordOr::Mapping(RequirementEntry { about, formerly }) => (about, formerly),
    };
    if formerly.is_some_and(|number| !number.is_finite()) {
        return Err(PackFault::new("`formerly` is not a finite number", "Correct it."));
    }
    Ok(Requirement { name, about: about.trim().to_owned(), formerly })
}
