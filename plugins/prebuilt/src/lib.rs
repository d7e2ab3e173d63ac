//! The built-in plugins, as committed components, so that building `rpc` needs no WebAssembly toolchain.
//!
//! `cargo rebuild-plugins` makes them again from their sources.

pub static COMPONENTS: &[&[u8]] = include!(concat!(env!("OUT_DIR"), "/components.rs"));

#[cfg(test)]
mod sources;

#[cfg(test)]
mod tests {
    use super::sources::{Plugin, build_settings};

    #[test]
    fn a_new_version_or_feature_of_a_dependency_makes_a_plugin_stale_and_that_of_another_crate_does_not() {
        let entry = |name, version, needs| {
            format!("[[package]]\nname = \"{name}\"\nversion = \"{version}\"\ndependencies = [\n \"{needs}\",\n]\n")
        };
        let lock = [("plugin", "1.0", "json"), ("json", "2.0", "itoa 3.0"), ("itoa", "3.0", "-"), ("itoa", "4.0", "-")];
        let lock = lock.map(|(name, version, needs)| entry(name, version, needs)).concat();
        let settings = |lock: &str, manifest| build_settings("plugin", lock, manifest);
        let before = settings(&lock, "json = \"2\"");
        assert_ne!(before, settings(&lock.replace("3.0", "3.1"), "json = \"2\""));
        assert_ne!(before, settings(&lock, "json = { features = [] }"));
        assert_eq!(before, settings(&lock.replace("4.0", "4.1"), "json = \"2\"\nother = \"5\""));
    }

    #[test]
    fn each_committed_component_was_built_from_todays_sources() {
        let plugins = Plugin::all().unwrap();
        let stale: Vec<_> = plugins.iter().filter(|plugin| !plugin.is_current().unwrap()).map(|p| &p.name).collect();
        assert!(stale.is_empty(), "the sources of {stale:?} changed: run `cargo rebuild-plugins`");
        assert_eq!(plugins.len(), super::COMPONENTS.len(), "a component has no sources");
    }
}
