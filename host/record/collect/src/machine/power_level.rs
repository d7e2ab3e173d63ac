//! The GPU's power level. At the wrong one, some GPUs stop their counters' clock, and the counters read 0.

use rpc_model::InputError;
use rpc_model::pack::Pack;
use rpc_tool_protocol::rows::Agent;

/// The driver's name for each level, and amd-smi's, in the order of `amdsmi_dev_perf_level_t`.
pub const POWER_LEVELS: [(&str, &str); 9] = [
    ("auto", "auto"),
    ("low", "low"),
    ("high", "high"),
    ("manual", "manual"),
    ("profile_standard", "stable_std"),
    ("profile_peak", "stable_peak"),
    ("profile_min_mclk", "stable_min_mclk"),
    ("profile_min_sclk", "stable_min_sclk"),
    ("perf_determinism", "determinism"),
];

/// What is wrong with `level`, with the commands that set the right one and that restore it.
pub fn wrong_power_level(pack: &Pack, gpu: &Agent, level: &str) -> Option<InputError> {
    let needed = pack.power_level_in_place_of(level)?;
    // amd-smi may number the GPUs in another order than the SDK does.
    let address = super::pci_address(gpu.pci_domain, gpu.pci_location.into());
    let command = |level: &str| {
        let name = POWER_LEVELS.iter().find(|(of_driver, _)| *of_driver == level).map_or("auto", |(_, name)| name);
        format!("`sudo amd-smi set -g {address} -l {name}`")
    };
    Some(InputError::new(
        format!("at power level `{level}`, counters can read 0"),
        format!("Run {} before you profile, and {} afterwards.", command(needed), command(level)),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn remedy(levels: Option<&[&str]>, level: &str) -> Option<String> {
        let power_levels = levels.map(|levels| levels.iter().map(|&level| level.to_owned()).collect());
        let gpu = Agent { pci_location: 0x0c00, ..Agent::default() };
        wrong_power_level(&Pack { power_levels, ..Pack::default() }, &gpu, level).map(|wrong| wrong.remedy)
    }

    #[test]
    fn the_remedy_sets_the_packs_first_level_and_restores_the_present_one() {
        assert_eq!(
            remedy(Some(&["profile_standard", "profile_peak"]), "high").unwrap(),
            "Run `sudo amd-smi set -g 0000:0c:00.0 -l stable_std` before you profile, and \
             `sudo amd-smi set -g 0000:0c:00.0 -l high` afterwards."
        );
    }

    #[test]
    fn a_listed_level_is_right_and_so_is_any_where_none_is_listed() {
        assert_eq!(remedy(Some(&["profile_standard", "profile_peak"]), "profile_peak"), None);
        assert_eq!([remedy(Some(&[]), "auto"), remedy(None, "auto")], [None, None]);
    }
}
