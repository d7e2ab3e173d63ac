//! Checks the user's plugin options against the manifests.

use std::str::FromStr;

use rpc_model::{InputError, closest, listed, printable};

use crate::calls::{OptionValue, PluginOption};
use crate::{Catalog, Manifest, OptionSpec, OptionType};

/// The flag that `--compact` sets for each writer that declares it.
const COMPACT: &str = "compact";

/// `PLUGIN.OPTION=VALUE`. A flag needs no value.
#[derive(Debug, Clone, PartialEq)]
pub struct OptionSetting {
    pub plugin: String,
    pub option: String,
    pub value: String,
}

impl OptionSetting {
    pub fn new(plugin: &str, option: &str, value: &str) -> Self {
        Self { plugin: plugin.to_owned(), option: option.to_owned(), value: value.to_owned() }
    }

    pub fn is_declared(&self, catalog: &Catalog) -> bool {
        check(catalog, self).is_ok()
    }
}

impl FromStr for OptionSetting {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (key, value) = text.split_once('=').unwrap_or((text, "true"));
        let (plugin, option) = key.rsplit_once('.').ok_or("write PLUGIN.OPTION=VALUE")?;
        Ok(Self { plugin: plugin.to_owned(), option: option.to_owned(), value: value.to_owned() })
    }
}

/// Refuses a setting that no plugin declares. A writer and an analysis may share a name.
pub fn check(catalog: &Catalog, setting: &OptionSetting) -> Result<(), InputError> {
    let named = catalog.named(&setting.plugin)?;
    let specs = || named.iter().flat_map(|plugin| &plugin.manifest.options);
    let names = || specs().map(|spec| spec.name.as_str());
    if !names().any(|name| name == setting.option) {
        let guess = closest(&setting.option, names()).map(|guess| format!("Did you mean `{guess}`? "));
        let remedy = format!("{}Its options: {}.", guess.unwrap_or_default(), listed(names(), 30));
        let cause = format!("{} has no option `{}`", setting.plugin, printable(&setting.option));
        return Err(InputError::new(cause, remedy));
    }
    let parsed =
        specs().filter(|spec| spec.name == setting.option).try_for_each(|spec| spec.parse(&setting.value).map(drop));
    parsed.map_err(|error| error.at(format!("{}.{}", setting.plugin, setting.option)))
}

pub fn has_compact_form(manifest: &Manifest) -> bool {
    manifest.options.iter().any(|spec| spec.name == COMPACT && matches!(spec.of_type, OptionType::Flag))
}

pub fn make_compact(options: &mut Vec<PluginOption>) {
    options.retain(|option| option.name != COMPACT);
    options.push(PluginOption { name: COMPACT.to_owned(), value: OptionValue::Flag(true) });
}

/// Every option of the plugin that has a value: the user's last, or its default.
pub fn resolve(manifest: &Manifest, settings: &[OptionSetting]) -> Result<Vec<PluginOption>, InputError> {
    let own: Vec<_> = settings.iter().filter(|setting| setting.plugin == manifest.name).collect();
    let option = |spec: &OptionSpec| {
        let given = own.iter().rfind(|setting| setting.option == spec.name).map(|setting| &setting.value);
        let value = spec
            .parse(given.or(spec.default.as_ref())?)
            .map_err(|error| error.at(format!("{}.{}", manifest.name, spec.name)));
        Some(value.map(|value| PluginOption { name: spec.name.clone(), value }))
    };
    manifest.options.iter().filter_map(option).collect()
}
