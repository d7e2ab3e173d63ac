//! What the catalog says of plugins, as text.

use std::sync::Arc;

use rpc_model::{InputError, listed, printable};
use rpc_runtime::{Catalog, Destination, Kind, Manifest, OptionSpec, OptionType, Plugin};

use crate::console::aligned;

pub fn by_name(catalog: &Catalog, kind: Kind) -> Vec<&Arc<Plugin>> {
    let mut plugins: Vec<_> = catalog.of_kind(kind).collect();
    plugins.sort_by_key(|plugin| &plugin.manifest.name);
    plugins
}

fn incompatibility(plugin: &Plugin) -> Option<String> {
    plugin.manifest.check_api().err().map(|error| format!("INCOMPATIBLE: {error}"))
}

/// The architectures of a pack that an earlier pack serves.
fn lost_architectures(catalog: &Catalog, pack: &Arc<Plugin>) -> Vec<String> {
    let lost = |arch: &String| {
        let winner = catalog.pack_for(arch).ok().filter(|winner| !Arc::ptr_eq(winner, pack))?;
        Some(format!("NOT USED for {arch}: {} comes first", winner.origin))
    };
    pack.manifest.architectures.iter().filter_map(lost).collect()
}

/// A sentence for each plugin that an active one wins or loses against.
pub fn precedence(catalog: &Catalog, plugin: &Arc<Plugin>) -> Vec<String> {
    let title = |Plugin { manifest, origin }: &Plugin| format!("{} {} ({origin})", manifest.name, manifest.version);
    let mut sentences: Vec<_> = catalog.hidden_by(plugin).map(|other| format!("It hides {}", title(other))).collect();
    for arch in &plugin.manifest.architectures {
        let mut packs = catalog.of_kind(Kind::Pack).filter(|pack| pack.manifest.serves(arch));
        if packs.next().is_some_and(|first| Arc::ptr_eq(first, plugin)) {
            sentences.extend(packs.map(|other| format!("It serves {arch} in place of {}", title(other))));
        }
    }
    sentences.extend(lost_architectures(catalog, plugin));
    sentences
}

pub fn all(catalog: &Catalog) -> String {
    let row = |Plugin { manifest, origin }: &Plugin, remark: String| {
        vec![manifest.kind.to_string(), manifest.name.clone(), manifest.version.to_string(), origin.to_string(), remark]
    };
    let mut rows = vec![["KIND", "NAME", "VERSION", "FROM", "ABOUT"].map(str::to_owned).into()];
    for plugin in Kind::ALL.into_iter().flat_map(|kind| by_name(catalog, kind)) {
        let lost = Some(lost_architectures(catalog, plugin).join("; ")).filter(|lost| !lost.is_empty());
        rows.push(row(plugin, incompatibility(plugin).or(lost).unwrap_or_else(|| plugin.manifest.about.clone())));
        for hidden in catalog.hidden_by(plugin) {
            let remark = incompatibility(hidden).unwrap_or_else(|| format!("NOT USED: {} comes first", plugin.origin));
            rows.push(row(hidden, remark));
        }
    }
    aligned(&rows)
}

pub fn named(catalog: &Catalog, name: &str) -> Result<String, InputError> {
    let describe = |plugin: &Arc<Plugin>| details(plugin, &precedence(catalog, plugin));
    Ok(catalog.named(name)?.into_iter().map(describe).collect::<Vec<_>>().join("\n"))
}

pub fn of_file(plugin: &Plugin) -> String {
    details(plugin, &[])
}

fn details(plugin: &Plugin, precedence: &[String]) -> String {
    let Plugin { manifest, origin } = plugin;
    let mut facts = vec![("About", manifest.about.clone()), ("From", origin.to_string())];
    facts.push(("API", incompatibility(plugin).unwrap_or_else(|| manifest.api.to_string())));
    facts.extend(facts_of_kind(manifest));
    facts.extend(precedence.iter().map(|sentence| ("Precedence", sentence.clone())));
    let known = facts.into_iter().filter(|(_, text)| !text.is_empty());
    let rows: Vec<_> = known.map(|(label, text)| vec![format!("  {label}"), text]).collect();
    let heading = if manifest.options.is_empty() { "" } else { "Options:\n" };
    let Manifest { kind, name, version, .. } = manifest;
    format!("{kind} {name} {version}\n{}{heading}{}", aligned(&rows), options(manifest))
}

fn facts_of_kind(manifest: &Manifest) -> Vec<(&'static str, String)> {
    let name = &manifest.name;
    match manifest.kind {
        Kind::Pack => vec![("Architectures", manifest.architectures.join(", "))],
        Kind::Analysis => {
            let panels =
                manifest.panels.iter().map(|panel| format!(", or -b {} ({})", panel.id, printable(&panel.title)));
            let unasked = if manifest.default { "by default, or " } else { "" };
            vec![
                ("Runs", format!("{unasked}with --plugin {name}{}", panels.collect::<String>())),
                ("Called for", listed(manifest.scopes.iter().map(|scope| format!("{scope:?}").to_lowercase()), 3)),
                ("Reads", manifest.reads.join(", ")),
            ]
        }
        Kind::Writer => {
            let ending = manifest.output.extension.as_ref().map_or(String::new(), |extension| format!(".{extension}"));
            let target = match manifest.output.to {
                Destination::Stdout => "standard output".to_owned(),
                Destination::File => format!("the file NAME{ending}"),
                Destination::Folder => format!("the folder NAME{ending}"),
            };
            vec![("Runs", format!("with --output-format {name}")), ("Writes", target)]
        }
    }
}

/// Each option as it is typed, with its meaning on the next line.
pub fn options(manifest: &Manifest) -> String {
    let entry = |option: &OptionSpec| {
        let value = match option.of_type {
            _ if !option.choices.is_empty() => {
                format!("={}", option.choices.iter().map(|choice| printable(choice)).collect::<Vec<_>>().join("|"))
            }
            OptionType::Flag => String::new(),
            OptionType::Integer => "=INTEGER".into(),
            OptionType::Number => "=NUMBER".into(),
            OptionType::Text => "=TEXT".into(),
        };
        let mut remarks = option.default.as_ref().map_or(String::new(), |it| format!(" [default: {}]", printable(it)));
        remarks.extend(option.min.map(|min| format!(" [min: {min}]")));
        remarks.extend(option.max.map(|max| format!(" [max: {max}]")));
        let about = if option.about.is_empty() { String::new() } else { format!("      {}\n", option.about) };
        format!("  -O {}.{}{value}{remarks}\n{about}", manifest.name, option.name)
    };
    manifest.options.iter().map(entry).collect()
}
