//! Help that names the plugins at hand. It is put together only when it is asked for.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use clap::error::{Error, ErrorKind};
use clap::{Arg, Command};
use rpc_runtime::{Catalog, Kind, Manifest};

use super::listings::{by_name, options};
use crate::plugin_flags;

/// The flags that choose a plugin by name.
const CHOOSERS: [(&str, Kind); 2] = [("plugin", Kind::Analysis), ("output-format", Kind::Writer)];

/// If `error` is clap's way to show help, the same help with the plugins and their options.
pub fn with_help(error: Error, command: Command, arguments: &[OsString]) -> Error {
    if error.kind() != ErrorKind::DisplayHelp {
        return error;
    }
    let Ok(catalog) = plugin_flags::discover(&named_folders(arguments)) else { return error };
    describe(command, &catalog).try_get_matches_from(arguments).err().unwrap_or(error)
}

/// Clap stops at `--help`, and keeps nothing of what it has parsed.
fn named_folders(arguments: &[OsString]) -> Vec<PathBuf> {
    let folder = |(position, word): (usize, &OsString)| match word.as_bytes().strip_prefix(b"--plugin-dir")? {
        [] => arguments.get(position + 1).map(PathBuf::from),
        rest => Some(OsStr::from_bytes(rest.strip_prefix(b"=")?).into()),
    };
    arguments.iter().take_while(|word| *word != "--").enumerate().filter_map(folder).collect()
}

fn usable(catalog: &Catalog, kind: Kind) -> impl Iterator<Item = &Manifest> {
    by_name(catalog, kind).into_iter().map(|plugin| &plugin.manifest).filter(|manifest| manifest.check_api().is_ok())
}

fn kind_chosen_by(flag: &Arg) -> Option<Kind> {
    let chooser = CHOOSERS.iter().find(|(long, _)| flag.get_long() == Some(long));
    // A flag with values of its own, such as the format of a plan, chooses no plugin.
    chooser.map(|(_, kind)| *kind).filter(|_| flag.get_possible_values().is_empty())
}

fn describe(command: Command, catalog: &Catalog) -> Command {
    let kinds = command.get_arguments().filter_map(kind_chosen_by);
    let settings: String = kinds.flat_map(|kind| usable(catalog, kind)).map(options).collect();
    let with_names = |flag: Arg| {
        let Some(kind) = kind_chosen_by(&flag) else { return flag };
        let names: Vec<_> = usable(catalog, kind).map(|manifest| manifest.name.as_str()).collect();
        let help = format!("{} [possible values: {}]", flag.get_help().cloned().unwrap_or_default(), names.join(", "));
        flag.help(help)
    };
    let command = command.mut_args(with_names).mut_subcommands(|inner| describe(inner, catalog));
    if settings.is_empty() {
        return command;
    }
    let (style, rest) = (*command.get_styles().get_header(), command.get_after_help().cloned().unwrap_or_default());
    let text = format!("{style}Options of plugins:{style:#}\n{settings}\n{}", rest.ansi());
    command.after_help(text.trim_end().to_owned())
}
