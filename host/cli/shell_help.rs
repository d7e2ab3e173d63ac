//! `rpc completions` and `rpc man-pages`, both made from the flags' own definitions.

use std::path::Path;

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;
use rpc_model::InputError;

pub fn completions(mut command: Command, shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "rpc", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

pub fn write_man_pages(command: Command, folder: &Path) -> Result<(), InputError> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let pages = pages_of(command);
    pages.iter().try_for_each(|page| crate::overwriting::check(&folder.join(page.get_filename()), &[], "folder"))?;
    let write = |page: &Man| {
        let mut text = Vec::new();
        page.render(&mut text).and_then(|()| rpc_os::replace_file(&folder.join(page.get_filename()), &text))
    };
    pages.iter().try_for_each(write).map_err(|error| {
        InputError::new(format!("the pages cannot be written: {error}"), "Choose another folder.").in_file(folder)
    })
}

fn pages_of(command: Command) -> Vec<Man> {
    let below = command.get_subcommands().filter(|below| !below.is_hide_set()).cloned();
    let mut pages: Vec<_> = below.flat_map(pages_of).collect();
    pages.push(Man::new(command));
    pages
}
