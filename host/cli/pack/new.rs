//! `rpc pack new`.

use std::path::PathBuf;

use clap::Args;
use rpc_authoring::Start;
use rpc_model::InputError;
use rpc_model::text::shell_word;
use rpc_runtime::{Host, Kind};

use crate::{Exit, console};

#[derive(Args)]
pub struct New {
    /// The folder to make
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// The architectures that the pack is for, as `rpc doctor` names them
    #[arg(long, value_name = "NAME", required = true, value_delimiter = ',')]
    arch: Vec<String>,

    /// The pack or architecture to inherit from. Choose the most similar one in `rpc plugins list`
    #[arg(long, value_name = "PACK")]
    extends: String,

    /// The pack's name [default: its first architecture]
    #[arg(long)]
    name: Option<String>,
}

impl New {
    pub fn run(self, host: &Host) -> Result<Exit, InputError> {
        let by_name = host.catalog.require(Kind::Pack, &self.extends, "pack");
        let parent = &by_name.or_else(|error| host.catalog.pack_for(&self.extends).map_err(|_| error))?.manifest.name;
        let name = self.name.as_ref().unwrap_or(&self.arch[0]);
        if name == parent || self.name.is_none() && host.catalog.find(Kind::Pack, name).is_some() {
            return Err(InputError::new(
                format!("there is a pack {name} already"),
                "Pass --name, with one of its own.",
            ));
        }
        Start { name, architectures: &self.arch, parent }.write(&self.folder)?;
        let folder = shell_word(&self.folder.to_string_lossy());
        Ok(console::print(&format!("Made the pack {name}, which extends {parent}. Next: rpc pack check {folder}\n")))
    }
}
